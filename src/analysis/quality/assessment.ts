// What a session's stored quality comes to at a given time. Everyday queries load this, and none of the rules.
import type { OutcomeVerdict } from './outcome';
import { THRESHOLDS } from './thresholds';
import type { TurnRow } from './turn-row';

/** Counts, since rates of several sessions must never be averaged. */
export interface EditCounts {
  readonly editTurns: number;
  readonly oneShotTurns: number;
  readonly verifiedTurns: number;
}

export interface EditRates extends EditCounts {
  /** Null with no edit turn. */
  readonly oneShotRate: number | null;
  readonly verifiedShare: number | null;
}

/** What is stored for each session. */
export interface QualityRow extends OutcomeVerdict, EditCounts {
  /** Whether the verdict holds however recent the session is. */
  readonly isSettled: boolean;
  /** The points lost for all but the outcome. Null for a session that gets no grade. */
  readonly lost: number | null;
  /** Of its cost, what compacting a long context would have saved. Null if that can't be worked out. */
  readonly avoidableShare: number | null;
}

export type Grade = keyof typeof THRESHOLDS.health.grades;

export interface Assessment extends OutcomeVerdict, EditRates {
  /** For a recent session: what its outcome would be if it ended here. */
  readonly soFar: OutcomeVerdict | null;
  readonly score: number | null;
  readonly grade: Grade | null;
}

const RECENT: OutcomeVerdict = { outcome: 'unknown', confidence: 'low', reason: 'recent' };
const GRADES = Object.entries(THRESHOLDS.health.grades) as [Grade, number][];

export const editCountsOf = (turns: readonly TurnRow[]): EditCounts => ({
  editTurns: turns.filter(({ editing }) => editing).length,
  oneShotTurns: turns.filter(({ editing }) => editing?.oneShot).length,
  verifiedTurns: turns.filter(({ editing }) => editing?.verified).length,
});

export const ratesOf = ({ editTurns, oneShotTurns, verifiedTurns }: EditCounts): EditRates => ({
  editTurns,
  oneShotTurns,
  verifiedTurns,
  oneShotRate: editTurns > 0 ? oneShotTurns / editTurns : null,
  verifiedShare: editTurns > 0 ? verifiedTurns / editTurns : null,
});

/** A turn that is still open in a recent session costs nothing: the agent is at work. */
export function outcomePoints({ outcome, reason }: OutcomeVerdict, isRecent: boolean): number {
  const points = THRESHOLDS.health.outcome;
  if (outcome === 'errored') return points.errored;
  if (outcome === 'abandoned') return isRecent && reason === 'left-open' ? 0 : points.abandoned;
  return reason === 'gave-up' || reason === 'checks-failing' ? points.unfinished : 0;
}

/** `idleMs` is the time since the session's last record. */
export function assess(row: QualityRow, idleMs: number): Assessment {
  const verdict = { outcome: row.outcome, confidence: row.confidence, reason: row.reason };
  const isRecent = !row.isSettled && idleMs < THRESHOLDS.recentMs;
  const score = row.lost === null ? null : Math.max(0, 100 - row.lost - outcomePoints(verdict, isRecent));
  const grade = score === null ? null : GRADES.find(([, least]) => score >= least)![0];
  const { outcome, confidence, reason } = isRecent ? RECENT : verdict;
  return { outcome, confidence, reason, soFar: isRecent ? verdict : null, score, grade, ...ratesOf(row) };
}
