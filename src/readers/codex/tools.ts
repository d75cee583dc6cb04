// Tool calls that the model makes directly. Those inside a script are in scripts.ts.
import { Span } from '../../io/json/span';
import { hashValue, measureAll, measureText, type Measured } from '../../io/measure';
import type { FactSink, FileChange, Id, ToolIntent } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import { Arguments } from '../shared/arguments';
import { addChanges, changeOf, diffSums, patchChanges } from '../shared/changes';
import { intents } from '../shared/intents';
import { parseIfJson } from '../shared/json-values';
import { textsIn } from '../shared/messages';
import { shellIntent } from '../shared/shell-intent';
import { tools, toolTable } from '../shared/tool-table';
import { addToolCall, addToolResult, recordsIn, type ToolOutcome } from '../shared/tools';
import { branchSwitchIn } from './branches';
import type { Payload, State } from './line';

const PATCH_START = '*** Begin Patch';
/** Lines of an output's header, as it is escaped. */
const EXIT_CODE = /(?:^|\\n)(?:Process exited with code|Exit code:) (-?\d+)\\[rn]/;
const RUNNING = /\\nProcess running with session ID (\d+)\\[rn]/;
const SHELL_TOOLS = new Set(['exec_command', 'shell', 'shell_command', 'local_shell', 'container.exec']);
const FAILED =
  /^(?:apply_patch verification failed|patch rejected|\w+ failed(?: for |: )|collab \w+ failed|failed to parse function arguments|unsupported (?:custom tool )?call|failed in sandbox|execution error)/;

/** Marks a result as that of a process which goes on, or of a later look at it. */
export const PROCESS = 'process ';

/** A command is a line, or a program and its arguments: mostly a shell and its script. */
export function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return typeof command === 'string' ? command : '';
  const words = command.map(String);
  if (words.length === 3 && /^-(?:l?c|command)$/i.test(words[1]!)) return words[2]!;
  return words.map((word) => (/^[\w./=:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}

export interface DescribedTool {
  readonly intent: ToolIntent;
  readonly args: number;
  readonly changes: readonly FileChange[];
}

export const describeEdit = (changes: readonly FileChange[], args: number): DescribedTool => ({
  intent: intents.edit(changes.map(({ path }) => path)),
  args,
  changes,
});

export function describeCommand(command: string, folder: string | undefined, { cwd }: State): DescribedTool {
  const where = folder === undefined || folder === cwd ? cwd : resolvePath(folder, cwd);
  const args = hashValue(where === cwd ? command : [command, where]);
  const isPatch = command.includes(PATCH_START) && /(?:^|&& )apply_patch\b/.test(command);
  if (isPatch) return describeEdit(patchChanges(command, where), args);
  const intent = shellIntent(command, where);
  const switches = branchSwitchIn(command, where, cwd);
  if (switches) intent.git = { ...intent.git, switches };
  return { intent, args, changes: [] };
}

const intentOf = toolTable({
  write_stdin: (args) => (args.text('chars') ? intents.other() : intents.wait(args.number('yield_time_ms'))),
  'wait wait_agent': (args) => intents.wait(args.number('yield_time_ms') ?? args.number('timeout_ms')),
  spawn_agent: tools.subagent('agent_type'),
  'view_image read_file': tools.read('path', 'file_path'),
  grep_files: tools.search('lines', 'path'),
  web_search: tools.search('uncountable'),
});

export function describe(name: string, args: Arguments, state: State): DescribedTool {
  if (SHELL_TOOLS.has(name))
    return describeCommand(commandLine(args.value('cmd') ?? args.value('command')), args.text('workdir'), state);
  if (name === 'apply_patch') {
    const patch = args.text('input') ?? '';
    return describeEdit(patchChanges(patch, state.cwd, { pathsOnly: state.logsDiffs }), hashValue(patch));
  }
  const intent = intentOf(name, args, state.cwd);
  return { intent, args: args.hash(intent), changes: [] };
}

export function readToolCall(payload: Payload, id: Id, name: string, state: State, facts: FactSink): void {
  const { arguments: json, input, action } = payload;
  const bytes = (json ?? input ?? action)?.bytes ?? 0;
  const args = Arguments.parsed(json ? parseIfJson(json.text()) : (input ?? action)?.value(), bytes);
  const { intent, args: hash, changes } = describe(name, args, state);
  // A look at a running process is tied to the command that began it when the session is assembled.
  const looksAt = name === 'write_stdin' ? args.number('session_id') : undefined;
  if (looksAt !== undefined) intent.subject = `${PROCESS}${looksAt}`;
  addToolCall(facts, { id, name, intent, args: hash, bytes, call: state.announcedCall });
  if (!state.logsDiffs || name !== 'apply_patch') addChanges(facts, id, changes);
}

export const loggedChanges = (changes: Payload['changes'] = [], { cwd }: State): FileChange[] =>
  changes.map(([path, { type, unified_diff: diff, content }]) =>
    changeOf(
      resolvePath(path, cwd),
      diff ? diffSums(diff) : type === 'add' ? { creates: true, after: content?.hash } : {},
    ),
  );

export const exitOutcome = (exitCode: number | null | undefined): ToolOutcome => ({
  status: exitCode ? 'error' : 'ok',
  exitCode,
});

function outcomeInHeader(header: string, body: Span, bytes: number): ToolOutcome {
  const exit = EXIT_CODE.exec(header);
  const process = exit ? null : RUNNING.exec(header);
  const exitCode = exit && Number(exit[1]);
  const spawned = process && PROCESS + process[1]!;
  return { running: spawned !== null, spawned, rows: recordsIn(body), bytes, printed: body, ...exitOutcome(exitCode) };
}

/** An output with no header has no error flag either: its JSON or its first words tell. */
function outcomeOf(output: Span): [Measured, ToolOutcome] {
  if (output.startsWith('{') && output.head(40).includes('"output"')) {
    const { output: text, metadata } = parseIfJson(output.text()) as {
      output?: unknown;
      metadata?: { exit_code?: number };
    };
    if (typeof text === 'string' && metadata)
      return [measureText(text), { bytes: output.bytes, printed: text, ...exitOutcome(metadata.exit_code) }];
  }
  const start = output.head(200);
  if (/^(?:\w+ )?(?:\w+ )?rejected by user/.test(start) || start.includes('Rejected(\\"rejected by user'))
    return [output, { status: 'refused' }];
  if (/^(?:Wall time: .*\n)?aborted\b/.test(start)) return [output, { status: 'interrupted' }];
  const spawned = /^\{"agent_id":"([\w-]+)"/.exec(start)?.[1];
  return [output, FAILED.test(start) ? { status: 'error' } : { status: 'ok', rows: recordsIn(output), spawned }];
}

const hasHeader = (output: Span) =>
  output.startsWith('Chunk ID: ') ||
  output.startsWith('Command: ') ||
  output.startsWith('Exit code: ') ||
  output.startsWith('Wall time: ');

export function readToolOutput({ output }: Payload, id: Id, facts: FactSink): void {
  if (!(output instanceof Span)) return addToolResult(facts, id, measureAll(textsIn(output)), { status: 'ok' });
  const split = hasHeader(output) ? output.splitAfterLine('Output:') : null;
  if (split) addToolResult(facts, id, split[1], outcomeInHeader(split[0], split[1], output.bytes));
  else addToolResult(facts, id, ...outcomeOf(output));
}
