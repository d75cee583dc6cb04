import { combine, idOf } from '../../io/hash';
import { measureText } from '../../io/measure';
import { pushBounded } from '../../model/collections';
import type { FactSink, FileChange, Id, ToolIntent, ToolStatus } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import { Arguments } from '../shared/arguments';
import { addChanges, changeOf, replacementSums } from '../shared/changes';
import { intents, mcpOrOther } from '../shared/intents';
import { shellIntent } from '../shared/shell-intent';
import { addToolCall, addToolResult, recordsIn, type ToolOutcome } from '../shared/tools';
import type { Line, Part, State } from './line';

const MOST_WAITING = 100;
const EXIT = /\nExit Code: (\d+)\nSignal: /;
const FOUND = /^(?:Found (\d+) |No (?:matches|files) found)/;

function intentOf(name: string, args: Arguments, cwd: string | null): ToolIntent {
  const file = args.text('file_path') ?? args.text('absolute_path');
  switch (name) {
    case 'run_shell_command':
      return shellIntent(
        args.text('command') ?? '',
        args.text('directory') ? resolvePath(args.text('directory')!, cwd) : cwd,
      );
    case 'read_file':
      return intents.read(file, cwd);
    case 'edit':
    case 'replace':
    case 'write_file':
      return intents.edit(file ? [resolvePath(file, cwd)] : []);
    case 'grep_search':
    case 'search_file_content':
    case 'glob':
      return intents.search('rows', args.text('path'), cwd);
    case 'web_search':
      return intents.search('uncountable');
    case 'web_fetch':
      return intents.fetch();
    case 'list_directory':
      return intents.list();
    case 'skill':
      return intents.skill(args.text('skill'));
    case 'agent':
    case 'task':
      return intents.subagent(args.text('subagent_type'));
    default:
      return mcpOrOther(name);
  }
}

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
    const exit = EXIT.exec(text.text());
    const exitCode = exit && Number(exit[1]);
    return { status: status === 'ok' && exitCode ? 'error' : status, exitCode, running: text.startsWith('Background') };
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
