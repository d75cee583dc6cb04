import { idOf } from '../../io/hash';
import { Span } from '../../io/json/span';
import { measureAll, measureText, type Measured } from '../../io/measure';
import type { FactSink, FileChange, Id, ToolIntent } from '../../model/facts';
import { Arguments } from '../shared/arguments';
import { addChanges, changeOf, diffSums, replacementSums } from '../shared/changes';
import { intents } from '../shared/intents';
import { addImage } from '../shared/messages';
import { tools, toolTable } from '../shared/tool-table';
import { addToolCall, addToolResult, recordsIn, type ToolOutcome } from '../shared/tools';
import type { LoggedToolCall, Part } from './line';

const WRAPPER = /^<untrusted_context>\n|\n<\/untrusted_context>\s*$/g;
const SHELL_HEAD = /^(?:Command: [^]*?\nDirectory: .*\n)?Output: (?:\(empty\)$)?/;
/** A command's own output comes first and can imitate these lines, so they count only at the end. */
const SHELL_TAIL =
  /(?:\nError: \(none\))?(?:\nExit Code: (.*))?(?:\nSignal: (.*))?(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: .*)?$/;
const TAIL_REACH = 400;
const FOUND = /^(?:Found (\d+) |No (?:matches|files) found)/;

/** Up to 0.12, `read_file` took `absolute_path`. */
const FILE = ['file_path', 'absolute_path'];
const FOLDER = ['dir_path', 'directory', 'path'];

const builtInIntent = toolTable(
  {
    run_shell_command: tools.shell(...FOLDER),
    read_file: tools.read(...FILE),
    'read_many_files list_directory': intents.list,
    'replace write_file': tools.edit(...FILE),
    'grep_search search_file_content glob': tools.search('rows', ...FOLDER),
    google_web_search: tools.search('uncountable'),
    web_fetch: intents.fetch,
    activate_skill: tools.skill('name'),
    'invoke_agent delegate_to_agent': tools.subagent('agent_name'),
  },
  intents.other,
);

function intentOf(name: string, { displayName }: LoggedToolCall, args: Arguments, cwd: string | null): ToolIntent {
  const intent = builtInIntent(name, args, cwd);
  if (intent.role !== 'other') return intent;
  // Only the display name tells where a server's name ends, and early versions put no prefix on the tool's.
  const server = /\((.+) MCP Server\)$/.exec(displayName ?? '')?.[1] ?? /^mcp_([^_]+)/.exec(name)?.[1];
  return server ? intents.mcp(server) : intent;
}

function changeIn(
  path: string,
  { name, args: members, resultDisplay: shown }: LoggedToolCall,
  args: Arguments,
): FileChange {
  const written = members?.find(([key]) => key === 'content')?.[1];
  const asked = name === 'replace' ? replacementSums(args.text('old_string') ?? '', args.text('new_string') ?? '') : {};
  return changeOf(path, {
    ...(shown?.fileDiff ? diffSums(shown.fileDiff.text()) : asked),
    before: shown?.isNewFile ? null : shown?.originalContent?.hash,
    after: (shown?.newContent ?? written)?.hash,
    creates: shown?.isNewFile,
  });
}

/** A command that exits non-zero is logged as a success. */
function shellResult(output: string, running: boolean): [Measured, ToolOutcome] {
  const text = output.replace(WRAPPER, '');
  const [tail, code = '0', signal = '0'] = SHELL_TAIL.exec(text.slice(-TAIL_REACH))!;
  const exitCode = running || !/^-?\d+$/.test(code) ? null : Number(code);
  const printed = text.slice(0, text.length - tail.length).replace(SHELL_HEAD, '');
  const status = exitCode || (signal !== '0' && signal !== '(none)') ? 'error' : 'ok';
  return [measureText(printed), { status, exitCode, running, rows: recordsIn(printed), printed }];
}

function resultOf(
  { name, status }: LoggedToolCall,
  output: Span,
  intent: ToolIntent,
  args: Arguments,
): [Measured, ToolOutcome] {
  if (status === 'error') return [output, { status }];
  if (status === 'cancelled')
    return [output, { status: /did not allow|denied/i.test(output.head(200)) ? 'refused' : 'interrupted' }];
  if (name === 'run_shell_command') return shellResult(output.text(), args.value('is_background') === true);
  if (intent.role === 'mcp') return [output, { status: 'ok', rows: recordsIn(output.text().replace(WRAPPER, '')) }];
  const found = intent.searches ? FOUND.exec(output.head(40)) : null;
  return [output, { status: 'ok', rows: found && Number(found[1] ?? 0) }];
}

/** What the model reads of a part. */
export const textsOf = ({ text, functionCall, functionResponse }: Part): Span[] =>
  [text, functionCall, functionResponse?.response?.output, functionResponse?.response?.error].flatMap(
    (span) => span ?? [],
  );

export function addImages(parts: readonly Part[], id: Id, facts: FactSink, toolCall?: Id): void {
  parts.forEach(
    ({ inlineData }, i) => inlineData && addImage(facts, idOf(id, 'image', i), inlineData.data?.bytes, toolCall),
  );
}

/** A tool call is logged when it is scheduled, and again with its result. */
export function addTool(tool: LoggedToolCall, id: Id, call: Id, cwd: string | null, facts: FactSink): void {
  const { name, status, result = [], agentId } = tool;
  if (name === undefined) return;
  const args = Arguments.scanned(tool.args);
  const intent = agentId ? intents.subagent(args.text('agent_name') ?? name) : intentOf(name, tool, args, cwd);
  // An edit's `instruction` only describes it.
  const essentialArgs =
    name === 'replace' ? Arguments.scanned(tool.args?.filter(([key]) => key !== 'instruction')) : args;
  addToolCall(facts, { id, name, intent, args: essentialArgs.hash(intent), bytes: args.bytes, call });
  if (status !== 'success' && status !== 'error' && status !== 'cancelled') return;

  const texts = result.flatMap(textsOf);
  const [first = Span.ofText('')] = texts;
  const [output, outcome] = resultOf(tool, first, intent, args);
  facts.time = Math.max(facts.time, tool.timestamp ?? 0);
  addToolResult(facts, id, measureAll([output, ...texts.slice(1)]), {
    ...outcome,
    bytes: measureAll(texts).bytes,
    abridged: first.startsWith('Output too large') || first.startsWith('Tool output was too large'),
    spawned: agentId,
  });
  addImages(result, id, facts, id);
  const [path] = intent.role === 'edit' ? intent.writes : [];
  if (path) addChanges(facts, id, [changeIn(path, tool, args)]);
}
