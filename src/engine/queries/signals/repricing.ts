import { QUARTER_HOUR_MS } from '../../../model/calendar';
import { costAt } from '../../../model/session';
import { contextTokens, plus } from '../../../model/tokens';
import type { History } from '../../history';
import { memoized } from '../../memo';
import { priceBookFor } from '../../prices';
import type { TurnColumns } from '../../rollups';
import type { Rows } from '../rows';

/** The same tokens at another model's prices. A subagent on a third model is in neither figure. */
export interface Repriced {
  readonly hereUsd: number | null;
  readonly thereUsd: number | null;
}

/** Null if the model has no known price. */
export function repricerFor(history: History, model: string): ((turns: Rows<TurnColumns>) => Repriced) | null {
  const { user, catalog } = priceBookFor(history.prices);
  const tariffIn = memoized((quarter: number) => {
    const call = { model, time: quarter * QUARTER_HOUR_MS, provider: null, tier: null, region: null };
    return user?.tariffFor(call) ?? catalog.tariffFor(call);
  });
  const tariffAt = (time: number) => tariffIn(Math.floor(time / QUARTER_HOUR_MS));

  /** A turn keeps no single call, so its mean context decides whether a long-context price applies. */
  function costOf({ time, use }: TurnColumns, turn: number): number | null {
    const tokens = {
      input: use.input.at(turn),
      cacheRead: use.cacheRead.at(turn),
      cacheWrite: use.cacheWrite.at(turn),
      cacheWrite1h: use.cacheWrite1h.at(turn),
      output: use.output.at(turn),
      reasoning: null,
      webSearches: null,
    };
    const context = contextTokens(tokens) / use.calls.at(turn);
    const step = tariffAt(time.at(turn))?.steps.findLast(({ above }) => above === 0 || context > above);
    return step ? costAt(step.rates, tokens) : null;
  }

  if (!tariffAt(history.now())) return null;
  return (turns) => {
    // Tokens that are missing or only partly logged would make the other model look cheap.
    const counted = turns.where(
      ({ use, partialCalls }, turn) => use.output.has(turn) && use.input.has(turn) && partialCalls.at(turn) === 0,
    );
    let thereUsd: number | null = null;
    counted.forEach((columns, turn) => (thereUsd = plus(thereUsd, costOf(columns, turn))));
    return { hereUsd: counted.sum(({ use }) => use.costUsd), thereUsd };
  };
}
