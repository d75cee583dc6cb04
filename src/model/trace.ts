// A trace is all that a replay needs of a session. It is cached, so a replay reads no facts and builds no ledger.
import type { CompactionFigures, Offer } from './agent-settings';
import type { CallFact, Id } from './facts';

/** What stays the same over many calls. */
export interface CallSetup extends Pick<CallFact, 'model' | 'provider' | 'tier' | 'region' | 'effort' | 'version'> {
  /** As filters know them. */
  readonly loggedModel: string | null;
  readonly branch: string | null;
  readonly window: number | null;
  readonly logsCacheLife: boolean;
}

export interface TracedCall {
  readonly time: number;
  /** An index into the thread's `setups`. */
  readonly setup: number;
  readonly segment: Id;
  /** A `step` is a call of the conversation, and a `summary` the call that compacts it. A `sum` stands for many. */
  readonly kind: 'step' | 'summary' | 'side' | 'partial' | 'sum';
  readonly input: number;
  readonly cacheRead: number;
  readonly cacheWrite: number;
  readonly cacheWrite1h: number;
  readonly output: number;
  readonly reasoning: number | null;
  readonly webSearches: number;
  readonly costUsd: number | null;
  readonly startsTurn: boolean;
  /** The cache had lost the conversation, so this call paid for all of it afresh. */
  readonly isCold: boolean;
  /** On the first step after a compaction, with the size that the context had reached. */
  readonly compaction: { readonly isAutomatic: boolean; readonly reached: number } | null;
  /** What it adds to the context by reading again what a compaction had dropped. */
  readonly rereadTokens: number;
}

export interface SizedOffer extends Offer {
  readonly tokens: number;
}

export interface ThreadTrace {
  /** Empty for the main thread. */
  readonly id: string;
  readonly role: string | null;
  readonly editsFiles: boolean;
  /** A subagent that ran on its parent's model, and was not asked to by name. */
  readonly inheritsModel: boolean;
  /** The context before the conversation: the system prompt, tools and instructions. */
  readonly start: number;
  readonly offers: readonly SizedOffer[];
  readonly setups: readonly CallSetup[];
  /** The thread's calls in order. The main thread's are followed by the session's side spend. */
  readonly calls: readonly TracedCall[];
  /** By the call that first carried each. */
  readonly shellOutputs: readonly { readonly call: number; readonly tokens: number }[];
}

export interface MeasuredCompaction extends Omit<CompactionFigures, 'summary'> {
  /** Null where neither its call nor its text is logged. */
  readonly summary: number | null;
  /** How much more than usual the context then grew. Null where the thread ended too soon to tell. */
  readonly regained: number | null;
}

/** How many tokens a model counted for text of a known size. */
export interface TextSize {
  readonly model: string;
  calls: number;
  bytes: number;
  tokens: number;
}

export interface SessionTrace {
  readonly threads: readonly ThreadTrace[];
  readonly compactions: readonly MeasuredCompaction[];
  readonly textSizes: readonly TextSize[];
  /** The names of the tools, servers, skills and plugins that it used. */
  readonly used: readonly string[];
}
