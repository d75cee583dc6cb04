import { assess, ratesOf, type Assessment, type EditCounts, type EditRates } from '../../analysis/quality/assessment';
import type { Outcome } from '../../analysis/quality/outcome';
import type { History } from '../history';
import type { TurnColumns } from '../../rollups';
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

export function qualityTotalsOf(history: History, sessions: readonly Selected[]): QualityTotals {
  const outcomes = { completed: 0, abandoned: 0, errored: 0, unknown: 0 };
  const turns = new Rows<TurnColumns>();
  for (const session of sessions) {
    outcomes[assessmentOf(history, session).outcome]++;
    turns.addAll(session.columns.turns.items, turnsIn(session));
  }
  return { outcomes, ...ratesOf(editCountsIn(turns)) };
}
