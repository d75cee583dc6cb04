import fs from 'node:fs';
import os from 'node:os';
import { distinct } from '../model/collections';
import { isWithin, resolvePath } from '../model/paths';
import { canonicalRemote } from '../model/remote';
import { READERS } from '.';

/** Where worktrees are kept within a repository, for when the folder itself is gone. */
const WORKTREE_FOLDERS = ['.worktrees', ...READERS.flatMap(({ worktreesFolder }) => worktreesFolder ?? [])];
const NESTED_WORKTREE = new RegExp(`^(.+?)/(?:${WORKTREE_FOLDERS.join('|').replaceAll('.', '\\.')})/[^/]`);

/** A remote's name and its first `url`, in git's configuration. */
const REMOTE_URL = /^[ \t]*\[remote "(.+)"\](?:.*\r?\n(?![ \t]*\[))+?[ \t]*url[ \t]*=[ \t]*"?([^"\s]+)/gim;

/** In a worktree or a submodule, `.git` is a file that names the folder. */
function gitFolderOf(checkout: string): string {
  const marker = `${checkout}/.git`;
  const stats = fs.statSync(marker);
  const linked = stats.isFile() && stats.size < 4096 && /^gitdir: (.+)/.exec(fs.readFileSync(marker, 'utf8'))?.[1];
  return linked ? resolvePath(linked, checkout) : marker;
}

const mainRepository = (checkout: string): string =>
  /^(.+?)(?:\/\.git|\/\.bare)?\/worktrees\/[^/.][^/]*$/.exec(gitFolderOf(checkout))?.[1] ?? checkout;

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

/** Tells whether a clone lies in one of these folders, or is the one that they belong to. */
export function cloneTest(folders: readonly string[]): (clone: string | null) => boolean {
  const paths = folders.flatMap(spellingsOf);
  const roots = paths.map(repositoryOf);
  return (clone) => clone !== null && (roots.includes(clone) || paths.some((folder) => isWithin(clone, folder)));
}

/** The address of a checkout's `origin`, or of its only remote. It reads git's own files, and runs nothing. */
export function addressOf(root: string): string | null {
  try {
    if (!isLocal(root)) return null;
    // A bare repository is its own git folder.
    const gitFolder = fs.existsSync(`${root}/.git`) ? gitFolderOf(root) : root;
    const config = `${gitFolder}/config`;
    if (!isLocal(gitFolder) || !fs.existsSync(`${gitFolder}/HEAD`) || !fs.statSync(config).isFile()) return null;
    const remotes = [...fs.readFileSync(config, 'utf8').matchAll(REMOTE_URL)];
    const origin = remotes.length === 1 ? remotes[0] : remotes.find(([, name]) => name === 'origin');
    return canonicalRemote(origin?.[2]);
  } catch {
    return null;
  }
}
