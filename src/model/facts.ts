// Facts are what readers take from logs and the store keeps. Agents delete their logs, so a fact holds all that any
// analysis needs, and no conversation text. Null means that the log doesn't say.
import type { Tokens } from './tokens';

/** A 53-bit hash of an identity in the log. It never depends on a path, an offset or a line number. */
export type Id = number;

/** A hash of content, to tell whether two texts are the same. */
export type Hash = number;

interface Placed {
  /** Facts of one type with one id describe one thing, however often the logs repeat it. */
  id: Id;
  /** Empty for a session's main thread. */
  thread: string;
  /** Epoch milliseconds. */
  time: number;
  /** The log's path. */
  source: string;
  /** Where in the log, in its format's own terms (a byte offset, a row). Null once it has vanished from there. */
  position: number | null;
  /** Copied from another session or thread: it fills the context, and counts for nothing else. */
  inherited: boolean;
}

/** Describes a session or, with a `thread`, one of its subagents. Several facts can each tell a part. */
export interface AboutFact extends Placed {
  type: 'about';
  cwd: string | null;
  /** The repository around `cwd`, as found when the log was read. */
  root: string | null;
  /** The repository's address as `canonicalRemote` spells it: the logged one, else that of `root` when the log was read. */
  address: string | null;
  /** A hash of that address. An import has nothing more. */
  remote: Id | null;
  branch: string | null;
  title: string | null;
  /** The highest wins: 1 made from a prompt, 2 a summary, 3 the agent's title, 4 the user's. */
  titleRank: number | null;
  /** The session that this one was forked from. */
  parent: string | null;
  /** Run by a script, with nobody typing. */
  scripted: boolean;
  /** A subagent's type. */
  role: string | null;
  /** The tool call that started a subagent. */
  spawnedBy: Id | null;
}

interface Usage extends Tokens {
  model: string | null;
  /** The part of `cacheWrite` that is kept for an hour. Null where tiers aren't logged. */
  cacheWrite1h: number | null;
  webSearches: number | null;
  /** The agent's own dollar figure. A zero that is only a placeholder is null. */
  loggedUsd: number | null;
  /** Whether `loggedUsd` is credits that the vendor billed, and no estimate. */
  billed: boolean;
  /** A provider's id in the price catalog. */
  provider: string | null;
}

/** One billed model request. Where several facts describe one call, the largest of each count is kept. */
export interface CallFact extends Placed, Usage {
  type: 'call';
  /** Null for a step of the conversation. A `sum` stands for many requests, and so is neither a call nor a context. */
  purpose: 'compaction' | 'side' | 'sum' | null;
  /** Only some of its tokens are logged. */
  partial: boolean;
  stop: 'end' | 'tool' | 'length' | 'refusal' | 'aborted' | 'error' | null;
  /** Null for the standard tier. */
  tier: 'fast' | 'priority' | 'flex' | null;
  region: string | null;
  /** The context window, where it is logged. */
  window: number | null;
  effort: string | null;
  /** The agent's version. */
  version: string | null;
  branch: string | null;
  /** On a copy that still has its usage: the session that made the call. */
  madeIn: string | null;
  /** Which kind of log it came from, where an agent writes several. Its reader uses this to choose among them. */
  surface: string | null;
}

/** One model's part of an agent's own running total for a session. The parts of one total share a `checkpoint`. */
export interface TotalFact extends Placed, Usage {
  type: 'total';
  /** Names the moment at which the agent logged the total. It is unrelated to the store's `Checkpoint` of a read. */
  checkpoint: Id;
  /** When the agent began to count. */
  since: number | null;
}

export type Cue = 'debugging' | 'refactoring' | 'feature' | 'review';

/** What begins a turn. */
export interface PromptFact extends Placed {
  type: 'prompt';
  /** A `task` is what a subagent was given, and no user's prompt. */
  origin: 'typed' | 'scripted' | 'task';
  bytes: number;
  hash: Hash;
  /** Counted in the prompt's start only. */
  words: number;
  cue: Cue | null;
  /** The slash command or skill that began the turn. */
  command: string | null;
  /** The first sentence of a task or scripted prompt, with secrets masked. */
  opening: string | null;
  /** `nameHash` of each file name in the prompt. */
  mentions: readonly Hash[];
  /** Its start has words that point to the conversation so far, such as "this" or "earlier". */
  refersBack: boolean;
}

export type PieceKind =
  'instructions' | 'user' | 'assistant' | 'reasoning' | 'tool_call' | 'tool_result' | 'image' | 'summary';

