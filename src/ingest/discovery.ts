// Finds the agents' logs. It only lists folders and looks at sizes and times, and on Windows at where a `-wal` ends.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { withFileIfThere } from '../io/sqlite-snapshot';
import { walEndOf } from '../io/sqlite-wal';
import { READERS } from '../readers';
import type { Home, Reader, Root } from '../readers/reader';
import { readSettings } from '../settings';
import { homeIn } from '../settings/addresses';
import type { EngineOptions } from './options';
import { seenOverridesIn } from './overrides';

export interface Source {
  readonly path: string;
  readonly agent: string;
  readonly format: string;
  readonly home: string;
  readonly size: number;
  readonly modifiedAt: number;
  /** Of it and its companions. While this stays the same, it is not read again. */
  readonly stamp: string;
  readonly companions: readonly string[];
}

export interface Discovery {
  readonly sources: Map<string, Source>;
  /** Each folder that was listed, with the time of its newest source. */
  readonly folders: Map<string, number>;
  readonly roots: { readonly agent: string; readonly path: string; readonly found: boolean; readonly rare: boolean }[];
  /** Folders and files that could not be looked at. */
  readonly failures: { readonly agent: string; readonly source: string; readonly message: string }[];
}

const NO_COMPANIONS: string[] = [];
const IF_THERE = { throwIfNoEntry: false } as const;

/** All but the user's own. */
export const otherHomes = ({ ownHome, homes, store }: EngineOptions) => [
  ...homes,
  ...(ownHome ? readSettings(store).homes.map(homeIn) : []),
];

export function homesOf(options: EngineOptions): Home[] {
  const { ownHome, editorUserFolder, store } = options;
  const others = otherHomes(options).map((home) => ({ path: path.resolve(home.path), env: {} }));
  if (!ownHome) return others;
  return [{ path: os.homedir(), env: process.env, seenOverrides: seenOverridesIn(store), editorUserFolder }, ...others];
}

/** With those that another process's overrides add. */
function rootsOf(reader: Reader, home: Home): Root[] {
  const roots = reader.roots(home);
  for (const { variable, folder } of home.seenOverrides ?? []) {
    if (!reader.folderVariables?.includes(variable) || home.env[variable] === folder) continue;
    const known = new Set(roots.map((root) => root.path));
    roots.push(...reader.roots({ ...home, env: { [variable]: folder } }).filter((root) => !known.has(root.path)));
  }
  return roots;
}

/** On Windows a file's time can stand still while it is open, and a `-wal` is rewritten at the same size. */
const hidesWrites = (file: string) => process.platform === 'win32' && file.endsWith('-wal');

const endOfWal = (wal: string) => withFileIfThere(wal, (file) => (file === null ? '' : walEndOf(file)));

/** A source as it is now, or undefined if it is gone. */
export function examine({
  path: file,
  agent,
  format,
  home,
  companions,
}: Omit<Source, 'size' | 'modifiedAt' | 'stamp'>): Source | undefined {
  const stats = fs.statSync(file, IF_THERE);
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Error('It is not a regular file.');
  let { size, mtimeMs: modifiedAt } = stats;
  let stamp = `${size} ${modifiedAt}`;
  for (const companion of companions) {
    const beside = fs.statSync(companion, IF_THERE);
    size += beside?.size ?? 0;
    modifiedAt = Math.max(modifiedAt, beside?.mtimeMs ?? 0);
    stamp += ` ${beside?.size} ${beside?.mtimeMs}`;
    if (hidesWrites(companion) && beside?.isFile() && beside.size > 0) stamp += ` ${endOfWal(companion)}`;
  }
  return { path: file, agent, format, home, size, modifiedAt, stamp, companions };
}

function search(reader: Reader, home: Home, root: Root, found: Discovery): void {
  // By real path, so that two ways to a file count once and a loop of links ends.
  const visited = new Set<string>();

  function visit(file: string, names: readonly string[], entry: fs.Dirent | null, folder: string): void {
    try {
      const isLink = entry === null || entry.isSymbolicLink();
      const real = isLink ? fs.realpathSync.native(file) : file;
      if ((isLink ? fs.statSync(real) : entry).isDirectory()) {
        if (visited.has(real) || (names.length > 0 && !root.enters(names))) return;
        visited.add(real);
        if (!found.folders.has(real)) found.folders.set(real, 0);
        for (const child of fs.readdirSync(real, { withFileTypes: true }))
          visit(real + path.sep + child.name, [...names, child.name], child, real);
        return;
      }
      const format = root.formatOf(names);
      if (format === undefined || found.sources.has(real)) return;
      const source = examine({
        path: real,
        agent: reader.id,
        format,
        home: home.path,
        companions: root.companions?.(real) ?? NO_COMPANIONS,
      });
      if (!source) return;
      found.sources.set(real, source);
      const parent = isLink ? path.dirname(real) : folder;
      found.folders.set(parent, Math.max(found.folders.get(parent) ?? 0, source.modifiedAt));
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code !== 'ENOENT') found.failures.push({ agent: reader.id, source: file, message });
    }
  }

  const exists = fs.existsSync(root.path);
  found.roots.push({ agent: reader.id, path: root.path, found: exists, rare: root.rare ?? false });
  if (exists) visit(root.path, [], null, root.path);
}

export function discover(homes: readonly Home[]): Discovery {
  const found: Discovery = { sources: new Map(), folders: new Map(), roots: [], failures: [] };
  // Readers remember what they find for a `Home` object, and an editor may have been installed since the last search.
  for (const home of homes.map((known) => ({ ...known })))
    for (const reader of READERS) for (const root of rootsOf(reader, home)) search(reader, home, root, found);
  return found;
}
