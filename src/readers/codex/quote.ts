import type { Raw } from '../../io/json/shape';
import type { Passage } from '../../model/passage';
import { textPassage, toolCallPassage } from '../shared/passages';
import type { Item, Part, Payload } from './line';
import { commandLine } from './tools';

const textOf = (parts: string | Raw<Part>[] | null = '') =>
  typeof parts === 'string' ? parts : (parts ?? []).map(({ text }) => text).join('\n');

function toolCall({ name = 'web_search', arguments: json, input, action }: Raw<Payload>): Passage {
  if (input !== undefined) return toolCallPassage(name, input, { diff: name === 'apply_patch' ? input : undefined });
  const args = (typeof json === 'string' ? JSON.parse(json) : action) as
    { cmd?: unknown; command?: unknown } | undefined;
  return toolCallPassage(name, args, { shell: commandLine(args?.cmd ?? args?.command) || undefined });
}

export function quote({ type: lineType, payload = {} }: { type?: string; payload?: Raw<Payload> }): Passage[] {
  const record: Raw<Payload> & Raw<Item> = payload.item ?? payload;
  const { type = '', role, changes, command } = record;
  if (type.endsWith('_call')) return [toolCall(record)];
  if (type.endsWith('_output')) return textPassage('tool-result', textOf(record.output));
  if (type === 'reasoning') return textPassage('reasoning', textOf(record.summary));
  if (command)
    return [
      toolCallPassage('exec_command', null, { shell: commandLine(command) }),
      ...textPassage('tool-result', record.aggregated_output),
    ];
  if (changes) {
    const diffs = Object.entries(changes).map(
      ([path, change]) => ` ${path}\n${change.unified_diff ?? change.content?.replace(/^(?=.)/gm, '+') ?? ''}`,
    );
    return [toolCallPassage('apply_patch', null, { diff: diffs.join('\n') })];
  }
  const isInstructions = role === 'developer' || lineType === 'session_meta';
  const kind =
    lineType === 'compacted' ? 'summary' : role === 'assistant' ? 'reply' : isInstructions ? 'instructions' : 'prompt';
  return textPassage(kind, record.message ?? record.base_instructions?.text ?? textOf(record.content));
}
