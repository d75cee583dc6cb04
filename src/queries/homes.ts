// People choose the folder in which they see logs, but agents' folders are looked for under a home.
import fs from 'node:fs';
import path from 'node:path';
import { uncRefusalOf } from '../io/unc';
import { isWithin, resolvePath } from '../model/paths';
import { READERS } from '../readers';
import type { Reader } from '../readers/reader';
import { realPathOf } from '../readers/repository';
import type { TotalsHistory } from './history';

const rootsUnder = (home: string, reader: Reader) =>
  reader.roots({ path: home, env: {} }).filter((root) => fs.existsSync(root.path));

/** Whether an agent's folder under this home lies in the chosen one, or holds it. */
function leadsTo(chosen: string, home: string): boolean {
  return READERS.flatMap((reader) => rootsUnder(home, reader))
    .map((root) => resolvePath(root.path))
    .some((root) => isWithin(root, chosen) || isWithin(chosen, root));
}

/** The home that a chosen folder stands for: itself, or the nearest above it. Null if no agent keeps logs there. */
export function homeOf({ homes }: TotalsHistory, { folder }: { folder: string }) {
  let home = path.resolve(folder);
  while (!leadsTo(resolvePath(folder), home)) {
    if (home === path.dirname(home)) return null;
    home = path.dirname(home);
  }
  const agents = READERS.filter((reader) => rootsUnder(home, reader).length > 0).map(({ name }) => name);
  return { home, agents, isRead: homes.some((known) => realPathOf(known.path) === realPathOf(home)) };
}

/** The home folders that are searched, and what to say of each that the editor refuses. */
export function searchedHomes(history: TotalsHistory) {
  const paths = history.homes.map(({ path }) => path);
  return { homes: paths, refusals: paths.flatMap((path) => uncRefusalOf(path) ?? []) };
}
