// The model that every agent maps to. `call`, `turn` and `seenBy` are indexes into the same thread's lists.
import type { AgentProfile } from './capabilities';
import { joined } from './collections';
import type {
  PieceKind,
  CallFact,
  ContentFact,
  Fact,
  FileChange,
  Hash,
  Id,
  LimitFact,
  MarkFact,
  PromptFact,
  ToolCallFact,
  ToolResultFact,
} from './facts';
import { NO_SEGMENT, type NamedPullRequest, type Segment } from './pull-requests';
import type { Tokens } from './tokens';

/** Names a session in all of history. */
export type SessionKey = `${string}:${string}`;

export const sessionKey = (agent: string, id: string): SessionKey => `${agent}:${id}`;

/** A place in a log. */
export interface LogPosition {
  readonly source: string;
  readonly position: number | null;
}

export const placeOf = ({ source, position }: LogPosition): LogPosition => ({ source, position });

/** Dollars per token, and per search, for one call: its tier, its context's length and its date are in them. */
export interface Rates {
  readonly input: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly cacheWrite1h: number;
  readonly output: number;
  readonly webSearch: number;
}

/** The rates for a context of this length. The steps come shortest first. */
export function ratesAt({ steps }: { steps: readonly { above: number; rates: Rates }[] }, context: number): Rates {
  let step = steps.length - 1;
  while (step > 0 && context <= steps[step]!.above) step--;
  return steps[step]!.rates;
}

/** Where a cost came from, in order of authority. An `estimate` is the catalog's price times a later tier ratio. */
export type CostSource = 'credits' | 'user' | 'agent' | 'catalog' | 'estimate';

/** Tokens and their cost: a call, or side spend. Pricing fills in its cost, rates and window. */
export interface Spend {
  readonly fact: Readonly<CallFact>;
  costUsd: number | null;
  costSource: CostSource | null;
  /** The user's or the catalog's, also when the cost itself was logged. */
  rates: Rates | null;
  /** Whether the context's length put it in a more expensive tier. */
  longContext: boolean;
  /** The logged context window, else the catalog's. */
  window: number | null;
  /** Assembly sets it. */
  segment: Id;
}

export interface Call extends Spend {
  readonly turn: number;
}

export interface ToolCall {
  readonly fact: Readonly<ToolCallFact>;
  readonly call: number | null;
  readonly turn: number;
  /** Null while it runs, or when the log ends first. */
  readonly result: Readonly<ToolResultFact> | null;
  /** Empty unless it succeeded. */
  readonly changes: readonly Readonly<FileChange>[];
}

/**
 * One piece of context, made from a prompt, a tool call, a tool result or a `ContentFact`. A thread lists them in the
 * order that the model saw them.
 */
export interface ContextPiece {
  readonly kind: PieceKind;
  /** The tool's name for the two tool kinds, else empty. */
  readonly toolName: string;
  readonly bytes: number;
  readonly hash: Hash | null;
  readonly part: ContentFact['part'];
  readonly label: string | null;
  /** The call that wrote it, for a model's output. */
  readonly call: number | null;
  /** The first call that had it in its context. Equal to the number of calls if none has yet. */
  readonly seenBy: number;
  readonly turn: number;
  /** The tool calls that own it: one, or all those inside a script. */
  readonly toolCalls: readonly ToolCall[];
  readonly givesUp: boolean;
  /** Part of a fork's copied history. */
  readonly inherited: boolean;
  readonly at: LogPosition & { readonly time: number };
}

export interface Mark {
  readonly fact: Readonly<MarkFact>;
  /** How many of the thread's calls came before it. */
  readonly afterCalls: number;
  /** The call that asked for the tool call that it tells of. */
  readonly call: number | null;
  readonly turn: number;
}

export interface Turn {
  /** Null for whatever precedes a thread's first prompt. */
  readonly prompt: Readonly<PromptFact> | null;
  readonly startedAt: number;
}

/** One context window's line of calls. */
export interface Thread {
  /** Empty for the main thread. */
  readonly id: string;
  /** A subagent's type and description. */
  readonly role: string | null;
  readonly title: string | null;
  /** The tool call that started a subagent, in any thread of the session. */
  readonly spawnedBy: Id | null;
  readonly turns: readonly Turn[];
  readonly calls: readonly Call[];
  readonly toolCalls: readonly ToolCall[];
  readonly contextPieces: readonly ContextPiece[];
  readonly marks: readonly Mark[];
}

/** Dollars that an agent logged for several calls together. Pricing spreads them. */
export interface Bill {
  readonly usd: number;
  readonly billed: boolean;
  readonly covers: readonly Spend[];
}

/** All of a session's tokens, as its agent's own running total has them and as they were counted here. */
export interface Mismatch {
  readonly loggedTokens: number;
  readonly countedTokens: number;
}

