import { MINUTE_MS } from '../model/calendar';
import { isSetAside } from '../model/finding';
import type { SessionKey } from '../model/session';
import { endOf } from '../rollups';
import type { History } from './history';
import { allFindingsIn, findingViews } from './findings';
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

/** For each session of a window, the latest loop that has just gone round. */
export function liveLoops(history: History, { folders, pinned, since }: LiveLoopsRequest) {
  const from = Math.max(since, history.now() - RECENT_MS);
  const isInWindow = windowTest(folders);
  return [...history.rollups.values()]
    .filter((session) => endOf(session) >= from && (session.key === pinned || isInWindow(session)))
    .flatMap((session) => {
      const loops = allFindingsIn(history, [session]).filter(({ kind, time }) => LOOPS.includes(kind) && time >= from);
      const [finding] = findingViews(history, loops).sort((a, b) => b.time - a.time);
      // A loop that is still small is worth a warning, as it may go on.
      return finding && !isSetAside(finding.folded) ? { session: viewOf(history, session), finding } : [];
    });
}
