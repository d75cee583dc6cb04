import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';

/** The version of everything in the store's folder. */
export const FORMAT = 1;

export const MANIFEST_FILE = 'manifest.json';
export const PACKS_FOLDER = 'packs';
/** Holds a second copy of the manifest and of every pack of facts. */
export const BACKUP_FOLDER = 'backup';
export const DAMAGED_FOLDER = 'damaged';

export type PackEntry = readonly [name: string, size: number];

/** Says which packs make up history. Replacing it commits them. */
export interface Manifest {
  /** Counts up with every change to the facts. */
  readonly commit: number;
  readonly facts: readonly PackEntry[];
  /** By the version of the rules and prices that made them, latest used last, each with the commit that it has reached. */
  readonly rollups: Readonly<Record<string, { readonly through: number; readonly packs: readonly PackEntry[] }>>;
  /** Part of every source's stamp. It changes when facts were lost, so that every log is read again. */
  readonly epoch: number;
  /** The name given to each home folder's person. */
  readonly people: Readonly<Record<string, string>>;
}

export const EMPTY_MANIFEST: Manifest = { commit: 0, facts: [], rollups: {}, epoch: 0, people: {} };

export function manifestText(manifest: Manifest): string {
  return `${JSON.stringify({ format: FORMAT, checksum: crc32(JSON.stringify(manifest)), manifest })}\n`;
}

/** Null if there is none. */
export function readManifestText(folder: string): string | null {
  try {
    return fs.readFileSync(path.join(folder, MANIFEST_FILE), 'utf8');
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return null;
    throw error;
  }
}

export function parseManifest(text: string): Manifest | 'newer' | 'damaged' {
  try {
    const { format, checksum, manifest } = JSON.parse(text) as { format: number; checksum: number; manifest: Manifest };
    return format > FORMAT ? 'newer' : checksum === crc32(JSON.stringify(manifest)) ? manifest : 'damaged';
  } catch {
    return 'damaged';
  }
}

/**
 * For when the manifest is lost. Packs say all that it did but which of them belong, and one too many does no harm, as
 * each call counts once. Every log is then read again.
 */
export function recoveredManifest(folder: string): Manifest {
  const sizes = new Map<string, number>();
  for (const within of [PACKS_FOLDER, BACKUP_FOLDER].map((name) => path.join(folder, name))) {
    for (const name of fs.existsSync(within) ? fs.readdirSync(within).filter((file) => file.endsWith('.facts')) : []) {
      const size = fs.statSync(path.join(within, name), { throwIfNoEntry: false })?.size ?? 0;
      sizes.set(name, Math.max(size, sizes.get(name) ?? 0));
    }
  }
  if (sizes.size === 0) return EMPTY_MANIFEST;
  const backup = parseManifest(readManifestText(path.join(folder, BACKUP_FOLDER)) ?? '');
  // The time is beyond any commit that the packs can name.
  return {
    commit: Date.now(),
    epoch: Date.now(),
    facts: [...sizes].sort(),
    rollups: {},
    people: typeof backup === 'object' ? backup.people : {},
  };
}