/** A piece of context that is neither a prompt nor a counted tool call or result. */
export interface ContentFact extends Placed {
  type: 'content';
  kind: PieceKind;
  /** UTF-8 bytes, as the model saw them. */
  bytes: number;
  hash: Hash | null;
  /** Which kind of instructions: the system prompt, tool definitions, a file, a skill's body, or a list of what is on offer. */
  part: 'system' | 'tools' | 'file' | 'skill' | 'listing' | null;
  /** A file's path (also with no `part`, for one that is sent once), a skill's name or folder, a system prompt's opening, or a script wrapper's name. */
  label: string | null;
  /** The call that wrote it. Null on a model's output means the thread's next call. */
  call: Id | null;
  /** The tool call that brought it, or the id of the script wrapper that it is. */
  toolCall: Id | null;
  /** A reply that says that the model can't do the work. */
  givesUp: boolean;
}

export type ToolRole = 'shell' | 'read' | 'search' | 'edit' | 'fetch' | 'skill' | 'subagent' | 'wait' | 'mcp' | 'other';

/** What a tool call does, in terms that hold for every agent. */
export interface ToolIntent {
  role: ToolRole;
  action: 'edit' | 'check' | 'look' | 'other';
  /** A shell command's program, with a runner's subcommand: `npm test`. */
  verb: string | null;
  /** An MCP server, a skill's name, or a subagent's type. */
  subject: string | null;
  /** Paths are absolute where the working directory is known. */
  reads: readonly string[];
  writes: readonly string[];
  /** Files that a command runs, and files that a search looks in. */
  runs: readonly string[];
  searched: readonly string[];
  searches: boolean;
  /** How to count what it retrieves: a line each, by the result's `rows`, or not at all. Null if it retrieves nothing. */
  yields: 'lines' | 'rows' | 'uncountable' | null;
  /** Exit status 1 is an answer, as from `grep`. */
  answersWithStatus: boolean;
  /** A check piped into another program, whose status 0 says nothing. */
  statusLost: boolean;
  commits: boolean;
  /** How long it asks to wait. */
  waitMs: number | null;
}

/** An intent as a reader has it, with what is not stored. */
export interface ReadIntent extends ToolIntent {
  hiddenCheck?: HiddenCheck;
  git?: GitCommand;
}

export interface ToolCallFact extends Placed, ToolIntent {
  type: 'toolCall';
  name: string;
  /** Equal for equal arguments in any key order, leaving out those that only describe the call. */
  args: Hash;
  /** Null inside a script, whose own text is the context. */
  bytes: number | null;
  /** The call that issued it. Null means the thread's next call. */
  call: Id | null;
  /** The script that ran it. */
  wrapper: Id | null;
}

/** What a command does to the output of a check whose status it loses. It is known only while a log is read. */
export interface HiddenCheck {
  /** The check prints nothing when it passes. */
  readonly isQuiet: boolean;
  /** Nothing but `head` or `tail` drops any of its lines. */
  readonly showsAll: boolean;
  /** No filter drops the lines that tell of a failure. */
  readonly showsFailures: boolean;
  /** After how many lines `head` cuts it off. */
  readonly mostLines: number | null;
}

/** What a command asks of git or of its host. It is known only while a log is read. */
export interface GitCommand {
  readonly commits?: 'commit' | 'amend';
  /** The commit prints nothing when it succeeds. */
  readonly isQuiet?: boolean;
  readonly pushes?: boolean;
  /** It opens a pull request, from the branch `head` if it names one. */
  readonly opens?: boolean;
  readonly head?: string | null;
  readonly switches?: BranchSwitch;
}

/** A command that may check out another branch, or show that one was. */
export interface BranchSwitch {
  /** The branch that it is on if it succeeds. Null where only its output can tell. */
  readonly to: string | null;
  /** It asks for no branch at all. */
  readonly detaches?: boolean;
}

/** An output that is still to come, and that will be read. */
export interface AwaitedOutput {
  /** The id of the tool call whose result will hold it, or the name of its process. */
  readonly key: Id | string;
  /** The tool call that ran the command. */
  readonly toolCall: Id;
  readonly check?: HiddenCheck;
  readonly git?: GitCommand;
  /** The command goes on in a process that the log doesn't name. */
  readonly isInBackground?: boolean;
}

export type CheckVerdict = 'passed' | 'failed';

export type ToolStatus = 'ok' | 'error' | 'refused' | 'interrupted';

/** Has the id of its tool call. */
export interface ToolResultFact extends Placed {
  type: 'toolResult';
  /** `refused` and `interrupted` are a person's doing. A rule's or a hook's denial is an `error`. */
  status: ToolStatus;
  exitCode: number | null;
  bytes: number;
  /** Of the output alone, without elapsed times and chunk ids. Null when there is no output. */
  hash: Hash | null;
  lines: number;
  /** Records that the result names one by one. */
  rows: number | null;
  /** The model got a preview or a stub in place of the output. */
  abridged: boolean;
  /** The command goes on, so its status is not yet known. */
  running: boolean;
  /** The subagent's thread that it started. */
  spawned: string | null;
  /** For a check whose status was lost: what its output says, where that is plain. */
  verdict: CheckVerdict | null;
}

