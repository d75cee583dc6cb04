import type { TurnRow } from '../../../analysis/quality/turn-row';
import { costAt } from '../../../model/session';
import { contextTokens, sumOf } from '../../../model/tokens';
import type { History } from '../../history';
import { priceBookFor } from '../../prices';

/** The same tokens at another model's prices. A subagent on a third model is in neither figure. */
export interface Repriced {
  readonly hereUsd: number | null;
  readonly thereUsd: number | null;
}

/** Null if the model has no known price. */
export function repricerFor(history: History, model: string): ((turns: readonly TurnRow[]) => Repriced) | null {
  const { user, catalog } = priceBookFor(history.prices);
  function tariffAt(time: number) {
    const call = { model, time, provider: null, tier: null, region: null };
    return user?.tariffFor(call) ?? catalog.tariffFor(call);
  }

  /** A turn keeps no single call, so its mean context decides whether a long-context price applies. */
  function costOf({ time, use }: TurnRow): number | null {
    const { input, cacheRead, cacheWrite, cacheWrite1h, output } = use;
    const tokens = { input, cacheRead, cacheWrite, cacheWrite1h, output, reasoning: null, webSearches: null };
    const context = contextTokens(tokens) / use.calls;
    const step = tariffAt(time)?.steps.findLast(({ above }) => above === 0 || context > above);
    return step ? costAt(step.rates, tokens) : null;
  }

  if (!tariffAt(history.now())) return null;
  return (turns) => {
    // Tokens that are missing or only partly logged would make the other model look cheap.
    const counted = turns.filter(
      ({ use, partialCalls }) => use.output !== null && use.input !== null && partialCalls === 0,
    );
    return { hereUsd: sumOf(counted, ({ use }) => use.costUsd), thereUsd: sumOf(counted, costOf) };
  };
}
