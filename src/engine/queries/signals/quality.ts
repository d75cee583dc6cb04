import type { Outcome } from '../../../analysis/quality/outcome';
import { editCountsOf, ratesOf, assess, type EditRates, type Assessment } from '../../../analysis/quality/assessment';
import type { SessionKey } from '../../../model/session';
import type { History } from '../../history';
import type { Selected } from '../selection';
import { turnsIn } from './turns';

export interface QualityTotals extends EditRates {
  /** How many sessions ended so. */
  readonly outcomes: Readonly<Record<Outcome, number>>;
}

/** "Recent" lapses by the clock, with no change to any log. */
export function assessmentOf(history: History, key: SessionKey): Assessment {
  const { quality, endedAt } = history.rollups('row').get(key)!;
  return assess(quality, history.now() - endedAt);
}

export function qualityTotalsOf(history: History, sessions: readonly Selected[]): QualityTotals {
  const outcomes = { completed: 0, abandoned: 0, errored: 0, unknown: 0 };
  const counts = { editTurns: 0, oneShotTurns: 0, verifiedTurns: 0 };
  for (const session of sessions) {
    const assessment = assessmentOf(history, session.key);
    const own = session.whole ? assessment : editCountsOf(turnsIn(history, session));
    outcomes[assessment.outcome]++;
    counts.editTurns += own.editTurns;
    counts.oneShotTurns += own.oneShotTurns;
    counts.verifiedTurns += own.verifiedTurns;
  }
  return { outcomes, ...ratesOf(counts) };
}
