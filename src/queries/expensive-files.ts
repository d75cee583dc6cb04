import { isCatchAll } from '../analysis/attribution/receipt';
import { descending, distinct } from '../model/collections';
import { derivedCost, type Cost } from '../model/cost';
import { isWithin, relativeTo, resolvePath } from '../model/paths';
import { spellingsOf } from '../readers/repository';
import type { History } from './history';
import { attribution } from './attribution/receipts';
import { select } from './selection';
import { RECENT } from './price-tags';

const LEAST_USD = 0.25;
/** A mark on every file would single out none. */
const MOST_FILES = 20;

/** The files of these folders that have cost most lately, most expensive first, as `resolvePath` spells them. */
export async function expensiveFiles(history: History, { folders }: { folders: readonly string[] }) {
  const files = new Map<string, Cost>();
  const spellings = folders.flatMap((opened) => spellingsOf(opened).map((folder) => ({ opened, folder })));
  for (const { opened, folder } of spellings) {
    const { sessions } = select(history, { since: RECENT, folders: [folder] });
    for (const project of distinct(sessions.map(({ origin }) => origin.project!))) {
      // A worktree has its repository's files under a root of its own.
      const clones = history.projects.get(project)!.folders;
      const root = clones.find((clone) => isWithin(clone, folder) || isWithin(folder, clone)) ?? folder;
      const { rows, total } = await attribution(history, { filter: { since: RECENT, project }, by: 'file' });
      for (const { source, costUsd } of rows) {
        const path = resolvePath(source, root);
        if (!isCatchAll(source) && costUsd !== null && costUsd >= LEAST_USD && isWithin(path, folder))
          files.set(resolvePath(relativeTo(path, folder), opened), derivedCost(total, costUsd));
      }
    }
  }
  return [...files]
    .map(([path, cost]) => ({ path, ...cost }))
    .sort((a, b) => descending(a.costUsd, b.costUsd))
    .slice(0, MOST_FILES);
}
