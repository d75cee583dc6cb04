import { addTokens, noTokens, plus, type Tokens } from './tokens';

/** What adds up over calls, prompts and tool calls. */
export interface Usage {
  calls: number;
  userPrompts: number;
  toolCalls: number;
  toolErrors: number;
  tokens: Tokens;
  /** Of all priced calls. With `unpricedCalls` or `partialCalls` it is a lower bound. */
  costUsd: number | null;
  /** The part of `costUsd` that came from the logs. */
  vendorCostUsd: number | null;
  /** The part of `vendorCostUsd` that the vendor billed as credits. */
  creditsUsd: number | null;
  unpricedCalls: number;
  partialCalls: number;
}

export interface Totals extends Usage {
  sessions: number;
}

export const noUsage = (): Usage => ({
  calls: 0,
  userPrompts: 0,
  toolCalls: 0,
  toolErrors: 0,
  tokens: noTokens(),
  costUsd: null,
  vendorCostUsd: null,
  creditsUsd: null,
  unpricedCalls: 0,
  partialCalls: 0,
});

export function addUsage(sum: Usage, part: Readonly<Usage>): void {
  sum.calls += part.calls;
  sum.userPrompts += part.userPrompts;
  sum.toolCalls += part.toolCalls;
  sum.toolErrors += part.toolErrors;
  addTokens(sum.tokens, part.tokens);
  sum.costUsd = plus(sum.costUsd, part.costUsd);
  sum.vendorCostUsd = plus(sum.vendorCostUsd, part.vendorCostUsd);
  sum.creditsUsd = plus(sum.creditsUsd, part.creditsUsd);
  sum.unpricedCalls += part.unpricedCalls;
  sum.partialCalls += part.partialCalls;
}

/** Every time zone's offset is a multiple of this, so a bucket lies within one day wherever it is read. */
export const BUCKET_MS = 15 * 60_000;

/** A session's usage in one quarter of an hour, on one model and branch. */
export interface Bucket extends Usage {
  readonly time: number;
  readonly model: string;
  readonly branch: string | null;
}

/** A bucket as it is stored: a third of the size, and so of the time to load. */
export const packBucket = ({ tokens, ...b }: Bucket) =>
  [
    b.time / BUCKET_MS,
    b.model,
    b.branch,
    b.calls,
    b.userPrompts,
    b.toolCalls,
    b.toolErrors,
    tokens.input,
    tokens.cacheRead,
    tokens.cacheWrite,
    tokens.output,
    tokens.reasoning,
    b.costUsd,
    b.vendorCostUsd,
    b.creditsUsd,
    b.unpricedCalls,
    b.partialCalls,
  ] as const;

export type PackedBucket = ReturnType<typeof packBucket>;

export const unpackBucket = (b: PackedBucket): Bucket => ({
  time: b[0] * BUCKET_MS,
  model: b[1],
  branch: b[2],
  calls: b[3],
  userPrompts: b[4],
  toolCalls: b[5],
  toolErrors: b[6],
  tokens: { input: b[7], cacheRead: b[8], cacheWrite: b[9], output: b[10], reasoning: b[11] },
  costUsd: b[12],
  vendorCostUsd: b[13],
  creditsUsd: b[14],
  unpricedCalls: b[15],
  partialCalls: b[16],
});
