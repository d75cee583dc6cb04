// A chat names its project only by a short name or a hash.
import { createHash } from 'node:crypto';
import path from 'node:path';
import { isAbsolute } from '../../model/paths';
import { cachedUntilChanged, ifReadable } from '../shared/side-files';

interface Registry {
  projects: Record<string, unknown>;
}

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex');

/** Each project, by its short name and by its hash. The first with a name stands. */
const registeredIn = cachedUntilChanged((file) => {
  const projects = ifReadable(file, (text) => Object.entries<unknown>((JSON.parse(text) as Registry).projects)) ?? [];
  return new Map(
    projects.reverse().flatMap(([project, short]) => [short, sha256(project)].map((name) => [name, project] as const)),
  );
});

/** From the outermost in. */
const foldersOf = (file: string): string[] =>
  Array.from(file.matchAll(/(?<=[^\\/:])(?:[\\/]|$)/g), ({ index }) => file.slice(0, index));

/** The innermost folder that holds them all, unless that is one at the top. */
function commonFolder(files: readonly string[]): string | undefined {
  const [first = [], ...others] = files.map((file) => foldersOf(file).slice(0, -1));
  return first.findLast((folder, depth) => depth > 0 && others.every((folders) => folders[depth] === folder));
}

/** The working directory of a chat under `tmp/<name>/chats`. `touched` are paths from its tools' arguments. */
export function workingDirectoryOf(chat: string, touched: readonly string[] = []): string | null {
  const folder = chat.slice(0, chat.lastIndexOf(`${path.sep}chats${path.sep}`));
  const marked = ifReadable(path.join(folder, '.project_root'), (text) => text.trim());
  if (marked) return marked;

  const name = path.basename(folder);
  const known = registeredIn(path.join(folder, '../../projects.json')).get(name);
  if (known !== undefined) return known;
  const files = [...new Set(touched)].filter(isAbsolute);
  return files.flatMap(foldersOf).find((above) => sha256(above) === name) ?? commonFolder(files) ?? null;
}
