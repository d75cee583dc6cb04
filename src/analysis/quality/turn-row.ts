import type { Cost } from '../../model/cost';
import type { Tokens } from '../../model/tokens';
import type { Activity } from './activity';
import type { Editing } from './one-shot';

/** What the turn's own model used, in any thread. For a mixed turn, what all did. */
export interface ModelUse extends Readonly<Omit<Tokens, 'reasoning'>> {
  readonly calls: number;
  readonly costUsd: number | null;
  readonly cacheWrite1h: number | null;
}

/** One prompt and all that was done for it, subagents included. */
export interface TurnRow extends Readonly<Cost> {
  /** Its index in the main thread. */
  readonly turn: number;
  /** The model that wrote most of it. The turn counts at the time and on the branch of that model's first call. */
  readonly model: string;
  readonly time: number;
  readonly branch: string | null;
  readonly segment: number;
  /** Other models wrote too much of it for it to count for one. */
  readonly isMixed: boolean;
  readonly activity: Activity | null;
  readonly calls: number;
  readonly activeMs: number;
  readonly toolCalls: number;
  /** Null where the agent doesn't log errors. */
  readonly failures: number | null;
  /** Null for a turn with no edit, or where the agent doesn't log errors. */
  readonly editing: Editing | null;
  readonly use: ModelUse;
}

/** What one turn cost in one of its session's buckets. A session's parts add up to its cost. */
export interface TurnPart extends Cost {
  /** An index into the session's turn rows. Null for what was spent outside any turn, such as on a title. */
  readonly turn: number | null;
  readonly bucket: number;
}
