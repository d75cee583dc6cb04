import type { Span } from '../../io/json/span';
import { measureAll, measureText } from '../../io/measure';
import type { FactSink, FileChange, Id, ToolIntent } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import { Arguments } from '../shared/arguments';
import { addChanges, changeOf, replacementSums } from '../shared/changes';
import { intents, mcpOrOther } from '../shared/intents';
import { shellIntent } from '../shared/shell-intent';
import { addToolCall, addToolResult, recordsIn } from '../shared/tools';
import type { Block, Message, State } from './line';

const EXIT = /Command exited with code (\d+)\s*$/;
const ABORTED = /(?:Command|Operation) aborted\s*$|^Skipped due to queued user message/;
const NOTHING_FOUND = ['No matches found', 'No files found', '(no output)'];

interface Replacement {
  oldText?: string;
  newText?: string;
}

/** One edit can hold several replacements in newer versions. */
export function replacedTexts(edit: Replacement & { edits?: unknown }): [before: string, after: string] {
  const edits = Array.isArray(edit.edits) ? (edit.edits as Replacement[]) : [edit];
  return [edits.map(({ oldText }) => oldText).join('\n'), edits.map(({ newText }) => newText).join('\n')];
}

function intentOf(name: string, args: Arguments, cwd: string | null): ToolIntent {
  const path = args.text('path');
  switch (name) {
    case 'bash':
      return shellIntent(args.text('command') ?? '', cwd);
    case 'read':
      return intents.read(path, cwd);
    case 'edit':
    case 'write':
      return intents.edit(path ? [resolvePath(path, cwd)] : []);
    case 'grep':
    case 'find':
      return intents.search(args.number('context') ? 'uncountable' : 'lines', path, cwd);
    case 'ls':
      return intents.list();
    case 'subagent':
      return intents.subagent(args.text('agent'));
    default:
      return mcpOrOther(name);
  }
}

function changeIn(name: string, path: string, args: Arguments): FileChange {
  if (name === 'write') return changeOf(path, { after: measureText(args.text('content') ?? '').hash });
  const edit = { oldText: args.text('oldText'), newText: args.text('newText'), edits: args.value('edits') };
  return changeOf(path, replacementSums(...replacedTexts(edit)));
}

export function addToolUse(block: Block, id: Id, { call, cwd }: State, facts: FactSink): void {
  const { name } = block;
  if (name === undefined) return;
  const args = Arguments.scanned(block.arguments);
  const intent = intentOf(name, args, cwd);
  addToolCall(facts, { id, name, intent, args: args.hash(intent), bytes: args.bytes, call });
  if (intent.role === 'edit' && intent.writes[0]) addChanges(facts, id, [changeIn(name, intent.writes[0], args)]);
}

export function addToolOutput(id: Id, { isError }: Message, texts: readonly Span[], facts: FactSink): void {
  const [text] = texts;
  if (isError) {
    // The status follows a command's output.
    const ending = text?.text().slice(-200) ?? '';
    const exit = EXIT.exec(ending);
    const status = ABORTED.test(ending) ? 'interrupted' : 'error';
    return addToolResult(facts, id, measureAll(texts), { status, exitCode: exit && Number(exit[1]) });
  }
  const rows = text && (NOTHING_FOUND.some((start) => text.startsWith(start)) ? 0 : recordsIn(text));
  addToolResult(facts, id, measureAll(texts), { status: 'ok', rows });
}
