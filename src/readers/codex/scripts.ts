// Newer models call tools from a script. The calls inside it count, and the script is only context.
import { idOf } from '../../io/hash';
import { Span } from '../../io/json/span';
import { hashValue, measureAll, measureText, type Measured } from '../../io/measure';
import { pushBounded } from '../../model/collections';
import type { FactSink, Id } from '../../model/facts';
import { Arguments } from '../shared/arguments';
import { addChanges } from '../shared/changes';
import { intents } from '../shared/intents';
import { asText, parseIfJson } from '../shared/json-values';
import { textsIn } from '../shared/messages';
import { addToolCall, addToolResult, recordsIn, type ToolCallFields, type ToolOutcome } from '../shared/tools';
import type { Item, Payload, Script, State } from './line';
import {
  commandLine,
  describe,
  describeCommand,
  describeEdit,
  exitOutcome,
  loggedChanges,
  type DescribedTool,
} from './tools';

const MOST_NAMED = 100;
const MOST_PENDING = 16;
const COMMAND = 'exec_command';
const PATCH = 'apply_patch';

const STRING = /"[^"\\]*(?:\\[^][^"\\]*)*"|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'|`[^`\\]*(?:\\[^][^`\\]*)*`/.source;
/** Strings and comments are matched only to be passed over. */
const TOOL_OR_ARGUMENT = new RegExp(
  `\\btools\\.(\\w+)\\(|"?\\b(\\w+)"?\\s*:\\s*(${STRING}|\\d+)|(${STRING})|//.*`,
  'g',
);

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };
const literalOf = (source: string) =>
  /^\d/.test(source)
    ? Number(source)
    : source.slice(1, -1).replace(/\\([^])/g, (_, mark: string) => ESCAPES[mark] ?? mark);

/** Each `tools.name(…)` of a script, with those of its arguments that are written out. */
function callsNamedIn(script: string): [name: string, args: Record<string, unknown>][] {
  const calls: [string, Record<string, unknown>][] = [];
  const patches: string[] = [];
  for (const [, tool, key, value, text] of script.matchAll(TOOL_OR_ARGUMENT)) {
    if (tool && calls.length < MOST_NAMED) calls.push([tool, {}]);
    else if (key && calls.length > 0) calls.at(-1)![1][key] ??= literalOf(value!);
    else if (text?.startsWith('*** Begin Patch', 1)) patches.push(String(literalOf(text)));
  }
  for (const [name, args] of calls) if (name === PATCH) args.input = patches.shift() ?? script;
  return calls;
}

/** The commands that a script has written out. */
export const commandsIn = (script: string): string[] =>
  callsNamedIn(script).flatMap(([name, { cmd }]) => (name === COMMAND && typeof cmd === 'string' ? cmd : []));

const useOf = (id: Id, name: string, { intent, args }: DescribedTool, wrapper: Id | undefined): ToolCallFields => ({
  id,
  name,
  intent,
  args,
  bytes: null,
  wrapper,
});

export function readScript({ input }: Payload, id: Id, state: State, facts: FactSink): void {
  facts.add('content', {
    id,
    kind: 'tool_call',
    bytes: input?.bytes,
    label: 'exec',
    call: state.announcedCall,
    toolCall: id,
  });
  const text = input?.text() ?? '';
  const named = callsNamedIn(text).map(([name, args], i) => {
    const described = describe(name, Arguments.parsed(args, 0), state);
    // A command that the script puts together is the same only where the whole script is.
    const isWrittenOut = name !== COMMAND || args.cmd !== undefined;
    return useOf(idOf(id, i), name, isWrittenOut ? described : { ...described, args: hashValue([text, i]) }, id);
  });
  pushBounded(state.scripts, { id, named, logged: {} }, MOST_PENDING);
}

/** A tool call inside the latest script that has a line of its own. */
function addLogged(
  id: Id,
  name: string,
  described: DescribedTool,
  output: Measured | null,
  outcome: ToolOutcome,
  state: State,
  facts: FactSink,
) {
  const script = state.scripts.at(-1);
  if (script) script.logged[name] = (script.logged[name] ?? 0) + 1;
  addToolCall(facts, useOf(id, name, described, script?.id));
  addToolResult(facts, id, output, outcome);
  addChanges(facts, id, described.changes);
}

export function readScriptedPatch(
  id: Id,
  changes: Payload['changes'],
  applied: boolean,
  state: State,
  facts: FactSink,
): void {
  const logged = loggedChanges(changes, state);
  const args = hashValue(logged.map(({ path, lines, after }) => [path, lines, after]));
  addLogged(id, PATCH, describeEdit(logged, args), null, { status: applied ? 'ok' : 'error' }, state, facts);
}

export function readScriptedItem(item: Item, id: Id, state: State, facts: FactSink): void {
  const status = item.status === 'failed' ? 'error' : item.status === 'declined' ? 'refused' : 'ok';
  if (item.type === 'FileChange') readScriptedPatch(id, item.changes, status === 'ok', state, facts);
  else if (item.type === 'McpToolCall') {
    const texts = textsIn(item.result?.content);
    const described = { intent: intents.mcp(item.server), args: item.arguments?.hash ?? 0, changes: [] };
    addLogged(
      id,
      `mcp__${item.server}__${item.tool}`,
      described,
      measureAll(texts),
      { status, rows: texts[0] && recordsIn(texts[0]) },
      state,
      facts,
    );
  } else if (item.type === 'CommandExecution') {
    const folder = item.cwd?.startsWith('file://')
      ? decodeURIComponent(new URL(item.cwd).pathname).replace(/^\/(?=\w:)/, '')
      : item.cwd;
    const described = describeCommand(commandLine(item.command), folder, state);
    const output = item.aggregated_output ?? null;
    const outcome: ToolOutcome = {
      status,
      exitCode: item.exit_code,
      rows: output && recordsIn(output),
      printed: item.aggregated_output,
    };
    const isNamed = state.scripts.at(-1)?.named.some(({ args }) => args === described.args);
    const earlier = isNamed ? -1 : state.running.findIndex(({ args }) => args === described.args);
    if (earlier >= 0) addToolResult(facts, state.running.splice(earlier, 1)[0]!.id, output, outcome);
    else addLogged(id, COMMAND, described, output, outcome, state, facts);
  }
}

/** What a script printed for one call: often the tool's own JSON, with the exit code in it. */
function printedResult(text: Span | undefined, isAwaited: boolean): [Measured | null, ToolOutcome] {
  if (!text?.startsWith('{')) return [text ?? null, { status: 'ok', printed: text?.bytes ? text : undefined }];
  const json = text.text();
  const exitCode = /"exit_code":\s*(-?\d+)/.exec(json)?.[1];
  const output = measureText(json.slice(Math.max(0, json.indexOf('"output":'))));
  return [
    output,
    {
      ...exitOutcome(exitCode === undefined ? null : Number(exitCode)),
      running: exitCode === undefined && json.includes('"session_id"'),
      bytes: text.bytes,
      printed: isAwaited
        ? (asText((parseIfJson(json) as { output?: unknown } | null)?.output) ?? undefined)
        : undefined,
    },
  ];
}

/** The named calls that had no line of their own: in legacy files all commands, and everywhere a patch that failed. */
function unlogged({ named, logged }: Script): ToolCallFields[] {
  let patches = logged[PATCH] ?? 0;
  return named.filter(({ name }) => (name === PATCH ? patches-- <= 0 : logged[name] === undefined));
}

export function readScriptOutput({ output }: Payload, script: Script, state: State, facts: FactSink): void {
  state.scripts = state.scripts.filter((other) => other !== script);
  const texts = output instanceof Span ? [output] : textsIn(output);
  const [header, ...printed] = texts;
  const bytes = texts.reduce((sum, text) => sum + text.bytes, 0);
  let uses = unlogged(script);
  let failing = -1;
  if (header?.startsWith('Script failed')) {
    const patch = uses.findIndex(({ name }) => name === PATCH);
    if (uses.length === 0)
      uses = [
        useOf(script.id, 'exec', { intent: intents.other(), args: measureAll(printed).hash, changes: [] }, script.id),
      ];
    failing = patch >= 0 ? patch : uses.length - 1;
    // What came after the failure never ran.
    uses = uses.slice(0, failing + 1);
  }
  const prints =
    uses.length === script.named.length && printed.length >= uses.length
      ? printed
      : printed.filter((text) => text.head(200).includes('"chunk_id"'));
  let nextPrint = 0;
  uses.forEach((use, i) => {
    const isPrinted = prints === printed || use.name === COMMAND || use.name === 'write_stdin';
    addToolCall(facts, use);
    const isAwaited = facts.awaited.some(({ key }) => key === use.id);
    const [result, outcome] = printedResult(isPrinted ? prints[nextPrint++] : undefined, isAwaited);
    const isCaught =
      use.name === PATCH && printed.some((text) => text.head(200).includes('apply_patch verification failed'));
    addToolResult(facts, use.id, result, i === failing || isCaught ? { status: 'error' } : outcome);
    if (use.name === COMMAND && outcome.exitCode == null)
      pushBounded(state.running, { id: use.id, args: use.args }, MOST_PENDING);
  });
  facts.add('content', {
    id: idOf(script.id, 'output'),
    kind: 'tool_result',
    bytes,
    hash: measureAll(printed).hash,
    toolCall: script.id,
  });
}
