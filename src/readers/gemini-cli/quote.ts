import type { Raw } from '../../io/json/shape';
import type { Passage } from '../../model/passage';
import { replacementDiff, textPassage, toolCallPassage } from '../shared/passages';
import type { Line, LoggedToolCall } from './line';

export type RawMessage = Raw<Line>;

function toolPassages({ name = '', args = {}, result }: Raw<LoggedToolCall>): Passage[] {
  const after = name === 'write_file' ? args.content : args.new_string;
  const diff = after === undefined ? undefined : replacementDiff(args.file_path ?? '', args.old_string ?? '', after);
  const response = result?.[0]?.functionResponse?.response;
  return [
    toolCallPassage(name, args, { shell: name === 'run_shell_command' ? args.command : undefined, diff }),
    ...textPassage('tool-result', response?.output ?? response?.error, name),
  ];
}

function kindOf(type: string | undefined, text: string): Passage['kind'] {
  if (type === 'gemini') return 'reply';
  if (type !== 'user' || text.startsWith('<session_context>')) return 'instructions';
  return text.includes('<state_snapshot>') ? 'summary' : 'prompt';
}

function timedPassages(message: RawMessage): Passage[] {
  const time = new Date(message.timestamp ?? 0).getTime();
  return quote(message).map((passage) => ({ ...passage, time }));
}

export function quote({ type, content = [], thoughts = [], toolCalls = [], $set }: RawMessage): Passage[] {
  if ($set) return ($set.messages ?? []).flatMap(timedPassages);
  const text =
    typeof content === 'string' ? content : content.flatMap((part) => (!part.thought && part.text) || []).join('\n');
  return [
    ...textPassage('reasoning', thoughts.map(({ subject, description }) => `${subject}: ${description}`).join('\n')),
    ...textPassage(kindOf(type, text), text),
    ...toolCalls.flatMap(toolPassages),
  ];
}
