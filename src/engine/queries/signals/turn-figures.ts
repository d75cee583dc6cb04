import { ratesOf } from '../../../analysis/quality/assessment';
import { wilsonInterval, type TurnFigures } from '../../../analysis/quality/comparison';
import { cacheHitRate, noTokens } from '../../../model/tokens';
import type { TurnColumns } from '../../rollups';
import type { Rows } from '../rows';
import { editCountsIn } from './quality';

const ratio = (part: number | null, whole: number | null) => (part === null || !whole ? null : part / whole);

function medianCost(priced: Rows<TurnColumns>): number | null {
  const costs = new Float64Array(priced.count);
  let next = 0;
  priced.forEach(({ costUsd }, turn) => (costs[next++] = costUsd.numbers[turn]!));
  costs.sort();
  return costs.length === 0 ? null : (costs[(costs.length - 1) >> 1]! + costs[costs.length >> 1]!) / 2;
}

/** Of one turn or more. */
export function figuresOf(turns: Rows<TurnColumns>): TurnFigures {
  const priced = turns.where(({ costUsd }, turn) => costUsd.has(turn));
  const pricedEdits = priced.where(({ editing }, turn) => editing.isPresent.at(turn));
  const judged = turns.where(({ failures }, turn) => failures.has(turn));
  const costUsd = priced.sum(({ costUsd }) => costUsd);
  const rates = ratesOf(editCountsIn(turns));
  return {
    turns: turns.count,
    pricedTurns: priced.count,
    costUsd,
    unpricedCalls: turns.total(({ unpricedCalls }) => unpricedCalls),
    partialCalls: turns.total(({ partialCalls }) => partialCalls),
    medianCostUsd: medianCost(priced),
    meanCostUsd: ratio(costUsd, priced.count),
    callsPerTurn: turns.total(({ calls }) => calls) / turns.count,
    activeMsPerTurn: turns.total(({ activeMs }) => activeMs) / turns.count,
    toolCalls: turns.total(({ toolCalls }) => toolCalls),
    failureShare: ratio(
      judged.sum(({ failures }) => failures),
      judged.sum(({ toolCalls }) => toolCalls),
    ),
    cacheHitRate: cacheHitRate({
      ...noTokens(),
      input: turns.sum(({ use }) => use.input),
      cacheRead: turns.sum(({ use }) => use.cacheRead),
      cacheWrite: turns.sum(({ use }) => use.cacheWrite),
    }),
    ...rates,
    costPerOneShotUsd: ratio(
      pricedEdits.sum(({ costUsd }) => costUsd),
      editCountsIn(pricedEdits).oneShotTurns,
    ),
    oneShotInterval: rates.editTurns > 0 ? wilsonInterval(rates.oneShotTurns, rates.editTurns) : null,
  };
}
