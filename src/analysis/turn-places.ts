import { entryOf } from '../model/collections';
import { leadThread, leadTurnsOf } from './quality/work';
import type { Passage } from '../model/passage';
import type { LogPosition, Session, Thread } from '../model/session';

/** A place in a log that may hold some of a turn's text. */
export interface TurnPlace extends LogPosition {
  readonly position: number;
  readonly time: number;
  /** Its index in the main thread, also for a subagent's text. */
  readonly turn: number;
  readonly thread: Thread;
  /** Whether no earlier place has this position. */
  readonly isFirst: boolean;
}

/** Whether a passage at a place's position is that place's. One that no place has is a repeat, or was forgotten. */
export const belongsTo = ({ time }: Pick<Passage, 'time'>, place: TurnPlace): boolean =>
  time === undefined ? place.isFirst : time === place.time;

/** Only these pieces can be a prompt, a reply or a tool call. */
const SAID = new Set(['user', 'assistant', 'tool_call', 'instructions']);

/** Where a fork's log repeats the conversation that it went on from. */
export const copiedPlacesOf = (session: Session): LogPosition[] =>
  leadThread(session).contextPieces.flatMap(({ kind, inherited, at }) => (inherited && SAID.has(kind) ? at : []));

/** Each position once for each time, a thread at a time, in order of time. */
export function turnPlacesOf(session: Session): TurnPlace[] {
  const lead = leadThread(session);
  const timesAt = new Map<string, Set<number>>();
  return session.threads.flatMap((thread) => {
    const leadTurns = leadTurnsOf(thread, lead);
    const pieces = thread.contextPieces.filter(({ kind, inherited }) => SAID.has(kind) && !inherited);
    // Some agents log a reply with its call, and a tool call inside a script is no piece of its own.
    const logged = [...pieces.map(({ at, turn }) => ({ fact: at, turn })), ...thread.calls, ...thread.toolCalls];
    const places: TurnPlace[] = [];
    for (const { fact, turn } of logged) {
      const { source, position, time } = fact;
      const times = entryOf(timesAt, `${position} ${source}`, () => new Set());
      if (position === null || times.has(time)) continue;
      places.push({ source, position, time, turn: leadTurns[turn] ?? 0, thread, isFirst: times.size === 0 });
      times.add(time);
    }
    return places.sort((a, b) => a.time - b.time || a.position - b.position);
  });
}
