import type { Outlook } from '../analysis/limits/next-prompt';
import type { Day } from '../model/calendar';
import type { SessionKey } from '../model/session';
import type { Totals } from '../model/totals';
import type { History, TotalsHistory } from './history';
import { allFindingsIn, findingViews, type FindingView } from './findings';
import { limits, type Limits } from './limits/limits';
import { liveLoopIn } from './live-loops';
import { select } from './selection';
import { briefOf, type SessionBrief } from './sessions';
import { totalsIn } from './totals';
import { latestSession } from './window';

/** Its outlook is the main thread's. */
export interface CurrentSession extends Outlook {
  readonly session: SessionBrief;
  readonly pinned: boolean;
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

function currentSession(history: TotalsHistory, { folders, pinned }: StatusRequest): CurrentSession | null {
  const pinnedSession = pinned === undefined ? undefined : history.rollups.get(pinned);
  const key = pinnedSession?.key ?? latestSession(history, { folders });
  const session = key && history.rollups.get(key);
  if (!session) return null;
  return {
    session: briefOf(history, session),
    pinned: pinnedSession !== undefined,
    ...session.columns.outlook.at(session.at),
  };
}

/** What the status bar shows. The current session is the pinned one, else the latest in the window's folders. */
export async function status(history: TotalsHistory, request: StatusRequest): Promise<Status> {
  const current = currentSession(history, request);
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

/**
 * The loop that a session is in, which can still be stopped, or else its most expensive finding that is shown. It needs
 * details, so the status bar asks for it apart from its figures.
 */
export function topFinding(history: History, { session }: { session: SessionKey }): FindingView | null {
  const [selected] = select(history, {}, session).sessions;
  if (!selected) return null;
  return (
    liveLoopIn(history, selected) ??
    findingViews(history, allFindingsIn(history, [selected])).find(({ shown }) => shown) ??
    null
  );
}
