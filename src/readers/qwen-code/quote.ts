import type { Raw } from '../../io/json/shape';
import type { Passage } from '../../model/passage';
import { replacementDiff, textPassage, toolCallPassage } from '../shared/passages';
import type { Line, Part } from './line';

function toolCall({ name = '', args = {} }: Raw<NonNullable<Part['functionCall']>>): Passage {
  const { file_path: path, old_string: before = '', new_string: after = args.content } = args;
  if (path !== undefined && after !== undefined)
    return toolCallPassage(name, args, { diff: replacementDiff(path, before, after) });
  return toolCallPassage(name, args, name === 'run_shell_command' ? { shell: args.command } : {});
}

export function quote({ type, message, systemPayload }: Raw<Line>): Passage[] {
  if (!message) return textPassage('summary', systemPayload?.compressedHistory?.[0]?.parts?.[0]?.text);
  return (message.parts ?? []).flatMap(({ text, thought, functionCall, functionResponse: answer }) => {
    if (functionCall) return toolCall(functionCall);
    if (answer) return textPassage('tool-result', answer.response?.error ?? answer.response?.output, answer.name);
    return textPassage(thought ? 'reasoning' : type === 'assistant' ? 'reply' : 'prompt', text);
  });
}
