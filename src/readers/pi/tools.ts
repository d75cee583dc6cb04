import type { Span } from '../../io/json/span';
import { measureAll, measureText } from '../../io/measure';
import type { FactSink, FileChange, Id } from '../../model/facts';
import { Arguments } from '../shared/arguments';
import { addChanges, changeOf, replacementSums } from '../shared/changes';
import { intents } from '../shared/intents';
import { tools, toolTable } from '../shared/tool-table';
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

const intentOf = toolTable({
  bash: tools.shell(),
  read: tools.read('path'),
  'edit write': tools.edit('path'),
  'grep find': (args, cwd) => intents.search(args.number('context') ? 'uncountable' : 'lines', args.text('path'), cwd),
  ls: intents.list,
  subagent: tools.subagent('agent'),
});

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
    return addToolResult(facts, id, measureAll(texts), { status, exitCode: exit && Number(exit[1]), printed: text });
  }
  const rows = text && (NOTHING_FOUND.some((start) => text.startsWith(start)) ? 0 : recordsIn(text));
  addToolResult(facts, id, measureAll(texts), {
    status: 'ok',
    rows,
    printed: text?.startsWith('(no output)') ? '' : text,
  });
}
