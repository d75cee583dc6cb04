// Paths in logs come from any platform, so none of this asks the one that it runs on.

const DRIVE = /^[a-z]:[\\/]/i;
/** Windows' long forms of `C:\` and `\\server`, once their slashes are forward ones. */
const LONG_DRIVE = /^\/\/[?.]\/(?=[a-z]:)/;
const LONG_SHARE = /^\/\/[?.]\/unc\//;
const NEEDS_TIDYING = /\\|\/\.{0,2}(\/|$)|^\.{1,2}\//;

export const isAbsolute = (path: string): boolean =>
  path.startsWith('/') || path.startsWith('\\\\') || DRIVE.test(path);

const isWindows = (path: string) => DRIVE.test(path) || path.startsWith('\\\\') || path.startsWith('//');

/** One spelling for each path: forward slashes, no `.` or `..`, and lower case on Windows, which ignores case. */
export function resolvePath(path: string, cwd?: string | null): string {
  let whole = cwd && !isAbsolute(path) && !path.startsWith('~') ? `${cwd}/${path}` : path;
  if (whole.startsWith('/') && !NEEDS_TIDYING.test(whole)) return whole;
  if (isWindows(whole))
    whole = whole.replaceAll('\\', '/').toLowerCase().replace(LONG_DRIVE, '').replace(LONG_SHARE, '//');
  const parts: string[] = [];
  for (const part of whole.split('/')) {
    if (part === '..' && parts.length > 0 && parts.at(-1) !== '..') parts.pop();
    else if (part !== '.' && part !== '') parts.push(part);
  }
  return (whole.startsWith('//') ? '//' : whole.startsWith('/') ? '/' : '') + parts.join('/');
}

/** Where a disk or a whole system begins: `c:`, also as WSL, Cygwin and Git Bash spell it, a volume, or a network share. */
const DISK = String.raw`[a-z]:|(?:/mnt|/cygdrive)?/[a-z]|/Volumes/[^/]+|/System/Volumes/Data|//[^/\s]+(?:/[^/\s]+)?`;
const HOMES = String.raw`(?:/var|/usr|/export)?/home|/Users|(?:${DISK})/(?:homes?|[Uu]sers)`;
const ROOTS_HOME = '(?://wsl[^/]*/[^/]+)?/root';
const HOME_IN_TEXT = new RegExp(String.raw`(?<![\w./~-])(?!(?<=:)//)(?:${ROOTS_HOME}|(?:${HOMES})/[^/\s]+)(?=/)`, 'g');
const HOME_FOLDER = new RegExp(`^(?:~|${ROOTS_HOME}|(?:${HOMES})/[^/]+)$`, 'i');
const ABOVE_HOMES = new RegExp(`^(?:/|/mnt|/Volumes|${DISK}|${HOMES})$`, 'i');

/** A session that ran in a home folder has a project that is named after its user, and full of private files. */
export const isHomeFolder = (path: string): boolean => HOME_FOLDER.test(path);

/** Whether a folder is or holds a home, be it `ownHome` or anybody's. The files in such a folder are no project's. */
export const holdsHome = (folder: string, ownHome: string): boolean =>
  isHomeFolder(folder) || ABOVE_HOMES.test(folder) || isWithin(resolvePath(ownHome), folder);

/** The paths in this text start at `~`, and so name no user. */
export const withoutHomes = (text: string): string => text.replace(HOME_IN_TEXT, '~');

/** What an export with hidden projects calls one. */
export const isProjectAlias = (name: string): boolean => /^project-[\da-z]{7}$/.test(name);

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1) || path;

export const isWithin = (path: string, folder: string): boolean => path === folder || path.startsWith(`${folder}/`);

/** The path from `folder` on, if it lies in it. */
export const relativeTo = (path: string, folder: string | null): string =>
  folder !== null && path.startsWith(`${folder}/`) ? path.slice(folder.length + 1) : path;

/** Lets a file be looked up among a prompt's `mentions`, which keep no text. FNV-1a. */
export function nameHash(path: string): number {
  const name = baseName(path).toLowerCase();
  let hash = 0x811c9dc5;
  for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  return hash | 0;
}
