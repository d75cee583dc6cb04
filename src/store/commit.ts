// The only code that writes to the store's folder. A query that finds nothing new never loads it.
import fs from 'node:fs';
import path from 'node:path';
import { outlastingRefusals, takeLock } from '../io/contention';
import {
  BACKUP_FOLDER,
  DAMAGED_FOLDER,
  MANIFEST_FILE,
  manifestText,
  PACKS_FOLDER,
  readManifestText,
  type Manifest,
} from './manifest';
import type { Pack } from './pack';

const PRIVATE_FOLDER = { recursive: true, mode: 0o700 };
const PRIVATE_FILE = 0o600;
const LOCK = { staleMs: 4000, tries: 60 };

export interface Commit {
  /** The manifest's text when the work began. If another process has changed it since, nothing is written. */
  readonly base: string | null;
  readonly manifest: Manifest;
  readonly packs: readonly Pack[];
  /** Files to set aside, from the store's folder. */
  readonly damaged: readonly string[];
  /** Whether files that were set aside must go too, as they can hold what is being forgotten. */
  readonly erases: boolean;
}

/** Returns false if another process took the lock over and committed, while this one waited for the disk. */
function replaceManifest(folder: string, base: string | null, text: string): boolean {
  const file = path.join(folder, MANIFEST_FILE);
  const temporary = `${file}.${Date.now()}${process.pid}`;
  fs.writeFileSync(temporary, text, { mode: PRIVATE_FILE, flush: true });
  return outlastingRefusals(() => {
    if (readManifestText(folder) !== base) return false;
    fs.renameSync(temporary, file);
    return true;
  });
}

function setAside(folder: string, file: string): void {
  if (!fs.existsSync(path.join(folder, file))) return;
  fs.mkdirSync(path.join(folder, DAMAGED_FOLDER), PRIVATE_FOLDER);
  fs.copyFileSync(
    path.join(folder, file),
    path.join(folder, DAMAGED_FOLDER, `${Date.now()}-${file.replace(path.sep, '-')}`),
  );
}

/** Copies the packs of facts that the backup lacks. A file system that can shares their blocks until one is changed. */
function backUp(folder: string, { facts }: Manifest, text: string): void {
  const backup = path.join(folder, BACKUP_FOLDER);
  try {
    fs.mkdirSync(backup, PRIVATE_FOLDER);
    for (const [name, size] of facts) {
      if (fs.statSync(path.join(backup, name), { throwIfNoEntry: false })?.size === size) continue;
      fs.copyFileSync(path.join(folder, PACKS_FOLDER, name), path.join(backup, name), fs.constants.COPYFILE_FICLONE);
    }
    fs.writeFileSync(path.join(backup, MANIFEST_FILE), text, { mode: PRIVATE_FILE });
  } catch {
    // History itself is saved, and the next commit fills the gap.
  }
}

/** What a manifest doesn't name, and what a killed process left. */
function leftOver(folder: string, { facts, rollups }: Manifest): string[] {
  const named = new Set([...facts, ...Object.values(rollups).flatMap(({ packs }) => packs)].map(([name]) => name));
  const unnamed = [PACKS_FOLDER, BACKUP_FOLDER]
    .filter((within) => fs.existsSync(path.join(folder, within)))
    .flatMap((within) =>
      fs
        .readdirSync(path.join(folder, within))
        .flatMap((name) => (named.has(name) || name === MANIFEST_FILE ? [] : path.join(within, name))),
    );
  const temporary = fs.readdirSync(folder).filter((name) => /^manifest\.json\.\d+$/.test(name));
  return [...unnamed, ...temporary];
}

function remove(folder: string, files: readonly string[]): void {
  for (const file of files) {
    try {
      fs.unlinkSync(path.join(folder, file));
    } catch {
      // It is open in another process, on Windows. The next commit tries again.
    }
  }
}

/** Returns the new manifest's text, or null if another process committed first. */
export async function commit(
  folder: string,
  { base, manifest, packs, damaged, erases }: Commit,
): Promise<string | null> {
  const packsFolder = path.join(folder, PACKS_FOLDER);
  fs.mkdirSync(packsFolder, PRIVATE_FOLDER);
  fs.accessSync(packsFolder, fs.constants.W_OK);
  // Whoever takes a stale lock over changes the manifest, which is checked again below.
  const release = await takeLock(path.join(folder, 'lock'), LOCK);
  const written: string[] = [];
  try {
    if (readManifestText(folder) !== base) return null;
    for (const file of damaged) setAside(folder, file);
    // Rollups can be made again, so only facts wait for the disk.
    for (const { name, unsaved } of packs) {
      const file = path.join(packsFolder, name);
      // A restored pack is named by the manifest already, and must stay whatever happens.
      if (!base?.includes(name)) written.push(file);
      fs.writeFileSync(file, unsaved!, { mode: PRIVATE_FILE, flush: name.endsWith('.facts') });
    }
    // Listed before the commit: after it, a process that takes a stale lock over can add packs of its own.
    const obsolete = leftOver(folder, manifest);
    const text = manifestText(manifest);
    if (!replaceManifest(folder, base, text)) return null;
    written.length = 0;
    if (erases) fs.rmSync(path.join(folder, DAMAGED_FOLDER), { recursive: true, force: true });
    backUp(folder, manifest, text);
    for (const pack of packs) pack.savedIn(packsFolder);
    remove(folder, obsolete);
    return text;
  } finally {
    for (const file of written) fs.rmSync(file, { force: true });
    await release();
  }
}
