import type { Session } from '../../model/session';
import type { Finding } from '../detectors';
import { lacksMainThread } from '../missing';
import { conversationCallsIn } from './ending';
import { hasShutDown, verdictOf } from './outcome';
import { penaltiesOf } from './penalties';
import { editCountsOf, type QualityRow } from './assessment';
import { THRESHOLDS } from './thresholds';
import { turnRowsOf } from './turns';
import type { Work } from './work';

/** How a session went: its outcome, its edits and what it loses of its grade, and the same turn by turn. */
export function qualityOf(
  session: Session,
  findings: readonly Finding[],
  work: readonly Work[],
  avoidableShare: number | null,
) {
  const turns = turnRowsOf(session, work, findings);
  const verdict = verdictOf(session, work);
  // Without what its long context cost, the most wasteful session could get an A.
  const isGraded =
    conversationCallsIn(session) >= THRESHOLDS.fewestCalls &&
    !lacksMainThread(session) &&
    session.agent.capabilities.toolErrors &&
    avoidableShare !== null;
  const penalties = isGraded ? penaltiesOf(session, findings, avoidableShare) : null;
  const row: QualityRow = {
    ...verdict,
    ...editCountsOf(turns),
    isSettled: verdict.reason === 'empty' || verdict.reason === 'single-exchange' || hasShutDown(session),
    lost: penalties && penalties.reduce((sum, { points }) => sum + (points ?? 0), 0),
    avoidableShare,
  };
  return { row, turns };
}
