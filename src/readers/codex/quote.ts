import type { Raw } from '../../io/json/shape';
import type { Passage } from '../../model/passage';
import { textPassage, toolCallPassage } from '../shared/passages';
import type { Item, Part, Payload } from './line';
import { isTypedPart, REQUEST_HEADING } from './messages';
import { commandsIn } from './scripts';
import { commandLine } from './tools';

const textOf = (parts: string | Raw<Part>[] | null = '') =>
  typeof parts === 'string' ? parts : (parts ?? []).map(({ text }) => text).join('\n');

function toolCall({ name = 'web_search', arguments: json, input, action }: Raw<Payload>): Passage {
  if (input !== undefined) return toolCallPassage(name, input, { diff: name === 'apply_patch' ? input : undefined });
  const args = (typeof json === 'string' ? JSON.parse(json) : action) as
    { cmd?: unknown; command?: unknown } | undefined;
  return toolCallPassage(name, args, { shell: commandLine(args?.cmd ?? args?.command) || undefined });
}

const command = (shell: string) => toolCallPassage('exec_command', null, { shell });

/** What an editor puts before the request is a passage of its own. */
function promptPassages(text: string): Passage[] {
  const [context, ...request] = text.split(REQUEST_HEADING);
  return [...textPassage('prompt', context), ...textPassage('prompt', request.join(REQUEST_HEADING).trimStart())];
}

export function quote({ type: lineType, payload = {} }: { type?: string; payload?: Raw<Payload> }): Passage[] {
  const record: Raw<Payload> & Raw<Item> = payload.item ?? payload;
  const { type = '', role, changes } = record;
  if (record.name === 'exec' && record.input !== undefined)
    return [toolCall(record), ...commandsIn(record.input).map(command)];
  if (type.endsWith('_call')) return [toolCall(record)];
  if (type.endsWith('_output')) return textPassage('tool-result', textOf(record.output));
  if (type === 'reasoning') return textPassage('reasoning', textOf(record.summary));
  if (record.command)
    return [command(commandLine(record.command)), ...textPassage('tool-result', record.aggregated_output)];
  if (changes) {
    const diffs = Object.entries(changes).map(
      ([path, change]) => ` ${path}\n${change.unified_diff ?? change.content?.replace(/^(?=.)/gm, '+') ?? ''}`,
    );
    return [toolCallPassage('apply_patch', null, { diff: diffs.join('\n') })];
  }
  const text = record.message ?? record.base_instructions?.text ?? textOf(record.content);
  if (lineType === 'compacted') return textPassage('summary', text);
  if (role === 'assistant') return textPassage('reply', text);
  if (role === 'user' && record.content) {
    const labels = record.internal_chat_message_metadata_passthrough?.content_item_kinds;
    return record.content.flatMap(({ text = '' }, i) =>
      textPassage(isTypedPart(text, labels?.[i]) ? 'prompt' : 'instructions', text),
    );
  }
  return role === 'developer' || lineType === 'session_meta' ? textPassage('instructions', text) : promptPassages(text);
}
