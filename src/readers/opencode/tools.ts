import { hashText, idOf } from '../../io/hash';
import { measureText } from '../../io/measure';
import type { FactSink, FileChange, Id, ToolStatus } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import { Arguments } from '../shared/arguments';
import { addChanges, changeOf, diffSums, patchChanges, replacementSums } from '../shared/changes';
import { intents } from '../shared/intents';
import { asText } from '../shared/json-values';
import { addImage } from '../shared/messages';
import { tools, toolTable } from '../shared/tool-table';
import { addToolCall, addToolResult, recordsIn } from '../shared/tools';
import { countOf, type FileDiff, type Part, type ToolState } from './records';

/** Any other name with an underscore is an MCP tool's: `<server>_<tool>`. */
const BUILT_IN = /^(?:plan|lsp|kilo|codebase|semantic)_/;
const REFUSAL = /^(?:Error: )?The user (?:rejected permission|dismissed)/;
const INTERRUPTION = /^Tool execution (?:aborted|interrupted|was interrupted)/;
const ABORTED_COMMAND = /User aborted the command\s*<\/\w+_metadata>\s*$/;

/** Version 2 renamed it. */
export const isShell = (name: string): boolean => name === 'bash' || name === 'shell';

const FILE = ['filePath', 'path'];
const hashOf = (text: unknown) => (typeof text === 'string' ? hashText(text) | 0 : null);

/** What the arguments tell of an edit, short of a replacement's lines. Undefined for any other tool. */
function changesAsked(name: string, args: Arguments, cwd: string | null): FileChange[] | undefined {
  if (name === 'apply_patch' || name === 'patch') return patchChanges(args.text('patchText') ?? '', cwd);
  if (name !== 'edit' && name !== 'multiedit' && name !== 'write') return undefined;
  const path = args.firstText(FILE);
  return path ? [changeOf(resolvePath(path, cwd), name === 'edit' ? {} : { after: hashOf(args.text('content')) })] : [];
}

/** The result has real diffs and, in version 1.1, whole texts. */
function changesMade(
  asked: FileChange[],
  name: string,
  args: Arguments,
  { metadata = {} }: ToolState,
  cwd: string | null,
) {
  const { files, filediff, diff, exists } = metadata;
  const diffs: FileDiff[] = files ?? (filediff ? [{ diff, ...filediff }] : []);
  return asked.map((change) => {
    const made = diffs.find(({ file, filePath }) => resolvePath(filePath ?? file ?? '', cwd) === change.path);
    const hunks = made?.patch ?? made?.diff;
    const { lines, place } = hunks
      ? diffSums(hunks)
      : name === 'edit'
        ? replacementSums(args.text('oldString') ?? '', args.text('newString') ?? '')
        : change;
    return changeOf(change.path, {
      lines,
      place,
      before: hashOf(made?.before),
      after: hashOf(made?.after) ?? change.after,
      creates: change.creates || exists === false || made?.type === 'add' || made?.status === 'added',
    });
  });
}

const mcpOrOther = (name: string) =>
  name.includes('_') && !BUILT_IN.test(name) ? intents.mcp(name.split('_')[0]) : intents.other();

const intentOf = toolTable(
  {
    'bash shell': tools.shell('workdir'),
    read: tools.read(...FILE),
    list: intents.list,
    'grep glob': tools.search('rows', 'path'),
    'websearch codesearch codebase_search semantic_search': tools.search('uncountable'),
    webfetch: intents.fetch,
    skill: tools.skill('name', 'id'),
    'task subagent': tools.subagent('subagent_type', 'agent'),
  },
  mcpOrOther,
);

function statusOf(name: string, { status }: ToolState, output: string, exit: unknown): ToolStatus {
  // A malformed call is handed to a tool of this name, which completes by saying what was wrong.
  if (name === 'invalid') return 'error';
  if (status === 'error') return REFUSAL.test(output) ? 'refused' : INTERRUPTION.test(output) ? 'interrupted' : 'error';
  if (exit === undefined || exit === 0) return 'ok';
  // A command that was stopped, by a person or by its time limit, has a null exit code.
  return ABORTED_COMMAND.test(output.slice(-200)) ? 'interrupted' : 'error';
}

export const outputOf = ({ status, output, error }: ToolState): string =>
  asText(status === 'error' ? error : output) ?? '';

export function addIfImage({ mime, url }: Part, id: Id, facts: FactSink, toolCall?: Id): void {
  if (!asText(mime)?.startsWith('image/')) return;
  const data = asText(url) ?? '';
  addImage(facts, id, data.startsWith('data:') ? data.length - data.indexOf(',') - 1 : 0, toolCall);
}

/** A part holds a tool call and its result together. The sink is at the time of the reply that it belongs to. */
export function addTool(part: Part, id: Id, call: Id, cwd: string | null, facts: FactSink): void {
  const { state } = part;
  const name = asText(part.tool);
  // Until then its arguments are still streaming in.
  if (name === undefined || !state || state.status === 'pending' || state.status === 'streaming') return;
  const args = Arguments.parsed(state.input);
  const asked = changesAsked(name, args, cwd);
  const intent = asked ? intents.edit(asked.map(({ path }) => path)) : intentOf(name, args, cwd);
  addToolCall(facts, { id, name, intent, args: args.hash(intent), bytes: args.bytes, call });
  if (state.status !== 'completed' && state.status !== 'error') return;

  const { metadata, time } = state;
  const output = outputOf(state);
  const exit = isShell(name) ? metadata?.exit : undefined;
  facts.time = Math.max(countOf(time?.end) ?? 0, facts.time + 1);
  addToolResult(facts, id, measureText(output), {
    status: statusOf(name, state, output, exit),
    exitCode: countOf(exit),
    rows: countOf(metadata?.matches ?? metadata?.count) ?? (intent.yields ? recordsIn(output) : null),
    // A read that stops at its limit gave what was asked for.
    abridged: metadata?.truncated === true && intent.role !== 'read',
    running: metadata?.status === 'running',
    printed: output === '(no output)' ? '' : output,
    spawned: intent.role === 'subagent' ? asText(metadata?.sessionId ?? metadata?.sessionID) : null,
  });
  if (asked) addChanges(facts, id, changesMade(asked, name, args, state, cwd));
  state.attachments?.forEach((file, i) => addIfImage(file, idOf(id, i), facts, id));
  const prunedAt = countOf(time?.compacted);
  if (prunedAt === undefined) return;
  facts.time = prunedAt;
  facts.add('mark', { id, kind: 'prune', target: id });
}
