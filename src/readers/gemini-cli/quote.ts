import type { Passage } from '../../model/passage';
import { replacementDiff, textPassage, toolCallPassage } from '../shared/passages';

interface RawPart {
  text?: string;
  thought?: boolean;
  functionResponse?: { response?: { output?: unknown; error?: unknown } };
}

interface RawToolCall {
  name?: string;
  args?: Partial<Record<'command' | 'file_path' | 'absolute_path' | 'old_string' | 'new_string' | 'content', string>>;
  result?: RawPart[];
}

export interface RawMessage {
  type?: string;
  content?: string | RawPart[];
  thoughts?: { subject?: string; description?: string }[];
  toolCalls?: RawToolCall[];
  $set?: { messages?: RawMessage[] };
}

function toolPassages({ name = '', args = {}, result }: RawToolCall): Passage[] {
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

export function quote({ type, content = [], thoughts = [], toolCalls = [], $set }: RawMessage): Passage[] {
  if ($set) return ($set.messages ?? []).flatMap(quote);
  const text =
    typeof content === 'string' ? content : content.flatMap((part) => (!part.thought && part.text) || []).join('\n');
  return [
    ...textPassage('reasoning', thoughts.map(({ subject, description }) => `${subject}: ${description}`).join('\n')),
    ...textPassage(kindOf(type, text), text),
    ...toolCalls.flatMap(toolPassages),
  ];
}
