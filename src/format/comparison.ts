// The model comparison's figures, for every view of it.
import type { ModelRow } from '../engine/queries/signals/compare';
import { formatOneShotRate, NO_EDITS } from './quality';
import { costCaveat, formatCost, formatCount, formatDuration, formatPercent, formatUsd, plural } from './units';

/** A figure that rests on fewer turns is greyed. */
export const FEWEST_TURNS = 5;

export const THIN_NOTE = `Grey figures rest on fewer than ${FEWEST_TURNS} turns.`;
export const NO_CONTEST = 'No model can be called better yet: that takes two with 20 edit turns each in one activity.';

export interface ModelFigure {
  readonly label: string;
  readonly value: (row: ModelRow) => number | null;
  readonly show: (row: ModelRow) => string;
  /** How many turns it rests on. */
  readonly count: (row: ModelRow) => number;
  /** Why it is unknown or a lower bound, if it is. */
  readonly caveat: (row: ModelRow) => string | null;
}

type FigureName = { [N in keyof ModelRow]: ModelRow[N] extends number | null ? N : never }[keyof ModelRow];

const figure = (
  name: FigureName,
  label: string,
  format: (value: number | null) => string,
  count: FigureName,
  whyUnknown = 'The calls have no known price.',
): ModelFigure => ({
  label,
  value: (row) => row[name],
  show: (row) => format(row[name]),
  count: (row) => row[count] ?? 0,
  caveat: (row) => (row[name] === null ? whyUnknown : null),
});

export const MODEL_FIGURES = {
  turns: figure('turns', 'Turns', formatCount, 'turns'),
  costUsd: { ...figure('costUsd', 'Cost', formatUsd, 'pricedTurns'), show: formatCost, caveat: costCaveat },
  medianCostUsd: figure('medianCostUsd', 'Median turn', formatUsd, 'pricedTurns'),
  meanCostUsd: figure('meanCostUsd', 'Mean turn', formatUsd, 'pricedTurns'),
  oneShotRate: { ...figure('oneShotRate', 'One-shot', formatPercent, 'editTurns', NO_EDITS), show: formatOneShotRate },
  costPerOneShotUsd: figure(
    'costPerOneShotUsd',
    'Per one-shot',
    formatUsd,
    'editTurns',
    'No priced turn was one-shot.',
  ),
  verifiedShare: figure('verifiedShare', 'Verified', formatPercent, 'editTurns', NO_EDITS),
  callsPerTurn: figure('callsPerTurn', 'Calls a turn', (calls) => calls!.toFixed(1), 'turns'),
  activeMsPerTurn: figure('activeMsPerTurn', 'Time a turn', formatDuration, 'turns'),
  failureShare: figure('failureShare', 'Failures', formatPercent, 'turns', 'No tool calls, or no errors logged.'),
  cacheHitRate: figure('cacheHitRate', 'Cache hits', formatPercent, 'turns', 'The logs do not show cache reads.'),
} satisfies Record<string, ModelFigure>;

export const formatBasis = (figure: ModelFigure, row: ModelRow): string => `From ${plural(figure.count(row), 'turn')}.`;

/** Null where there is nothing to put at the other model's prices. */
export function formatRepricing({ model, agentName, repriced }: ModelRow, other: string): string | null {
  if (repriced?.thereUsd == null || model === other) return null;
  const here = repriced.hereUsd === null ? 'The unpriced turns' : formatUsd(repriced.hereUsd);
  const where = (model ?? 'mixed models') + (agentName ? ` in ${agentName}` : '');
  return `${here} on ${where} would be ${formatUsd(repriced.thereUsd)} on ${other}, if it needed the same tokens.`;
}
