import type { Day } from '../../model/calendar';
import { modelOf, type SessionKey } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import type { Totals } from '../../model/totals';
import type { History } from '../history';
import { findingsOfSession, wholeSession } from './diagnose';
import { select } from './selection';
import { sessions, viewOf, type SessionView } from './sessions';
import { totalsOf } from './summary';
import type { FindingView } from './waste';

export interface CurrentSession {
  readonly session: SessionView;
  readonly pinned: boolean;
  /** Of the main thread's latest call. */
  readonly model: string | null;
  readonly contextTokens: number | null;
  readonly contextWindow: number | null;
  readonly topFinding: FindingView | null;
}

export interface Status {
  readonly day: Day;
  /** Over all agents. */
  readonly today: Totals;
  readonly current: CurrentSession | null;
  /** In all history. With none, there is nothing to show yet. */
  readonly sessions: number;
}

export interface StatusRequest {
  /** The window's workspace folders. */
  readonly folders: readonly string[];
  readonly pinned?: SessionKey;
}

async function currentSession(history: History, { folders, pinned }: StatusRequest): Promise<CurrentSession | null> {
  const isPinned = pinned !== undefined && history.rollups('usage').has(pinned);
  const key = isPinned
    ? pinned
    : sessions(history, { filter: { folders }, order: 'active', limit: 1 }).sessions[0]?.key;
  if (key === undefined) return null;
  const selected = wholeSession(history, key);
  const latest = (await history.session(key)).threads[0].calls.findLast(({ fact }) => fact.purpose === null);
  return {
    session: viewOf(history, selected),
    pinned: isPinned,
    model: latest ? modelOf(latest) : null,
    contextTokens: latest ? contextTokens(latest.fact) : null,
    contextWindow: latest?.window ?? null,
    topFinding: findingsOfSession(history, selected)[0] ?? null,
  };
}

/** What the status bar shows. The current session is the pinned one, else the most recently active in the workspace. */
export async function status(history: History, request: StatusRequest): Promise<Status> {
  return {
    day: history.calendar.dayOf(history.now()),
    today: totalsOf(select(history, { since: '1d', until: '1d' }).sessions),
    current: await currentSession(history, request),
    sessions: history.rollups('usage').size,
  };
}
