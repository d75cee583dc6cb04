import { combine, idOf } from '../../io/hash';
import { measureText } from '../../io/measure';
import { pushBounded } from '../../model/collections';
import type { FactSink, FileChange, Id, ToolStatus } from '../../model/facts';
import { Arguments } from '../shared/arguments';
import { addChanges, changeOf, replacementSums } from '../shared/changes';
import { intents } from '../shared/intents';
import { tools, toolTable } from '../shared/tool-table';
import { addToolCall, addToolResult, recordsIn, type ToolOutcome } from '../shared/tools';
import type { Line, Part, State } from './line';

const MOST_WAITING = 100;
const EXIT = /\nExit Code: (\d+)\nSignal: /;
const PRINTED = /\nOutput: (?:\(empty\)|([^]*))\nError: /;
const FOUND = /^(?:Found (\d+) |No (?:matches|files) found)/;

const intentOf = toolTable({
  run_shell_command: tools.shell('directory'),
  read_file: tools.read('file_path', 'absolute_path'),
  'edit replace write_file': tools.edit('file_path', 'absolute_path'),
  'grep_search search_file_content glob': tools.search('rows', 'path'),
  web_search: tools.search('uncountable'),
  web_fetch: intents.fetch,
  list_directory: intents.list,
  skill: tools.skill('skill'),
  'agent task': tools.subagent('subagent_type'),
});

function changeIn(path: string, args: Arguments): FileChange {
  const content = args.text('content');
  return content === undefined
    ? changeOf(path, replacementSums(args.text('old_string') ?? '', args.text('new_string') ?? ''))
    : changeOf(path, { after: measureText(content).hash });
}

export function addToolUse(
  use: NonNullable<Part['functionCall']>,
  id: Id,
  call: Id,
  line: Line,
  state: State,
  facts: FactSink,
): void {
  const { name } = use;
  if (name === undefined) return;
  pushBounded(state.waiting, [use.id ?? idOf(name), id], MOST_WAITING);
  const args = Arguments.scanned(use.args);
  const intent = intentOf(name, args, line.cwd ?? null);
  addToolCall(facts, { id, name, intent, args: args.hash(intent), bytes: args.bytes, call });
  if (intent.role === 'edit' && intent.writes[0]) addChanges(facts, id, [changeIn(intent.writes[0], args)]);
}

type Answer = NonNullable<Part['functionResponse']>;

function statusOf(error: string | undefined, logged: string | undefined): ToolStatus {
  if (logged === 'cancelled' || error?.startsWith('[Operation Cancelled]'))
    return error?.includes('did not allow') ? 'refused' : 'interrupted';
  return error !== undefined || logged === 'error' ? 'error' : 'ok';
}

function outcomeOf({ name, response }: Answer, line: Line): ToolOutcome {
  const text = response?.error ?? response?.output;
  const status = statusOf(response?.error?.head(200), line.toolCallResult?.status);
  if (!text) return { status };
  if (name === 'run_shell_command') {
    // A command that fails can still be logged as a success of the tool.
    const report = text.text();
    const exit = EXIT.exec(report);
    const printed = PRINTED.exec(report);
    const exitCode = exit && Number(exit[1]);
    return {
      status: status === 'ok' && exitCode ? 'error' : status,
      exitCode,
      running: text.startsWith('Background'),
      printed: printed ? (printed[1] ?? '') : report,
    };
  }
  const found = FOUND.exec(text.head(40));
  return { status, rows: found ? Number(found[1] ?? 0) : recordsIn(text), abridged: text.startsWith('[File ') };
}

export function addToolOutput(answer: Answer, line: Line, lineId: Id, state: State, facts: FactSink): void {
  const logged = answer.id ?? idOf(answer.name ?? '');
  const at = state.waiting.findIndex(([waiting]) => waiting === logged);
  const id = at < 0 ? combine(lineId, logged) : state.waiting.splice(at, 1)[0]![1];
  addToolResult(facts, id, answer.response?.error ?? answer.response?.output ?? null, outcomeOf(answer, line));
}
