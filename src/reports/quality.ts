import type { Activity } from '../analysis/quality/activity';
import type { Contest, TurnFigures } from '../analysis/quality/comparison';
import type { Health, Penalty } from '../analysis/quality/penalties';
import type { Editing } from '../analysis/quality/one-shot';
import { REASONS, type Outcome } from '../analysis/quality/outcome';
import type { EditRates, Assessment } from '../analysis/quality/assessment';
import { listOf, capitalised } from '../format/text';
import { formatCount, formatPercent, plural, UNKNOWN } from '../format/units';

export const OUTCOMES = ['completed', 'abandoned', 'errored', 'unknown'] as const satisfies Outcome[];

export const OUTCOME_NOTE = '"Completed" means that the agent finished, not that the work is right.';
export const NO_GRADE =
  'A grade needs the main conversation, three calls, a log that shows tool errors and, above 200K of context, a way to tell what compacting would have saved.';
export const NO_EDITS = 'No turn edited a file, or the log does not show tool errors.';
export const COMPARISON_NOTE = 'People give harder work to stronger models, so these figures are no fair trial.';

export const formatOutcome = (outcome: Outcome): string => capitalised(outcome);

export const formatActivity = (activity: Activity | null): string => (activity ? capitalised(activity) : UNKNOWN);

/** A session that is still going on has no outcome yet, which is more useful to say than that it is unknown. */
export const formatSessionOutcome = ({ outcome, soFar }: Assessment): string =>
  soFar ? 'In progress' : formatOutcome(outcome);

/** `It ended with a reply (medium confidence).` */
export function outcomeReason({ reason, confidence, soFar }: Assessment): string {
  if (!soFar) return `${REASONS[reason].sentence} (${confidence} confidence).`;
  const isAtWork = soFar.reason === 'left-open' || soFar.outcome === 'unknown';
  return isAtWork
    ? 'The last turn is still open.'
    : `${REASONS[soFar.reason].sentence}. If it ended now, it would count as ${soFar.outcome}.`;
}

/** `B (83)` */
export const formatGrade = ({ grade, score }: Assessment): string => (grade === null ? UNKNOWN : `${grade} (${score})`);

export const formatEditCounts = ({ oneShotTurns, editTurns }: EditRates): string =>
  `${formatCount(oneShotTurns)} of ${formatCount(editTurns)}`;

/** `75% (3 of 4)` */
export const formatOneShotRate = (rates: EditRates): string =>
  rates.oneShotRate === null ? UNKNOWN : `${formatPercent(rates.oneShotRate)} (${formatEditCounts(rates)})`;

/** `75% (3 of 4), 50% verified` */
export const formatOneShot = (rates: EditRates): string =>
  rates.oneShotRate === null ? UNKNOWN : `${formatOneShotRate(rates)}, ${formatPercent(rates.verifiedShare)} verified`;

/** How one turn's edits went. Empty for a turn with none. */
export function formatEditing(editing: Editing | null): string {
  if (!editing) return '';
  const { oneShot, retries, verified } = editing;
  const how = oneShot ? 'One-shot' : retries > 0 ? plural(retries, 'retry', 'retries') : 'Check failing';
  return verified ? `${how}, verified` : how;
}

/** `1 retry loop (−8)` */
export const formatPenalty = ({ detail, points }: Penalty): string => `${detail} (−${points})`;

export const formatUntold = ({ untold }: Health): string | null =>
  untold.length === 0
    ? null
    : `Not graded: ${listOf(untold.map(({ detail }) => detail[0]!.toLowerCase() + detail.slice(1)))}.`;

type ModelFigures = TurnFigures & { readonly model: string | null; readonly activity: Activity | null };

export const formatModel = ({ model }: Pick<ModelFigures, 'model'>): string => model ?? '(mixed)';

export function formatContest({ first, second, isClear }: Contest<ModelFigures>): string {
  const side = (row: ModelFigures) => {
    const [low, high] = row.oneShotInterval!;
    return `${formatModel(row)} ${formatEditCounts(row)} (${Math.round(low * 100)}–${formatPercent(high)})`;
  };
  const verdict = isClear ? `${formatModel(first)} needs fewer retries` : 'no clear difference';
  return `${formatActivity(first.activity)}: ${verdict}. One-shot turns: ${side(first)}, ${side(second)}.`;
}
