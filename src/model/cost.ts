// A sum of dollars goes everywhere together with what it lacks, so that no view can show a lower bound as exact.
import { plus } from './tokens';

/** Why a sum is not exact. */
export interface Gaps {
  unpricedCalls: number;
  /** Calls of which only some tokens were logged. */
  partialCalls: number;
  /** Calls in sessions whose agent logged another total. The sum can be too high as well as too low. */
  mismatchedCalls: number;
  /** Subagents that ran, and main conversations, whose calls are in no log. */
  missingLogs: number;
  /** Logs that could not be read, and may hold more. Only a selection has this and the next, never a session. */
  unreadableLogs?: number;
  /** Calls that name no branch, and may have been made on the selected one. */
  unbranchedCalls?: number;
}

export interface Cost extends Gaps {
  /** Null if no call has a price. */
  costUsd: number | null;
}

export const noCost = (): Cost => ({
  costUsd: null,
  unpricedCalls: 0,
  partialCalls: 0,
  mismatchedCalls: 0,
  missingLogs: 0,
});

export function addCost(sum: Cost, part: Readonly<Cost>): void {
  sum.costUsd = plus(sum.costUsd, part.costUsd);
  sum.unpricedCalls += part.unpricedCalls;
  sum.partialCalls += part.partialCalls;
  sum.mismatchedCalls += part.mismatchedCalls;
  sum.missingLogs += part.missingLogs;
  // The parts of a selection lack the same logs and calls, so these don't add up.
  if (part.unreadableLogs) sum.unreadableLogs = Math.max(sum.unreadableLogs ?? 0, part.unreadableLogs);
  if (part.unbranchedCalls) sum.unbranchedCalls = Math.max(sum.unbranchedCalls ?? 0, part.unbranchedCalls);
}

export function sumOfCosts(parts: Iterable<Readonly<Cost>>): Cost {
  const sum = noCost();
  for (const part of parts) addCost(sum, part);
  return sum;
}

/** Only the cost of something that has more fields. */
export const costOf = (priced: Readonly<Cost>): Cost => sumOfCosts([priced]);

/** Dollars that were worked out from a sum, such as a part, a rate or a projection. They share its gaps. */
export const derivedCost = (from: Readonly<Gaps>, costUsd: number | null): Cost => costOf({ ...from, costUsd });

export const isLowerBound = (gaps: Readonly<Gaps>): boolean =>
  Boolean(gaps.unpricedCalls || gaps.partialCalls || gaps.missingLogs || gaps.unreadableLogs || gaps.unbranchedCalls);

export const isExact = (gaps: Readonly<Gaps>): boolean => !isLowerBound(gaps) && !gaps.mismatchedCalls;

/** GitHub bills Copilot in credits of a cent each. */
export const CREDITS_PER_USD = 100;
