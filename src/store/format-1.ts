// Packs of format 1 count only in the order of their manifest, and say nothing of themselves. This brings them up to date.
import fs from 'node:fs';
import path from 'node:path';
import { isImported } from '../model/imports';
import { chunksOf, checkpointsOf, loadChunk, type Chunk, type Content, type StoredChunk } from './fact-packs';
import { BACKUP_FOLDER, MANIFEST_FILE, readManifestText } from './folder';
import { parseManifest, type Manifest } from './manifest';
import type { Pack } from './pack';

interface OldFields {
  /** Whether it takes the place of all earlier chunks of its session and source. */
  readonly replaces: boolean;
  /** Counts up with each save. */
  readonly commit: number;
}

const oldFields = (chunk: object) => chunk as OldFields;

export const isFormat1 = (pack: Pack): boolean => !pack.has('notes');

/** Every reader was at its first version, and an import has none. */
export const upgradedChunk = (chunk: Chunk): Chunk => ({
  ...chunk,
  readerVersion: isImported(chunk.source) ? 0 : 1,
  isWhole: oldFields(chunk).replaces,
  written: oldFields(chunk).commit,
  replaces: [],
});

export function forgettingsOfFormat1(pack: Pack): Content['forgettings'] {
  const ids = [...pack.numbers('forgotten')];
  return ids.length > 0 ? [{ time: Date.now(), ids, isUndated: true }] : [];
}

/** Format 1 kept people's names only in its manifest, of which the backup has a copy. Null if there is none. */
export function backupManifest(folder: string): Manifest | null {
  const backup = path.join(folder, BACKUP_FOLDER);
  const isFile = fs.statSync(path.join(backup, MANIFEST_FILE), { throwIfNoEntry: false })?.isFile();
  const parsed = isFile ? parseManifest(readManifestText(backup) ?? '') : null;
  return parsed?.format === 1 ? parsed.manifest : null;
}

function replacedIn(ordered: readonly Pack[]): Set<StoredChunk> {
  const replaced = new Set<StoredChunk>();
  const closed = new Set<string>();
  for (const chunk of ordered.flatMap(chunksOf).reverse()) {
    const key = JSON.stringify([chunk.session, chunk.source]);
    if (closed.has(key)) replaced.add(chunk);
    else if (oldFields(chunk).replaces) closed.add(key);
  }
  return replaced;
}

/**
 * The content of each pack in today's terms. A pack that the manifest doesn't name may be of another copy of the store,
 * so it replaces nothing, and its checkpoints may lack the facts that go with them.
 */
export function upgradedContents(packs: readonly Pack[], manifest: Manifest | null): Map<Pack, Content> {
  const ordered = (manifest?.facts ?? []).flatMap(([name]) => packs.find((pack) => pack.name === name) ?? []);
  const replaced = replacedIn(ordered);
  const names = Object.fromEntries(Object.entries(manifest?.people ?? {}).filter(([home]) => !isImported(home)));
  const contentOf = (pack: Pack): Content => ({
    chunks: chunksOf(pack).flatMap((chunk) => (replaced.has(chunk) ? [] : upgradedChunk(loadChunk(chunk)))),
    checkpoints: ordered.includes(pack)
      ? checkpointsOf(pack).map((checkpoint) => ({ ...checkpoint, written: ordered.indexOf(pack) + 1 }))
      : [],
    forgettings: forgettingsOfFormat1(pack),
    people: { written: 0, names },
  });
  return new Map(packs.map((pack) => [pack, contentOf(pack)]));
}