export interface Session {
  readonly key: SessionKey;
  readonly id: string;
  readonly agent: AgentProfile;
  /** The home folder that its logs came from. */
  readonly home: string;
  /** The root of the clone that it ran in, with forward slashes. Queries join a repository's clones. */
  readonly project: string | null;
  /** The repository's address, and its hash. An import has only the hash. */
  readonly address: string | null;
  readonly remote: Id | null;
  readonly cwd: string | null;
  readonly branch: string | null;
  readonly title: string | null;
  /** The session that it was forked from. */
  readonly parent: string | null;
  readonly scripted: boolean;
  /** The main thread comes first, and is there even when it is empty. */
  readonly threads: readonly [Thread, ...Thread[]];
  /** Spend that shows only in the agent's own totals. It adds tokens and cost, and no call. */
  readonly side: readonly Spend[];
  readonly bills: readonly Bill[];
  readonly segments: readonly Segment[];
  /** Those that it opened or linked to. */
  readonly pullRequests: readonly NamedPullRequest[];
  /** Null unless the agent's own running total differs from what was counted, and no rule explains it. */
  readonly mismatch: Mismatch | null;
  readonly limits: readonly Readonly<LimitFact>[];
  readonly startedAt: number;
  readonly endedAt: number;
  /** Without gaps of over five minutes. */
  readonly activeMs: number;
  /** The logs that it was read from, the main thread's latest first. */
  readonly sources: readonly string[];
  /** The facts that it was built from, in order and with copies marked: an export carries these. */
  readonly facts: readonly Readonly<Fact>[];
}

export const UNKNOWN_MODEL = 'unknown';

export const modelOf = (spend: Spend): string => spend.fact.model ?? UNKNOWN_MODEL;

export const segmentOf = (spend: Spend | undefined): Id => spend?.segment ?? NO_SEGMENT;

export const callsOf = (session: Session): readonly Call[] => joined(session.threads, (thread) => thread.calls);

export const toolCallsOf = (session: Session): readonly ToolCall[] =>
  joined(session.threads, (thread) => thread.toolCalls);

export const spendOf = (session: Session): Spend[] => (callsOf(session) as readonly Spend[]).concat(session.side);

/** The file that the agent put into the context by itself, such as an instruction file or one that a prompt mentions. */
export const fileOf = ({ kind, part, label }: Pick<ContextPiece, 'kind' | 'part' | 'label'>): string | null =>
  kind === 'instructions' && (part === 'file' || part === null) ? label : null;

/** The system prompt or the tool definitions. */
export const isBaseline = ({ part }: Pick<ContextPiece, 'part'>): boolean => part === 'system' || part === 'tools';

export const unpriced = (fact: CallFact, turn = 0): Call => ({
  fact,
  costUsd: null,
  costSource: null,
  rates: null,
  longContext: false,
  window: fact.window,
  segment: NO_SEGMENT,
  turn,
});

export const isCommit = ({ kind }: Pick<MarkFact, 'kind'>): boolean => kind === 'commit' || kind === 'amend';

/** A commit, a push or a pull request. */
export const isGitMark = ({ kind }: Pick<MarkFact, 'kind'>): boolean =>
  kind === 'commit' || kind === 'amend' || kind === 'push' || kind === 'pr-opened' || kind === 'pr-linked';

/** The tool call that a result, a change or a git mark tells of. */
export function toolCallIdOf(fact: Fact): Id | null {
  if (fact.type === 'mark') return isGitMark(fact) ? fact.target : null;
  return fact.type === 'toolResult' ? fact.id : fact.type === 'change' ? fact.toolCall : null;
}

/** A tool call that did not succeed. */
export const isError = ({ result }: ToolCall): boolean => result !== null && result.status !== 'ok';

/** More than a few lines of complaint. */
const FEWEST_BYTES_OF_TEXT = 500;

/** Reads and searches of several files end with status 1 or 2 if one is missing, and still show the others. */
const showedText = ({ action, reads, searches }: ToolCallFact, { exitCode, bytes }: ToolResultFact): boolean =>
  action === 'look' &&
  (reads.length > 0 || searches) &&
  (exitCode === 1 || exitCode === 2) &&
  bytes >= FEWEST_BYTES_OF_TEXT;

/** An error that is neither a person's doing, nor a command's way of answering "no", nor a read that gave its text. */
export const isFailure = ({ fact, result }: ToolCall): boolean =>
  result?.status === 'error' && !(fact.answersWithStatus && result.exitCode === 1) && !showedText(fact, result);

/** The cost of tokens at given rates. */
export function costAt(rates: Rates, usage: Readonly<Tokens & Pick<CallFact, 'cacheWrite1h' | 'webSearches'>>): number {
  const written = usage.cacheWrite ?? 0;
  const forAnHour = Math.min(usage.cacheWrite1h ?? 0, written);
  return (
    (usage.input ?? 0) * rates.input +
    (usage.cacheRead ?? 0) * rates.cacheRead +
    (written - forAnHour) * rates.cacheWrite +
    forAnHour * rates.cacheWrite1h +
    (usage.output ?? 0) * rates.output +
    (usage.webSearches ?? 0) * rates.webSearch
  );
}
