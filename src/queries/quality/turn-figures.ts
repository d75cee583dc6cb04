import { ratesOf } from '../../analysis/quality/assessment';
import { median, wilsonInterval, type TurnFigures } from '../../analysis/quality/comparison';
import { cacheHitRate, noTokens } from '../../model/tokens';
import type { TurnColumns } from '../../rollups';
import { costIn, type Rows } from '../rows';
import { editCountsIn } from './quality';

const ratio = (part: number | null, whole: number | null) => (part === null || !whole ? null : part / whole);

export function turnFiguresOf(turns: Rows<TurnColumns>): TurnFigures {
  // The one priced subagent of a model with no price would make that model look the cheapest.
  const priced = turns.having(({ use }) => use.costUsd);
  const pricedEdits = priced.having(({ editing }) => editing.retries);
  const judged = turns.having(({ failures }) => failures);
  const { costUsd, ...pricedGaps } = costIn(priced);
  const rates = ratesOf(editCountsIn(turns));
  return {
    turns: turns.count,
    pricedTurns: priced.count,
    pricedGaps,
    medianCostUsd: median(priced.values(({ costUsd }) => costUsd)),
    meanCostUsd: ratio(costUsd, priced.count),
    callsPerTurn: ratio(
      turns.total(({ calls }) => calls),
      turns.count,
    ),
    activeMsPerTurn: ratio(
      turns.total(({ activeMs }) => activeMs),
      turns.count,
    ),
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
