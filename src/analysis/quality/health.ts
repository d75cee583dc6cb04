import type { Session } from '../../model/session';
import type { Finding } from '../detectors';
import { decidingTurn, endingOf } from './ending';
import { REASONS } from './outcome';
import { penaltiesOf, penalty, type Penalty } from './penalties';
import { outcomePoints, type Assessment } from './assessment';

/** What a grade is made of. Both lists are empty for a session with no grade. */
export interface Health {
  /** Largest first. They add up to what the session lost, though a score stops at 0. */
  readonly penalties: readonly Penalty[];
  /** The rows that this log can't tell, which cost nothing. */
  readonly untold: readonly Penalty[];
}

function outcomePenalty(session: Session, assessment: Assessment): Penalty {
  const verdict = assessment.soFar ?? assessment;
  const points = outcomePoints(verdict, assessment.soFar !== null);
  if (points === 0 && !session.agent.capabilities.endings) return penalty('outcome', null, 'Endings are not logged');
  const { at } = endingOf(session, decidingTurn(session));
  return penalty('outcome', points, REASONS[verdict.reason].sentence, 'The end', at ? [at] : []);
}

export function healthOf(session: Session, findings: readonly Finding[], assessment: Assessment): Health {
  const rows =
    assessment.grade === null ? [] : [outcomePenalty(session, assessment), ...penaltiesOf(session, findings)];
  return {
    penalties: rows.filter(({ points }) => points).sort((a, b) => b.points! - a.points!),
    untold: rows.filter(({ points }) => points === null),
  };
}
