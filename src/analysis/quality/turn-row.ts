import type { Activity } from './activity';
import type { Editing } from './one-shot';

/** What the turn's own model used, in any thread. For a mixed turn, what all did. */
export interface ModelUse {
  readonly calls: number;
  readonly costUsd: number | null;
  readonly input: number | null;
  readonly cacheRead: number | null;
  readonly cacheWrite: number | null;
  readonly cacheWrite1h: number | null;
  readonly output: number | null;
}

/** One prompt and all that was done for it, subagents included. */
export interface TurnRow {
  /** Its index in the main thread. */
  readonly turn: number;
  /** The model that wrote most of it. Filters go by the time and branch of that model's first call. */
  readonly model: string;
  readonly time: number;
  readonly branch: string | null;
  /** Other models wrote too much of it for it to count for one. */
  readonly isMixed: boolean;
  readonly activity: Activity | null;
  readonly costUsd: number | null;
  readonly unpricedCalls: number;
  readonly partialCalls: number;
  readonly calls: number;
  readonly activeMs: number;
  readonly toolCalls: number;
  /** Null where the agent doesn't log errors. */
  readonly failures: number | null;
  /** Null for a turn with no edit, or where the agent doesn't log errors. */
  readonly editing: Editing | null;
  readonly use: ModelUse;
}
