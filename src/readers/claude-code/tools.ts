import { idOf } from '../../io/hash';
import { Span } from '../../io/json/span';
import { measureAll } from '../../io/measure';
import type { FactSink, FileChange, Hash, Id, ToolStatus } from '../../model/facts';
import { resolvePath } from '../../model/paths';
import { Arguments } from '../shared/arguments';
import { addChanges, changeOf, DiffSummer, replacementSums } from '../shared/changes';
import { pullRequestMark, type GitMark } from '../shared/git-output';
import { looksUnique, toolCallId } from '../shared/ids';
import { intents } from '../shared/intents';
import { textsIn } from '../shared/messages';
import { tools, toolTable } from '../shared/tool-table';
import { addToolCall, addToolResult, recordsIn } from '../shared/tools';
import type { Block, Line, State } from './line';

const STATUS_REACH = 120;
const NO_OUTPUT = '(Bash completed with no output)';

const intentOf = toolTable({
  'Bash PowerShell': tools.shell(),
  'Read NotebookRead': tools.read('file_path', 'notebook_path'),
  'Edit MultiEdit Write NotebookEdit': tools.edit('file_path', 'notebook_path'),
  'Grep Glob'(args, cwd) {
    const showsContext = ['-A', '-B', '-C', 'context'].some((option) => args.value(option));
    return intents.search(showsContext ? 'uncountable' : 'lines', args.text('path'), cwd);
  },
  WebSearch: tools.search('rows'),
  WebFetch: intents.fetch,
  LS: intents.list,
  Skill: tools.skill('skill', 'command'),
  'Agent Task': tools.subagent('subagent_type'),
  'TaskOutput BashOutput AgentOutputTool': (args) =>
    intents.wait(args.value('block') === false ? 0 : args.number('timeout')),
});

/** What the arguments tell. The result has a real diff, except in a foreground subagent. */
function changeOfArguments(name: string, path: string, args: Arguments, { input }: Block): FileChange {
  const text = (argument: string) => input?.find(([key]) => key === argument)?.[1];
  if (name === 'Write') return changeOf(path, { after: text('content')?.hash });
  if (name === 'Edit') return changeOf(path, replacementSums(text('old_string') ?? '', text('new_string') ?? ''));
  const edits = args.value('edits') as Record<string, string>[] | undefined;
  const joined = (side: string) => edits!.map((edit) => edit[side] ?? '').join('\n');
  return changeOf(path, edits ? replacementSums(joined('old_string'), joined('new_string')) : {});
}

/** A replay has the same call and arguments on a new line. */
export const placeInCall = (call: Id, name: string, args: Hash): Id => idOf(call, name, args);

export function addToolUse(block: Block, blockId: Id, call: Id, line: Line, state: State, facts: FactSink): void {
  const { name } = block;
  if (name === undefined) return;
  const args = Arguments.scanned(block.input);
  const intent = intentOf(name, args, line.cwd ?? null);
  const hash = args.hash(intent);
  const place = looksUnique(block.id) ? placeInCall(call, name, hash) : blockId;
  const id = toolCallId(state.tools, block.id, { thread: facts.thread, batch: call, place });
  addToolCall(facts, { id, name, intent, args: hash, bytes: args.bytes, call });
  if (intent.role === 'subagent' && args.text('model')) facts.add('mark', { id, kind: 'model-named', target: id });
  if (intent.role === 'skill') state.skill = intent.subject;
  if (intent.role === 'edit' && intent.writes[0])
    addChanges(facts, id, [changeOfArguments(name, intent.writes[0], args, block)]);
}

function changeOfResult({ toolUseResult: result, cwd }: Line): FileChange | undefined {
  if (!result?.filePath || !result.structuredPatch) return undefined;
  const summer = new DiffSummer();
  for (const { oldStart = NaN, newStart = NaN, lines = [] } of result.structuredPatch) {
    summer.startHunk(oldStart, newStart);
    for (const text of lines) text.eachLine(summer.addLine);
  }
  const { lines, place } = result.structuredPatch.length > 0 ? summer.sums : { lines: null, place: null };
  return changeOf(resolvePath(result.filePath, cwd), {
    lines,
    place,
    before: result.originalFile?.hash,
    creates: result.type === 'create',
  });
}

function statusOf(error: string, { toolDenialKind }: Line): ToolStatus {
  if (toolDenialKind === 'user-rejected' || error.startsWith("The user doesn't want to")) return 'refused';
  // When one of several parallel calls fails, the others are cancelled without having run.
  const isCancelled =
    /^(?:<tool_use_error>)?(?:\[Request interrupted|Sibling tool call errored|Cancelled: parallel)/.test(error);
  return isCancelled ? 'interrupted' : 'error';
}

function rowsOf({ toolUseResult: result }: Line, text: Span | undefined): number | null | undefined {
  if (result?.results) return result.results.reduce((sum, { content }) => sum + (content?.length ?? 0), 0);
  if (result?.numFiles !== undefined && result.mode !== 'content') return result.numFiles;
  if (text?.startsWith('No matches found') || text?.startsWith('No files found') || text?.startsWith(NO_OUTPUT))
    return 0;
  return text && recordsIn(text);
}

/** From 2.1.159, a result says what its command did with git. */
function gitMarksOf({ toolUseResult: result }: Line): GitMark[] | undefined {
  if (!result?.gitOperation) return undefined;
  const { commit, push, pr } = result.gitOperation;
  const marks: (GitMark | null | undefined)[] = [
    commit && { kind: commit.kind === 'amended' ? 'amend' : 'commit', label: commit.sha, branch: commit.branch },
    push && { kind: 'push', branch: push.branch },
    pr && pullRequestMark(pr.action === 'created' ? 'pr-opened' : 'pr-linked', pr.url),
  ];
  return marks.flatMap((mark) => mark ?? []);
}

export function addToolOutput(id: Id, block: Block, line: Line, facts: FactSink): void {
  const { content } = block;
  const texts = content instanceof Span ? [content] : textsIn(content);
  const text = texts.at(0);
  const error = block.is_error ? (text?.head(STATUS_REACH) ?? '') : null;
  const exit = error === null ? null : /^(?:Error: )?Exit code (\d+)/.exec(error);
  const result = line.toolUseResult;
  addToolResult(facts, id, measureAll(texts), {
    status: error !== null ? statusOf(error, line) : result?.interrupted ? 'interrupted' : 'ok',
    exitCode: exit && Number(exit[1]),
    rows: error === null ? rowsOf(line, text) : null,
    abridged:
      result?.type === 'file_unchanged' ||
      text?.startsWith('<persisted-output>') ||
      text?.startsWith('File unchanged since'),
    running: result?.backgroundTaskId !== undefined,
    spawned: result?.agentId,
    gitMarks: gitMarksOf(line),
    printed: text?.startsWith(NO_OUTPUT) ? '' : text,
  });
  const change = changeOfResult(line);
  if (change) addChanges(facts, id, [change]);
}
