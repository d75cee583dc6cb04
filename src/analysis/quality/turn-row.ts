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

/** A turn as it is stored: a third of the size. */
export const packTurn = ({ editing, use, ...t }: TurnRow) =>
  [
    t.turn,
    t.time,
    t.model,
    t.branch,
    t.activity,
    t.costUsd,
    t.unpricedCalls,
    t.partialCalls,
    t.calls,
    t.activeMs,
    t.toolCalls,
    t.failures,
    editing && ([editing.retries, editing.oneShot, editing.verified] as const),
    [use.calls, use.costUsd, use.input, use.cacheRead, use.cacheWrite, use.cacheWrite1h, use.output] as const,
    t.isMixed,
  ] as const;

export type PackedTurn = ReturnType<typeof packTurn>;

export function unpackTurn(t: PackedTurn): TurnRow {
  const [calls, costUsd, input, cacheRead, cacheWrite, cacheWrite1h, output] = t[13];
  return {
    turn: t[0],
    time: t[1],
    model: t[2],
    branch: t[3],
    activity: t[4],
    costUsd: t[5],
    unpricedCalls: t[6],
    partialCalls: t[7],
    calls: t[8],
    activeMs: t[9],
    toolCalls: t[10],
    failures: t[11],
    editing: t[12] && { retries: t[12][0], oneShot: t[12][1], verified: t[12][2] },
    use: { calls, costUsd, input, cacheRead, cacheWrite, cacheWrite1h, output },
    isMixed: t[14],
  };
}
