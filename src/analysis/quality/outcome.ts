import { isFailure, type Session, type ToolCall } from '../../model/session';
import { decidingTurn, endingOf, lastReply, conversationCallsIn } from './ending';
import { THRESHOLDS } from './thresholds';
import { afterLastEdit, endsFailing, isEdit, leadThread, type Work } from './work';

/** Each reason belongs to one outcome. */
export const REASONS = {
  empty: { outcome: 'unknown', sentence: 'Nothing was asked' },
  'single-exchange': { outcome: 'completed', sentence: 'One question and its answer' },
  recent: { outcome: 'unknown', sentence: 'It may still be going on' },
  'not-analysed': { outcome: 'unknown', sentence: 'It could not be analysed' },
  'api-error': { outcome: 'errored', sentence: 'It ended on an API error or a limit' },
  'failure-streak': { outcome: 'errored', sentence: 'Its last three tool calls failed' },
  'too-short': { outcome: 'unknown', sentence: 'Too short to tell' },
  committing: { outcome: 'unknown', sentence: 'The log stops during a commit' },
  interrupted: { outcome: 'abandoned', sentence: 'The last turn was interrupted' },
  'left-open': { outcome: 'abandoned', sentence: 'The last turn never finished' },
  blocked: { outcome: 'errored', sentence: 'The agent gave up after a failure' },
  'gave-up': { outcome: 'completed', sentence: 'The agent said that it could not do it' },
  'checks-failing': { outcome: 'completed', sentence: 'The last check failed' },
  'unknown-ending': { outcome: 'completed', sentence: 'The log does not say how it ended' },
  verified: { outcome: 'completed', sentence: 'A check or commit passed after the last edit' },
  replied: { outcome: 'completed', sentence: 'It ended with a reply' },
} as const;

export type Reason = keyof typeof REASONS;
export type Outcome = (typeof REASONS)[Reason]['outcome'];
export type Confidence = 'high' | 'medium' | 'low';

export interface OutcomeVerdict {
  readonly outcome: Outcome;
  readonly confidence: Confidence;
  readonly reason: Reason;
}

const verdict = (reason: Reason, confidence: Confidence): OutcomeVerdict => ({
  outcome: REASONS[reason].outcome,
  confidence,
  reason,
});

/** Whether any tool call of the last reply, which can make several at once, is a commit that has not finished. */
function isCommitting(toolCalls: readonly ToolCall[]): boolean {
  const last = toolCalls.at(-1)?.call;
  return toolCalls.some(({ fact, call, result }) => fact.commits && call === last && (!result || result.running));
}

/** What the log says as it stands. Whether it is too early to tell depends on the clock, and is left to `assess`. */
export function verdictOf(session: Session, work: readonly Work[]): OutcomeVerdict {
  const main = leadThread(session);
  const calls = conversationCallsIn(session);
  if (calls === 0 && main.turns.every(({ prompt }) => prompt === null) && main.toolCalls.length === 0)
    return verdict('empty', 'low');
  const turn = decidingTurn(session);
  const ending = endingOf(session, turn);
  const { attempts } = work[turn]!;
  const toolCalls = main.toolCalls.filter((toolCall) => toolCall.turn === turn);
  const isShort = calls < THRESHOLDS.fewestCalls;
  const isVerified = afterLastEdit(attempts).at(-1)?.passed === true;
  const givesUp = !isVerified && lastReply(main, turn)?.givesUp === true;

  if (turn === 0 && calls > 0 && isShort && ending.kind === 'natural' && !givesUp && !toolCalls.some(isFailure)) {
    return verdict('single-exchange', 'medium');
  }
  if (ending.kind === 'error') return verdict('api-error', ending.byWording ? 'medium' : 'high');
  const closing = toolCalls.slice(-THRESHOLDS.closingFailures);
  if (closing.length === THRESHOLDS.closingFailures && closing.every(isFailure)) {
    return verdict('failure-streak', givesUp ? 'high' : 'medium');
  }
  if (ending.kind === 'open' && isShort) return verdict('too-short', 'low');
  // Work that got as far as its commit was not abandoned, and tools that archive logs copy them at just this point.
  if (ending.kind === 'open' && isCommitting(toolCalls)) return verdict('committing', 'low');
  if (ending.kind === 'open' || ending.kind === 'interrupted') {
    const confidence = calls >= THRESHOLDS.callsForHighConfidence ? 'high' : 'medium';
    return verdict(ending.kind === 'open' ? 'left-open' : 'interrupted', confidence);
  }
  if (givesUp) return closing.slice(-1).some(isFailure) ? verdict('blocked', 'medium') : verdict('gave-up', 'low');
  if (attempts.some(isEdit) && endsFailing(attempts)) return verdict('checks-failing', 'low');
  if (ending.kind === 'unknown') return verdict('unknown-ending', 'low');
  return isVerified ? verdict('verified', 'high') : verdict('replied', 'medium');
}

/** Whether the agent logged its own exit, and nothing was asked of it since. */
export function hasShutDown({ threads: [main] }: Session): boolean {
  const shutdown = main.marks.findLast(({ fact }) => fact.kind === 'shutdown');
  return shutdown?.afterCalls === main.calls.length && shutdown.turn >= main.turns.length - 1;
}
