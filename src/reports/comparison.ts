// The model comparison's figures, for every view of it.
import type { Repriced } from '../analysis/quality/repricing';
import type { ModelRow } from '../queries/quality/compare';
import { noCost, type Cost } from '../model/cost';
import { NO_CACHE_READS, NO_PRICE } from './metrics';
import { formatOneShotRate, NO_EDITS } from './quality';
import {
  costCaveat,
  formatCost,
  formatCount,
  formatDuration,
  formatPercent,
  formatUsd,
  gapsCaveat,
  marked,
  plural,
  UNKNOWN,
} from '../format/units';

/** A figure that rests on fewer turns is greyed. */
export const FEWEST_TURNS = 5;

export const THIN_NOTE = `Grey figures rest on fewer than ${FEWEST_TURNS} turns.`;
export const NO_CONTEST = 'No model can be called better yet: that takes two with 20 edit turns each in one activity.';

const NO_TURNS = 'No selected turn belongs to this model. Its calls were made in other turns, or outside any.';

export interface ModelFigure {
  readonly label: string;
  readonly value: (row: ModelRow) => number | null;
  readonly show: (row: ModelRow) => string;
  /** How many turns it rests on, unless it is a sum of calls. */
  readonly count?: (row: ModelRow) => number;
  /** Why it is unknown or a lower bound, if it is. */
  readonly caveat: (row: ModelRow) => string | null;
}

type FigureName = { [N in keyof ModelRow]-?: ModelRow[N] extends number | null ? N : never }[keyof ModelRow];

const figure = (
  name: FigureName,
  label: string,
  format: (value: number | null) => string,
  count: FigureName,
  whyUnknown = NO_PRICE,
): ModelFigure => ({
  label,
  value: (row) => row[name],
  show: (row) => format(row[name]),
  count: (row) => row[count] ?? 0,
  caveat: (row) => (row[name] !== null ? null : row.turns === 0 ? NO_TURNS : whyUnknown),
});

/** Dollars a turn lack what the turns behind them lack. */
const perTurn = (base: ModelFigure): ModelFigure => ({
  ...base,
  show: (row) => marked(row.pricedGaps, base.show(row)),
  caveat: (row) => base.caveat(row) ?? gapsCaveat(row.pricedGaps),
});

const MIXED_COST = 'The calls of these turns count in the cost of the models that made them.';

const MODEL_COST: ModelFigure = {
  label: 'Cost',
  value: ({ modelCost }) => modelCost?.costUsd ?? null,
  show: ({ modelCost }) => (modelCost ? formatCost(modelCost) : UNKNOWN),
  caveat: ({ modelCost }) => (modelCost ? costCaveat(modelCost) : MIXED_COST),
};

export const ACTIVITY_FIGURES = {
  turns: figure('turns', 'Turns', formatCount, 'turns'),
  costUsd: { ...figure('costUsd', 'Cost of turns', formatUsd, 'pricedTurns'), show: formatCost, caveat: costCaveat },
  medianCostUsd: perTurn(figure('medianCostUsd', 'Median turn', formatUsd, 'pricedTurns')),
  meanCostUsd: perTurn(figure('meanCostUsd', 'Mean turn', formatUsd, 'pricedTurns')),
  oneShotRate: { ...figure('oneShotRate', 'One-shot', formatPercent, 'editTurns', NO_EDITS), show: formatOneShotRate },
  costPerOneShotUsd: perTurn(
    figure('costPerOneShotUsd', 'Per one-shot', formatUsd, 'editTurns', 'No priced turn was one-shot.'),
  ),
  verifiedShare: figure('verifiedShare', 'Verified', formatPercent, 'editTurns', NO_EDITS),
  callsPerTurn: figure('callsPerTurn', 'Calls a turn', (calls) => calls?.toFixed(1) ?? UNKNOWN, 'turns'),
  activeMsPerTurn: figure('activeMsPerTurn', 'Time a turn', formatDuration, 'turns'),
  failureShare: figure('failureShare', 'Failures', formatPercent, 'turns', 'No tool calls, or no errors logged.'),
  cacheHitRate: figure('cacheHitRate', 'Cache hits', formatPercent, 'turns', NO_CACHE_READS),
} satisfies Record<string, ModelFigure>;

/** "Cost" is that of the model's own calls, as in every other view. */
export const MODEL_FIGURES = { ...ACTIVITY_FIGURES, costUsd: MODEL_COST };

export const isThin = ({ value, count }: ModelFigure, row: ModelRow): boolean =>
  count !== undefined && value(row) !== null && count(row) < FEWEST_TURNS;

export const formatBasis = ({ count }: ModelFigure, row: ModelRow): string | undefined =>
  count && `From ${plural(count(row), 'turn')}.`;

export const costHere = ({ hereUsd, unpricedCalls }: Repriced): Cost => ({
  ...noCost(),
  costUsd: hereUsd,
  unpricedCalls,
});

/** Null where there is nothing to put at the other model's prices. */
export function formatRepricing({ model, agentName, repriced }: ModelRow, other: string): string | null {
  if (repriced?.thereUsd == null || model === other) return null;
  const here = repriced.hereUsd === null ? 'The unpriced turns' : formatCost(costHere(repriced));
  const where = (model ?? 'mixed models') + (agentName ? ` in ${agentName}` : '');
  return `${here} on ${where} would be ${formatUsd(repriced.thereUsd)} on ${other}, if it needed the same tokens.`;
}
