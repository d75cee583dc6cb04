// Which sessions a window follows. That goes by the folder in which each ran, since worktrees and clones share a project.
import { compareText } from '../model/collections';
import { memoized } from '../model/memo';
import { isWithin } from '../model/paths';
import type { SessionKey } from '../model/session';
import { checkoutOf, realPathOf, repositoryOf, spellingsOf } from '../readers/repository';
import { endOf } from '../rollups';
import type { TotalsHistory } from './history';
import { select, type Filter, type SelectedTotals } from './selection';

function belongsTo(cwd: string, folder: string): boolean {
  // An agent that was started above the window's folder works on it too, as long as both are in one checkout.
  if (!isWithin(cwd, folder)) return isWithin(folder, cwd) && isWithin(cwd, checkoutOf(folder) ?? folder);
  // A worktree that lies inside its repository has windows of its own.
  const isOtherWorktree = checkoutOf(cwd) !== checkoutOf(folder) && repositoryOf(cwd) === repositoryOf(folder);
  return !isOtherWorktree;
}

/** Tells whether a session ran in one of these folders, by whatever link either was reached. */
export function windowTest(folders: readonly string[]): (session: SelectedTotals) => boolean {
  const paths = folders.flatMap(spellingsOf);
  const isInWindow = memoized((cwd: string) => {
    const real = realPathOf(cwd);
    return paths.some((folder) => belongsTo(real, folder));
  });
  return ({ columns, at }) => {
    const cwd = columns.row.cwd.at(at);
    return cwd !== null && isInWindow(cwd);
  };
}

/** The most recently active session that ran in these folders. */
export function latestSession(
  history: TotalsHistory,
  { folders, filter }: { folders: readonly string[]; filter?: Filter },
): SessionKey | null {
  const isInWindow = windowTest(folders);
  const isLater = (a: SelectedTotals, b: SelectedTotals) => (endOf(a) - endOf(b) || compareText(b.key, a.key)) > 0;
  let latest: SelectedTotals | undefined;
  // The test looks at the disk, so only a session that could win takes it.
  for (const session of select(history, filter).sessions)
    if ((!latest || isLater(session, latest)) && isInWindow(session)) latest = session;
  return latest?.key ?? null;
}
