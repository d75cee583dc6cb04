import type { Session } from '../../model/session';
import type { Finding } from '../detectors';
import { conversationCallsIn } from './ending';
import { hasShutDown, verdictOf } from './outcome';
import { penaltiesOf } from './penalties';
import { editCountsOf, type QualityRow } from './assessment';
import { THRESHOLDS } from './thresholds';
import { turnRowsOf } from './turns';
import { workOf } from './work';

/** How a session went: its outcome, its edits and what it loses of its grade, and the same turn by turn. */
export function qualityOf(session: Session, findings: readonly Finding[], work = workOf(session)) {
  const turns = turnRowsOf(session, work, findings);
  const verdict = verdictOf(session, work);
  const isGraded = conversationCallsIn(session) >= THRESHOLDS.fewestCalls && session.agent.capabilities.toolErrors;
  const row: QualityRow = {
    ...verdict,
    ...editCountsOf(turns),
    isSettled: verdict.reason === 'empty' || verdict.reason === 'single-exchange' || hasShutDown(session),
    lost: isGraded ? penaltiesOf(session, findings).reduce((sum, { points }) => sum + (points ?? 0), 0) : null,
  };
  return { row, turns };
}
