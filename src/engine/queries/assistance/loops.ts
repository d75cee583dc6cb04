import { MINUTE_MS } from '../../../model/calendar';
import type { SessionKey } from '../../../model/session';
import type { History } from '../../history';
import { findingsOfSession, wholeSession } from '../diagnose';
import { viewOf, type SessionView } from '../sessions';
import type { FindingView } from '../waste';

const LOOPS = ['retry-loop', 'poll-loop'];

/** A loop that has not gone round for so long is over, as after a laptop's sleep or a copied log. */
const RECENT_MS = 5 * MINUTE_MS;

export interface LiveLoop {
  readonly session: SessionView;
  readonly finding: FindingView;
}

export interface LiveLoopsRequest {
  readonly folders: readonly string[];
  readonly pinned?: SessionKey;
  /** When the window began to watch. What ended before is history. */
  readonly since: number;
}

/** For each session of a window, the latest loop that has just gone round. */
export function liveLoops(history: History, { folders, pinned, since }: LiveLoopsRequest): LiveLoop[] {
  const from = Math.max(since, history.now() - RECENT_MS);
  const isInWindow = history.workspaceTest(folders);
  return [...history.rollups('row')].flatMap(([key, { endedAt }]) => {
    if (endedAt < from) return [];
    const selected = wholeSession(history, key);
    if (key !== pinned && !isInWindow(selected.usage.project)) return [];
    const [finding] = findingsOfSession(history, selected)
      .filter(({ kind, time }) => LOOPS.includes(kind) && time >= from)
      .sort((a, b) => b.time - a.time);
    return finding ? { session: viewOf(history, selected), finding } : [];
  });
}
