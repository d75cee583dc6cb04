// The manifest is an index of the packs, which saves a query from opening them all. It can be made again from them.
import { crc32 } from 'node:zlib';

/** The version of everything in the store's folder. */
export const FORMAT = 3;

export type PackEntry = readonly [name: string, size: number];

/** A pack that belongs to history, and is missing or damaged. */
export interface Lack {
  readonly name: string;
  /** When that was noticed. */
  readonly since: number;
  /** Of its damaged copies, which are tried again when it changes. Null if there are none. */
  readonly stamp: string | null;
}

export interface RollupSet<P> {
  /** The names of the packs of facts whose sessions have been analysed. */
  readonly covers: readonly string[];
  readonly packs: readonly P[];
}

/** `P` stands for a pack: its entry on disk, and the pack itself in memory. */
export interface Manifest<P = PackEntry> {
  readonly facts: readonly P[];
  /** By the version of the rules and prices that made them, latest used last. */
  readonly rollups: Readonly<Record<string, RollupSet<P>>>;
  /** Part of every source's stamp. It changes when facts were lost, so that every log is read again. */
  readonly epoch: number;
  /** The name given to each home folder's person. */
  readonly people: Readonly<Record<string, string>>;
  readonly lacking: readonly Lack[];
  /** Something was forgotten, and the files beside history may still tell of it. */
  readonly hasLeftovers: boolean;
}

export const EMPTY_MANIFEST: Manifest<never> = {
  facts: [],
  rollups: {},
  epoch: 0,
  people: {},
  lacking: [],
  hasLeftovers: false,
};

export function withPacksAs<P, Q>(manifest: Manifest<P>, convert: (pack: P) => Q): Manifest<Q> {
  const { facts, rollups, epoch, people, lacking, hasLeftovers } = manifest;
  const sets = Object.entries(rollups).map(
    ([version, { covers, packs }]) => [version, { covers, packs: packs.map(convert) }] as const,
  );
  return { facts: facts.map(convert), rollups: Object.fromEntries(sets), epoch, people, lacking, hasLeftovers };
}

export function manifestText(manifest: Manifest): string {
  return `${JSON.stringify({ format: FORMAT, checksum: crc32(JSON.stringify(manifest)), manifest })}\n`;
}

/** Null if it is damaged. Of format 1, only what later formats also have is taken. */
export function parseManifest(text: string): { format: number; manifest: Manifest } | null {
  try {
    const { format, checksum, manifest } = JSON.parse(text) as { format: number; checksum: number; manifest: Manifest };
    if (format > FORMAT) return { format, manifest: EMPTY_MANIFEST };
    if (checksum !== crc32(JSON.stringify(manifest))) return null;
    const { facts, epoch, people } = manifest;
    return { format, manifest: format === 1 ? { ...EMPTY_MANIFEST, facts, epoch, people } : manifest };
  } catch {
    return null;
  }
}
