import { QUARTER_HOUR_MS } from '../../model/calendar';
import { costAt } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import type { History } from '../history';
import { memoized, oncePer, Recent } from '../../model/memo';
import { priceBookFor } from '../../settings/price-book';
import type { TurnColumns } from '../../rollups';
import type { Rows } from '../rows';

/** The same tokens at another model's prices. A subagent on a third model is in neither figure. */
export interface Repriced {
  readonly hereUsd: number | null;
  readonly thereUsd: number | null;
  /** Calls that are in `thereUsd` alone. */
  readonly unpricedCalls: number;
}

type RepricedColumns = Record<'here' | 'there' | 'unpriced', { readonly numbers: Float64Array }>;

const MOST_KEPT_MODELS = 3;

/** All of a pack's turns, by the model that they were priced as. Other prices make other packs. */
const kept = oncePer<TurnColumns, Recent<string, RepricedColumns>>(() => new Recent(MOST_KEPT_MODELS));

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

  function repricedColumns(turns: TurnColumns): RepricedColumns {
    const { use, partialCalls } = turns;
    const here = new Float64Array(partialCalls.numbers.length).fill(NaN);
    const there = here.slice();
    const unpriced = here.slice();
    for (let turn = 0; turn < here.length; turn++) {
      // Tokens that are missing or only partly logged would make the other model look cheap.
      if (!use.output.has(turn) || !use.input.has(turn) || partialCalls.at(turn) > 0) continue;
      here[turn] = use.costUsd.numbers[turn]!;
      there[turn] = costOf(turns, turn) ?? NaN;
      if (!use.costUsd.has(turn)) unpriced[turn] = use.calls.at(turn);
    }
    return { here: { numbers: here }, there: { numbers: there }, unpriced: { numbers: unpriced } };
  }
  const repriced = (turns: TurnColumns) => kept(turns).entryOf(model, () => repricedColumns(turns));
  return (turns) => ({
    hereUsd: turns.sum((columns) => repriced(columns).here),
    thereUsd: turns.sum((columns) => repriced(columns).there),
    unpricedCalls: turns.total((columns) => repriced(columns).unpriced),
  });
}
