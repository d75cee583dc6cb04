import fs from 'node:fs';
import os from 'node:os';
import { compareText, distinct, groupBy } from '../model/collections';
import { baseName, resolvePath } from '../model/paths';
import { READERS } from '.';

/** Where worktrees are kept within a repository, for when the folder itself is gone. */
const WORKTREE_FOLDERS = ['.worktrees', ...READERS.flatMap(({ worktreesFolder }) => worktreesFolder ?? [])];
const NESTED_WORKTREE = new RegExp(`^(.+?)/(?:${WORKTREE_FOLDERS.join('|').replaceAll('.', '\\.')})/[^/]`);

/** Where agents and people keep worktrees, in the repository or apart from it. */
const ANY_WORKTREE = /[/._-]worktrees?\//;

function mainRepository(folder: string): string {
  const marker = `${folder}/.git`;
  const stats = fs.statSync(marker);
  const gitFolder =
    stats.isFile() && stats.size < 4096 ? /^gitdir: (.+)/.exec(fs.readFileSync(marker, 'utf8'))?.[1] : undefined;
  return (
    (gitFolder && /^(.+?)(?:\/\.git|\/\.bare)?\/worktrees\/[^/]+$/.exec(resolvePath(gitFolder, folder))?.[1]) || folder
  );
}

/** Looking at a network path would contact the host that a log names. */
const isLocal = (path: string) => (process.platform === 'win32' ? /^[a-z]:\// : /^\/(?!\/|net\/)/).test(path);

/** A path with its links followed. One that is gone, or can't be looked at, stays as it is. */
export function realPathOf(path: string): string {
  const resolved = resolvePath(path);
  try {
    return isLocal(resolved) ? resolvePath(fs.realpathSync.native(resolved)) : resolved;
  } catch {
    return resolved;
  }
}

/** How logs can spell a path that the user opened: some agents follow links, and some don't. */
export const spellingsOf = (path: string): string[] => distinct([resolvePath(path), realPathOf(path)]);

/** The top of the clone or worktree that a folder lies in. Null if none is found. */
export function checkoutOf(cwd: string): string | null {
  if (!isLocal(cwd)) return null;
  const home = resolvePath(os.homedir());
  // A repository of dotfiles in the home folder is not every project's.
  for (
    let folder = cwd;
    folder.includes('/') && (folder === cwd || folder !== home);
    folder = folder.slice(0, folder.lastIndexOf('/'))
  )
    if (fs.existsSync(`${folder}/.git`)) return folder;
  return null;
}

/** The repository that a folder belongs to, through subfolders and worktrees. Null if none is found. */
export function repositoryOf(cwd: string): string | null {
  const checkout = checkoutOf(cwd);
  try {
    if (checkout !== null) return mainRepository(checkout);
  } catch {
    // A folder that can't be looked at tells as little as one that is gone.
  }
  return NESTED_WORKTREE.exec(cwd)?.[1] ?? null;
}

/** Takes each project's remote, and gives the main checkout of those projects that are only worktrees of another. */
export function checkoutsOf(remotes: ReadonlyMap<string, number>): Map<string, string> {
  const checkouts = new Map<string, string>();
  for (const projects of groupBy([...remotes.keys()], (project) => remotes.get(project)).values()) {
    projects.sort((a, b) => a.length - b.length || compareText(a, b));
    const clones = projects.filter((project) => !ANY_WORKTREE.test(project));
    for (const worktree of projects.filter((project) => ANY_WORKTREE.test(project))) {
      const namesake = clones.find((clone) => baseName(clone) === baseName(worktree));
      checkouts.set(worktree, namesake ?? clones[0] ?? projects[0]!);
    }
  }
  return checkouts;
}
