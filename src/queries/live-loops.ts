import { MINUTE_MS } from '../model/calendar';
import { isSetAside } from '../model/finding';
import type { SessionKey } from '../model/session';
import { endOf } from '../rollups';
import type { History } from './history';
import { allFindingsIn, findingViews, type FindingView } from './findings';
import type { Selected } from './selection';
import { viewOf } from './sessions';
import { windowTest } from './window';

const LOOPS = ['retry-loop', 'poll-loop'];

/** A loop that has not gone round for so long is over, as after a laptop's sleep or a copied log. */
const RECENT_MS = 5 * MINUTE_MS;

export type LiveLoop = ReturnType<typeof liveLoops>[number];

export interface LiveLoopsRequest {
  readonly folders: readonly string[];
  readonly pinned?: SessionKey;
  /** When the window began to watch. What ended before is history. */
  readonly since: number;
}

/** A session's latest loop, if it has just gone round, and not before `since`. */
export function liveLoopIn(history: History, session: Selected, since = -Infinity): FindingView | undefined {
  const from = Math.max(since, history.now() - RECENT_MS);
  if (endOf(session) < from) return undefined;
  const loops = allFindingsIn(history, [session]).filter(({ kind, time }) => LOOPS.includes(kind) && time >= from);
  const [finding] = findingViews(history, loops).sort((a, b) => b.time - a.time);
  // A loop that is still small is worth a warning, as it may go on.
  return finding && !isSetAside(finding.folded) ? finding : undefined;
}

/** For each session of a window, the latest loop that has just gone round. */
export function liveLoops(history: History, { folders, pinned, since }: LiveLoopsRequest) {
  const from = Math.max(since, history.now() - RECENT_MS);
  const isInWindow = windowTest(folders);
  return [...history.rollups.values()]
    .filter((session) => endOf(session) >= from && (session.key === pinned || isInWindow(session)))
    .flatMap((session) => {
      const finding = liveLoopIn(history, session, since);
      return finding ? { session: viewOf(history, session), finding } : [];
    });
}
