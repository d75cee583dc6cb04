import { leadThread } from '../analysis/quality/work';
import { belongsTo, turnPlacesOf } from '../analysis/turn-places';
import { groupBy } from '../model/collections';
import type { Passage } from '../model/passage';
import { placeOf, type LogPosition, type SessionKey } from '../model/session';
import type { History, TotalsHistory } from './history';

/** What stands at one place in a log. */
export interface Excerpt extends LogPosition {
  /** Null when the log, or that part of it, is gone. */
  readonly passages: readonly Passage[] | null;
  /** Whether there is a line with this text to open. */
  readonly hasRawLine: boolean;
}

/** The text at places such as a finding's evidence. Only logs that the engine has found are opened. */
export async function excerpts(history: History, request: { places: readonly LogPosition[] }) {
  const quotes = await history.quoteAll(request.places);
  async function excerptAt(place: LogPosition, index: number): Promise<Excerpt> {
    const passages = quotes[index] ?? null;
    return { ...placeOf(place), passages, hasRawLine: !!passages?.length && (await history.hasLines(place)) };
  }
  return { excerpts: await Promise.all(request.places.map(excerptAt)) };
}

/** One call as readable text: the prompt that it answers, if it is the first to, what it wrote, and its tools' results. */
export async function callText(history: History, request: { session: SessionKey; thread: string; call: number }) {
  const thread = (await history.session(request.session)).threads.find(({ id }) => id === request.thread);
  const places = new Map<string, LogPosition>();
  for (const { kind, call, seenBy, toolCalls, inherited, at } of thread?.contextPieces ?? []) {
    const prompts = kind === 'user' && seenBy === request.call && !inherited;
    const results = kind === 'tool_result' && toolCalls[0]?.call === request.call;
    if (prompts || results || call === request.call) places.set(`${at.position} ${at.source}`, at);
  }
  return excerpts(history, { places: [...places.values()] });
}

const TURN_KINDS = new Set<Passage['kind']>(['prompt', 'reply', 'tool-call']);

/** A turn's prompt, replies and tool calls: the main thread's, then each subagent's. */
export async function turnText(history: TotalsHistory, request: { session: SessionKey; turn: number }) {
  const session = await history.session(request.session);
  const places = turnPlacesOf(session).filter(({ turn }) => turn === request.turn);
  const quotes = await history.quoteAll(places);
  const byThread = groupBy(places.keys(), (i) => places[i]!.thread);
  const threads = Array.from(byThread, ([{ id, role, title }, indexes]) => ({
    thread: id,
    role,
    title,
    passages: indexes.flatMap(
      (i) => quotes[i]?.filter((passage) => TURN_KINDS.has(passage.kind) && belongsTo(passage, places[i]!)) ?? [],
    ),
  }));
  return {
    turns: leadThread(session).turns.length,
    threads: threads.filter(({ passages }) => passages.length > 0),
    isLogGone: quotes.includes(null),
  };
}

/** The line number of a place, from 1, for opening the raw log there. Null where the log has no lines, or is gone. */
export async function lineNumber(history: History, place: LogPosition): Promise<{ line: number | null }> {
  return { line: await history.lineNumber(place) };
}
