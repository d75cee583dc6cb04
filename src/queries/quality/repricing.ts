import { NOTHING_REPRICED, withTurn, type Repriced } from '../../analysis/quality/repricing';
import { QUARTER_HOUR_MS } from '../../model/calendar';
import type { History } from '../history';
import { memoized } from '../../model/memo';
import { priceBookFor } from '../../settings/price-book';
import type { TurnColumns } from '../../rollups';
import type { Rows } from '../rows';

/** Null if the model has no known price. */
export function repricerFor(history: History, model: string): ((turns: Rows<TurnColumns>) => Repriced) | null {
  const { user, catalog } = priceBookFor(history.prices);
  const tariffIn = memoized((quarter: number) => {
    const call = { model, time: quarter * QUARTER_HOUR_MS, provider: null, tier: null, region: null };
    return user?.tariffFor(call) ?? catalog.tariffFor(call);
  });
  const tariffAt = (time: number) => tariffIn(Math.floor(time / QUARTER_HOUR_MS));
  if (!tariffAt(history.now())) return null;
  return (turns) => {
    let sum = NOTHING_REPRICED;
    turns.forEach(({ time, use, partialCalls }, turn) => {
      sum = withTurn(sum, { use: use.at(turn), partialCalls: partialCalls.at(turn) }, tariffAt(time.at(turn)));
    });
    return sum;
  };
}
