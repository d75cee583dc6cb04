import type { Call, LogPosition, Session, Thread } from '../../model/session';
import { leadThread } from './work';

export interface Ending {
  readonly kind: 'natural' | 'error' | 'interrupted' | 'open' | 'unknown';
  /** An error that only a reply's wording tells of. */
  readonly byWording?: boolean;
  readonly at: LogPosition | null;
}

const BY_STOP = {
  end: 'natural',
  length: 'error',
  refusal: 'error',
  error: 'error',
  aborted: 'interrupted',
  tool: 'open',
} as const;

/** Unlike a call that compacts the conversation or gives it a title. */
export const isConversationCall = ({ fact }: Call): boolean => fact.purpose === null || fact.purpose === 'sum';

export const conversationCallsIn = ({ threads }: Session): number =>
  threads.reduce((sum, { calls }) => sum + calls.filter(isConversationCall).length, 0);

export const lastReply = ({ contextPieces }: Thread, turn: number) =>
  contextPieces.findLast(
    (contextPiece) => contextPiece.turn === turn && contextPiece.kind === 'assistant' && !contextPiece.inherited,
  );

/** How one of the main thread's turns ended. */
export function endingOf(session: Session, turn: number): Ending {
  const main = leadThread(session);
  const last = main.calls.findLastIndex((call) => call.turn === turn && isConversationCall(call));
  const call = main.calls[last]?.fact;
  const byStop = call?.stop ? BY_STOP[call.stop] : null;
  const closing = main.marks.filter((mark) => mark.turn === turn && mark.afterCalls > last).map(({ fact }) => fact);

  // Agents also write their end-of-turn event after an error or an interrupt.
  const trouble = closing.findLast(({ kind }) => kind === 'api-error' || kind === 'interrupt');
  if (trouble?.kind === 'api-error') return { kind: 'error', byWording: trouble.label === 'reply', at: trouble };
  if (trouble && byStop !== 'natural') return { kind: 'interrupted', at: trouble };
  if (byStop !== null && byStop !== 'open') return { kind: byStop, at: call! };
  const end = closing.find(({ kind }) => kind === 'turn-end');
  if (end) return { kind: 'natural', at: end };

  const at = call ?? main.turns[turn]?.prompt ?? null;
  // Some versions leave the stop reason out, and a log can be copied just before its end-of-turn event.
  const endsOnReply = byStop === null && call !== undefined && lastReply(main, turn)?.call === last;
  const mayHaveEnded = endsOnReply && !main.toolCalls.some((toolCall) => toolCall.call === last);
  return { kind: session.agent.capabilities.endings && !mayHaveEnded ? 'open' : 'unknown', at };
}

/** The turn that decides the outcome: the last, but for prompts that got no answer after a natural ending. */
export function decidingTurn(session: Session): number {
  const main = leadThread(session);
  const last = main.turns.length - 1;
  const answered = Math.max(
    main.calls.findLast(isConversationCall)?.turn ?? -1,
    main.toolCalls.at(-1)?.turn ?? -1,
    main.contextPieces.findLast(({ kind, inherited }) => kind === 'assistant' && !inherited)?.turn ?? -1,
  );
  if (answered < 0 || answered >= last || endingOf(session, last).kind === 'error') return last;
  return endingOf(session, answered).kind === 'natural' ? answered : last;
}