/** What one edit did to one file. */
export interface FileChange {
  path: string;
  /** The hashes of the added lines less those of the removed ones, modulo 2³². An edit and its inverse add up to 0. */
  lines: Hash | null;
  /** The same kind of sum for where lines were added and removed, which tells a move from a revert. */
  place: Hash | null;
  /** Of the whole text, where it is logged. */
  before: Hash | null;
  after: Hash | null;
  creates: boolean;
}

export interface ChangeFact extends Placed, FileChange {
  type: 'change';
  toolCall: Id;
}

export type MarkKind =
  /** `label` is `manual` or `auto`; `amount` the agent's own count of the context before. */
  | 'compaction'
  /** Old results left the context; `target` is one of them, where the log says which. */
  | 'prune'
  /** Turns were taken back; `amount` says how many, where the log does. */
  | 'rewind'
  /** The vendor says what changed to make the call `target` miss the cache: `label` is `tools` or `system prompt`. */
  | 'cache-miss'
  | 'turn-end'
  | 'interrupt'
  /** `label` is `limit` for a usage limit, and `reply` when only a reply's wording tells of the error. */
  | 'api-error'
  | 'shutdown'
  /** `label` is the hook's event; `amount` its milliseconds. */
  | 'hook'
  /** The thread was given the file that `label` names, without asking. */
  | 'file-given'
  /** The tool call `target` asked for a subagent on a model of its own choice. */
  | 'model-named'
  /** A built-in tool, MCP server or skill is on offer: `label` is its name, `amount` the bytes of its definition. */
  | 'tool-offered'
  | 'server-offered'
  | 'skill-offered'
  /** The agent's own running total is `amount` tokens above or below what was counted, and no rule explains it. */
  | 'total-above'
  | 'total-below'
  /** The tool call `target` made a commit on `branch`, or amended one. `label` is its hash, where that was printed. */
  | 'commit'
  | 'amend'
  /** The tool call `target` checked out `branch`, or with null, a commit. For agents that log no branch with each call. */
  | 'switch'
  /** The tool call `target` pushed `branch` to `repository`. */
  | 'push'
  /** The tool call `target` opened a pull request from `branch`: `label` is `owner/name`, and `amount` its number. */
  | 'pr-opened'
  /** The agent ties its session to a pull request, which it opened or worked on. */
  | 'pr-linked'
  /** Any other record, kept for its time. */
  | 'activity';

/** Something that happened between calls. */
export interface MarkFact extends Placed {
  type: 'mark';
  kind: MarkKind;
  label: string | null;
  amount: number | null;
  target: Id | null;
  branch: string | null;
  /** The address of a push's or a pull request's repository, as `canonicalRemote` spells it. */
  repository: string | null;
  /** A pull request's address. */
  url: string | null;
}

/** The `name` of a limit on dollars, which has a reset but no window of a fixed length. */
export const SPEND_LIMIT = 'spend';

/** A vendor's reading of one of a plan's limits. */
export interface LimitFact extends Placed {
  type: 'limit';
  /** Tells apart limits of the same length. */
  name: string | null;
  windowMinutes: number | null;
  usedPercent: number;
  resetsAt: number | null;
  plan: string | null;
}

export type Fact =
  | AboutFact
  | CallFact
  | TotalFact
  | PromptFact
  | ContentFact
  | ToolCallFact
  | ToolResultFact
  | ChangeFact
  | MarkFact
  | LimitFact;

export type FactOf<T extends Fact['type']> = Extract<Fact, { type: T }>;

/** What a reader says of a fact. Whatever it leaves out is null, false or empty. */
export type FactFields<T extends Fact['type']> = { id: Id } & {
  [K in Exclude<keyof FactOf<T>, keyof Placed | 'type'>]?: FactOf<T>[K] | null | undefined;
};

/** Takes facts from a reader. Each is placed where the sink's fields say at that moment. */
export interface FactSink {
  /** Whose session it is: the reader's own agent, unless a log tells of another's work. */
  agent: string;
  session: string;
  thread: string;
  time: number;
  position: number | null;
  inherited: boolean;
  /** A cursor keeps them. */
  awaited: AwaitedOutput[];
  add<T extends Fact['type']>(type: T, fields: FactFields<T>): void;
  /** Says that this session must be assembled together with another, such as its parent, or with any that holds a prompt. */
  link(sessionOrPrompt: string | Id): void;
}
