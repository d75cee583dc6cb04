import { QUARTER_HOUR_MS } from './calendar';
import { addCost, type Cost } from './cost';
import type { Id } from './facts';
import { addTokens, noTokens, plus, type Tokens } from './tokens';

/** What adds up over calls, prompts and tool calls. */
export interface Usage extends Cost {
  calls: number;
  userPrompts: number;
  toolCalls: number;
  toolErrors: number;
  tokens: Tokens;
  /** The part of `costUsd` that came from the logs. */
  vendorCostUsd: number | null;
  /** The part of `vendorCostUsd` that the vendor billed as credits. */
  creditsUsd: number | null;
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
  mismatchedCalls: 0,
  missingLogs: 0,
});

export function addUsage(sum: Usage, part: Readonly<Usage>): void {
  sum.calls += part.calls;
  sum.userPrompts += part.userPrompts;
  sum.toolCalls += part.toolCalls;
  sum.toolErrors += part.toolErrors;
  addTokens(sum.tokens, part.tokens);
  addCost(sum, part);
  sum.vendorCostUsd = plus(sum.vendorCostUsd, part.vendorCostUsd);
  sum.creditsUsd = plus(sum.creditsUsd, part.creditsUsd);
}

/** A quarter of an hour never spans two days, in any time zone. */
export const BUCKET_MS = QUARTER_HOUR_MS;

/** A session's usage in one quarter of an hour, on one model and branch, and in one segment. */
export interface Bucket extends Usage {
  readonly time: number;
  readonly model: string;
  readonly branch: string | null;
  readonly segment: Id;
}

export const emptyBucket = (time: number, model: string, branch: string | null, segment: Id): Bucket =>
  Object.assign(noUsage(), { time, model, branch, segment });
