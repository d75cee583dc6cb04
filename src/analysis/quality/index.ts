import type { Session } from '../../model/session';
import type { Finding } from '../detectors';
import { conversationCallsIn } from './ending';
import { hasShutDown, verdictOf } from './outcome';
import { penaltiesOf } from './penalties';
import { editCountsOf, type QualityRow } from './assessment';
import { THRESHOLDS } from './thresholds';
import type { TurnRow } from './turn-row';
import { turnRowsOf } from './turns';
import { workOf } from './work';

export interface Quality {
  readonly row: QualityRow;
  readonly turns: readonly TurnRow[];
}

/** How a session went: its outcome, its edits and what it loses of its grade, and the same turn by turn. */
export function qualityOf(session: Session, findings: readonly Finding[], work = workOf(session)): Quality {
  const turns = turnRowsOf(session, work, findings);
  const { outcome, confidence, reason } = verdictOf(session, work);
  const { editTurns, oneShotTurns, verifiedTurns } = editCountsOf(turns);
  const isGraded = conversationCallsIn(session) >= THRESHOLDS.fewestCalls && session.agent.capabilities.toolErrors;
  return {
    row: {
      outcome,
      confidence,
      reason,
      editTurns,
      oneShotTurns,
      verifiedTurns,
      isSettled: reason === 'empty' || reason === 'single-exchange' || hasShutDown(session),
      lost: isGraded ? penaltiesOf(session, findings).reduce((sum, { points }) => sum + (points ?? 0), 0) : null,
    },
    turns,
  };
}
