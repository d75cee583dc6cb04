import { assess, ratesOf, type Assessment, type EditCounts, type EditRates } from '../../analysis/quality/assessment';
import type { Outcome } from '../../analysis/quality/outcome';
import { THRESHOLDS } from '../../analysis/quality/thresholds';
import type { History } from '../history';
import type { RollupColumns, TurnColumns } from '../../rollups';
import { Rows } from '../rows';
import type { Selected } from '../selection';
import { turnsIn } from './turns';

export interface QualityTotals extends EditRates {
  /** How many sessions ended so. */
  readonly outcomes: Readonly<Record<Outcome, number>>;
}

/** "Recent" lapses by the clock, with no change to any log. */
export const assessmentOf = (history: History, { columns, at }: Selected): Assessment =>
  assess(columns.quality.at(at), history.now() - columns.row.endedAt.at(at));

export const editCountsIn = (turns: Rows<TurnColumns>): EditCounts => ({
  editTurns: turns.total(({ editing }) => editing.isPresent),
  oneShotTurns: turns.total(({ editing }) => editing.oneShot),
  verifiedTurns: turns.total(({ editing }) => editing.verified),
});

/** Only a recent session's differs from what is stored. */
export function outcomeOf(history: History, session: Selected, now = history.now()): Outcome {
  const { columns, at } = session;
  const isOld = now - columns.row.endedAt.at(at) >= THRESHOLDS.recentMs;
  return isOld ? columns.quality.outcome.at(at) : assessmentOf(history, session).outcome;
}

export function qualityTotalsOf(history: History, sessions: readonly Selected[]): QualityTotals {
  const outcomes = { completed: 0, abandoned: 0, errored: 0, unknown: 0 };
  const whole = new Rows<RollupColumns['quality']>();
  const turnsOfCut = new Rows<TurnColumns>();
  const now = history.now();
  for (const session of sessions) {
    outcomes[outcomeOf(history, session, now)]++;
    if (session.whole) whole.add(session.columns.quality, session.at);
    else turnsOfCut.addAll(session.columns.turns.items, turnsIn(session));
  }
  const counts = { ...editCountsIn(turnsOfCut) };
  for (const name of Object.keys(counts) as (keyof EditCounts)[])
    counts[name] += whole.total((quality) => quality[name]);
  return { outcomes, ...ratesOf(counts) };
}
