// The only code that writes history to the store's folder. A query that finds nothing new never loads it.
import fs from 'node:fs';
import path from 'node:path';
import { retryWhileFileIsBusy, takeLock } from '../io/contention';
import { compareText } from '../model/collections';
import { notesOf } from './fact-packs';
import {
  BACKUP_FOLDER,
  copyPathsOf,
  DAMAGED_FOLDER,
  LOCK_FOLDER,
  LOCK_STALE_MS,
  MANIFEST_FILE,
  namesIn,
  PACK_FOLDERS,
  PACKS_FOLDER,
  readManifestText,
  ROLLUP_PACK,
  SET_ASIDE,
  TEMPORARY,
  temporaryName,
} from './folder';
import { backupManifest } from './format-1';
import { manifestText, withPacksAs } from './manifest';
import type { State } from './repacking';

const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };
const PRIVATE_FILE = 0o600;
const LOCK = { staleMs: LOCK_STALE_MS, tries: 60 };

/** Others see the whole file or none of it. If `isWanted` says no at the last moment, they see none. */
function putWhole(file: string, write: (temporary: string) => void, isWanted = () => true): boolean {
  const temporary = temporaryName(file);
  try {
    write(temporary);
    return retryWhileFileIsBusy(() => {
      if (!isWanted()) return false;
      fs.renameSync(temporary, file);
      return true;
    });
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

const writing = (content: string | Buffer) => (file: string) =>
  fs.writeFileSync(file, content, { mode: PRIVATE_FILE, flush: true });

function setAside(folder: string, file: string): void {
  if (!fs.existsSync(path.join(folder, file))) return;
  fs.mkdirSync(path.join(folder, DAMAGED_FOLDER), PRIVATE_FOLDER);
  fs.copyFileSync(
    path.join(folder, file),
    path.join(folder, DAMAGED_FOLDER, `${Date.now()}-${file.replace(path.sep, '-')}`),
  );
}

/** Copies the packs of facts that the backup lacks. A file system that can shares their blocks until one is changed. */
function backUp(folder: string, { facts, damaged }: State): void {
  try {
    fs.mkdirSync(path.join(folder, BACKUP_FOLDER), PRIVATE_FOLDER);
    for (const { name, size } of facts) {
      const copy = path.join(BACKUP_FOLDER, name);
      const stats = fs.statSync(path.join(folder, copy), { throwIfNoEntry: false });
      if (stats?.size === size && !damaged.includes(copy)) continue;
      putWhole(path.join(folder, copy), (temporary) =>
        fs.copyFileSync(path.join(folder, PACKS_FOLDER, name), temporary, fs.constants.COPYFILE_FICLONE),
      );
    }
  } catch {
    // History itself is saved, and the next commit fills the gap.
  }
}

/** Replaced packs, rollups that are no longer used, and what a killed process left. Never a file that isn't ours. */
function obsoleteFiles(folder: string, { replaced, rollups, lacking, erasesDamaged }: State): string[] {
  const matching = (within: string, pattern: RegExp) =>
    namesIn(path.join(folder, within), pattern).map((name) => path.join(within, name));
  const used = new Set(Object.values(rollups).flatMap(({ packs }) => packs.map(({ name }) => name)));
  const unreadable = erasesDamaged
    ? [
        ...matching(DAMAGED_FOLDER, SET_ASIDE),
        ...lacking.flatMap(({ name, stamp }) => (stamp ? copyPathsOf(name) : [])),
      ]
    : [];
  return [
    ...replaced.flatMap(copyPathsOf),
    ...matching(PACKS_FOLDER, ROLLUP_PACK).filter((file) => !used.has(path.basename(file))),
    ...['.', ...PACK_FOLDERS].flatMap((within) => matching(within, TEMPORARY)),
    ...(backupManifest(folder) ? [path.join(BACKUP_FOLDER, MANIFEST_FILE)] : []),
    ...unreadable,
  ];
}

function remove(folder: string, files: readonly string[]): void {
  for (const file of files) {
    try {
      fs.unlinkSync(path.join(folder, file));
    } catch {
      // It is gone already, or open in another process, on Windows. Then a later commit tries again.
    }
  }
}

/** Adds to `created` the files that did not exist. Any start of this order is a history that makes sense. */
function writePacks(folder: string, { facts, shortLived, rollups }: State, created: string[]): void {
  // If the process is killed halfway, a pack that counts on one that was never written would miss it for ever.
  const countedOn = new Set(facts.flatMap((pack) => (pack.unsaved ? notesOf(pack).after : [])));
  const steps = shortLived.some(({ name }) => countedOn.has(name)) ? shortLived : [];
  const packs = [...facts, ...steps, ...Object.values(rollups).flatMap((set) => set.packs)];
  for (const { name, unsaved } of packs.toSorted((a, b) => compareText(a.name, b.name))) {
    if (!unsaved) continue;
    const file = path.join(folder, PACKS_FOLDER, name);
    if (!fs.existsSync(file)) created.push(path.join(PACKS_FOLDER, name));
    // Rollups can be made again, so only facts wait for the disk.
    if (ROLLUP_PACK.test(name)) fs.writeFileSync(file, unsaved, { mode: PRIVATE_FILE });
    else putWhole(file, writing(unsaved));
  }
}

/** Copies those of the files that exist from another store. The next look at the folder adopts them. */
export async function copyPacks(from: string, folder: string, files: readonly string[]): Promise<void> {
  for (const within of PACK_FOLDERS) fs.mkdirSync(path.join(folder, within), PRIVATE_FOLDER);
  const release = await takeLock(path.join(folder, LOCK_FOLDER), LOCK);
  try {
    for (const file of files.filter((name) => fs.existsSync(path.join(from, name))))
      putWhole(path.join(folder, file), writing(fs.readFileSync(path.join(from, file))));
  } finally {
    await release();
  }
}

/**
 * Saves a state that began as the manifest `base`, and returns the new manifest's text. If another process has
 * committed since, it returns null. If it throws, history is as it was.
 */
export async function commit(folder: string, base: string | null, state: State): Promise<string | null> {
  const packsFolder = path.join(folder, PACKS_FOLDER);
  fs.mkdirSync(packsFolder, PRIVATE_FOLDER);
  fs.accessSync(packsFolder, fs.constants.W_OK);
  // Another process can take the lock over while this one stalls, so the manifest is checked again at the last moment.
  const release = await takeLock(path.join(folder, LOCK_FOLDER), LOCK);
  const isFirst = () => readManifestText(folder) === base;
  const text = manifestText(withPacksAs(state, ({ name, size }) => [name, size]));
  const created: string[] = [];
  try {
    let obsolete: string[];
    try {
      if (!isFirst()) return null;
      for (const file of state.damaged) setAside(folder, file);
      writePacks(folder, state, created);
      // Listed before the commit: after it, a process that takes the lock over can add packs of its own.
      obsolete = obsoleteFiles(folder, state);
      if (!putWhole(path.join(folder, MANIFEST_FILE), writing(text), isFirst)) return null;
    } catch (error) {
      // The process that took over may have adopted the new packs, so they stay.
      if (!isFirst()) return null;
      remove(folder, created.reverse());
      throw error;
    }
    backUp(folder, state);
    withPacksAs(state, (pack) => pack.savedIn(packsFolder));
    remove(folder, obsolete);
    return text;
  } finally {
    await release();
  }
}
