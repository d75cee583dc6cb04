import { outlookOf, type Outlook } from '../analysis/limits/next-prompt';
import type { Day } from '../model/calendar';
import type { SessionKey } from '../model/session';
import type { Totals } from '../model/totals';
import type { History } from './history';
import { allFindingsIn, findingViews, type FindingView } from './findings';
import { limits, type Limits } from './limits/limits';
import { stillProposed } from './dismissals';
import { select } from './selection';
import { sessions, viewOf, type SessionView } from './sessions';
import { totalsIn } from './totals';

/** Its outlook is the main thread's. */
export interface CurrentSession extends Outlook {
  readonly session: SessionView;
  readonly pinned: boolean;
  readonly topFinding: FindingView | null;
}

export interface Status extends Limits {
  /** When this was true. */
  readonly time: number;
  readonly day: Day;
  /** Null for the machine's. */
  readonly timeZone: string | null;
  /** Over all agents. */
  readonly today: Totals;
  readonly current: CurrentSession | null;
  /** In all history. With none, there is nothing to show yet. */
  readonly sessions: number;
  /** What puts history at risk, such as a save that failed. */
  readonly storeWarnings: readonly string[];
}

export interface StatusRequest {
  /** The window's workspace folders. */
  readonly folders: readonly string[];
  readonly pinned?: SessionKey;
}

async function currentSession(history: History, { folders, pinned }: StatusRequest): Promise<CurrentSession | null> {
  const isPinned = pinned !== undefined && history.rollups.has(pinned);
  const key = isPinned
    ? pinned
    : sessions(history, { filter: { folders }, order: 'active', limit: 1 }).sessions[0]?.key;
  if (key === undefined) return null;
  const selected = history.rollups.get(key)!;
  return {
    session: viewOf(history, selected),
    pinned: isPinned,
    ...outlookOf((await history.session(key)).threads[0]),
    topFinding: findingViews(history, stillProposed(history, allFindingsIn(history, [selected])))[0] ?? null,
  };
}

/** What the status bar shows. The current session is the pinned one, else the most recently active in the workspace. */
export async function status(history: History, request: StatusRequest): Promise<Status> {
  const current = await currentSession(history, request);
  return {
    time: history.now(),
    day: history.calendar.dayOf(history.now()),
    timeZone: history.timeZone,
    today: totalsIn(select(history, { since: '1d', until: '1d', own: true })),
    current,
    ...(await limits(history, { session: current?.session.key ?? null })),
    sessions: history.rollups.size,
    storeWarnings: history.store.warnings(),
  };
}
