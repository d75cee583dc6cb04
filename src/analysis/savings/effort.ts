// Effort changes what a model does, so it can't be replayed. This only says what reasoning cost at each level.
import { descending, entryOf } from '../../model/collections';
import { ratesAt } from '../../model/session';
import { contextTokens, plus } from '../../model/tokens';
import type { ReplayThread } from './calls';

export interface EffortCost {
  /** Null where it isn't logged. */
  readonly level: string | null;
  calls: number;
  costUsd: number;
  /** The reasoning tokens at the output price. Null where they aren't logged. */
  reasoningUsd: number | null;
}

/** The most expensive level first. */
export function effortCosts(threads: readonly ReplayThread[]): EffortCost[] {
  const levels = new Map<string | null, EffortCost>();
  const blank = (level: string | null): EffortCost => ({ level, calls: 0, costUsd: 0, reasoningUsd: null });
  for (const { calls } of threads) {
    for (const call of calls) {
      const { tariff, weight, recorded } = call;
      if (!tariff || weight === 0) continue;
      const cost = entryOf(levels, call.setup.effort, blank);
      cost.calls++;
      cost.costUsd += call.usd;
      const reasoningUsd =
        recorded.reasoning && recorded.reasoning * ratesAt(tariff, contextTokens(call)).output * weight;
      cost.reasoningUsd = plus(cost.reasoningUsd, reasoningUsd);
    }
  }
  return [...levels.values()].sort((a, b) => descending(a.costUsd, b.costUsd));
}
