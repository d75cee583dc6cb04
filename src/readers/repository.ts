import fs from 'node:fs';
import os from 'node:os';
import { compareText, groupBy } from '../model/collections';
import { baseName, resolvePath } from '../model/paths';
import { READERS } from '.';

/** Where worktrees are kept within a repository, for when the folder itself is gone. */
const WORKTREE_FOLDERS = ['.worktrees', ...READERS.flatMap(({ worktreesFolder }) => worktreesFolder ?? [])];
const NESTED_WORKTREE = new RegExp(`^(.+?)/(?:${WORKTREE_FOLDERS.join('|').replaceAll('.', '\\.')})/[^/]`);

/** Where agents and people keep worktrees, in the repository or apart from it. */
const ANY_WORKTREE = /[/._-]worktrees?\//;

function mainRepository(folder: string): string | undefined {
  const marker = `${folder}/.git`;
  const stats = fs.statSync(marker, { throwIfNoEntry: false });
  if (!stats) return undefined;
  const gitFolder =
    stats.isFile() && stats.size < 4096 ? /^gitdir: (.+)/.exec(fs.readFileSync(marker, 'utf8'))?.[1] : undefined;
  return (
    (gitFolder && /^(.+?)(?:\/\.git|\/\.bare)?\/worktrees\/[^/]+$/.exec(resolvePath(gitFolder, folder))?.[1]) || folder
  );
}

/** The repository that a folder belongs to, through subfolders and worktrees. Null if none is found. */
export function repositoryOf(cwd: string): string | null {
  // Looking at a network path would contact the host that a log names.
  const isLocal = process.platform === 'win32' ? /^[a-z]:\//.test(cwd) : /^\/(?!\/|net\/)/.test(cwd);
  const home = resolvePath(os.homedir());
  try {
    // A repository of dotfiles in the home folder is not every project's.
    for (
      let folder = cwd;
      isLocal && folder.includes('/') && (folder === cwd || folder !== home);
      folder = folder.slice(0, folder.lastIndexOf('/'))
    ) {
      const root = mainRepository(folder);
      if (root !== undefined) return root;
    }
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
