// What the packs of facts hold, and how later packs add to earlier ones.
import { entryOf } from '../model/collections';
import type { Fact, MarkFact } from '../model/facts';
import type { SessionKey } from '../model/session';
import { checksumOf, Pack, type Extent } from './pack';

/** How far a source has been read. It is committed together with the facts that the read gave. */
export interface Checkpoint {
  readonly path: string;
  /** Changes when the source does. */
  readonly stamp: string;
  readonly agent: string;
  readonly readerVersion: number;
  readonly size: number;
  readonly cursor: unknown;
  readonly skipped: number;
  readonly unknown: Readonly<Record<string, number>>;
  /** Some of its facts are no longer in it. */
  readonly lossy: boolean;
}

/** The little of a checkpoint that a query needs to tell that nothing is new. */
type Stamp = readonly [path: string, stamp: string, readerVersion: number];

interface ChunkLabel {
  readonly session: SessionKey;
  readonly source: string;
  readonly home: string;
  /** Takes the place of all earlier chunks of this source and session. */
  readonly replaces: boolean;
}

export interface NewChunk extends ChunkLabel {
  readonly bytes: Uint8Array;
  /** Ids of its calls, prompts and compactions, and its links. Sessions that share one are assembled together. */
  readonly keys: Float64Array;
}

/** Whether a fact's id is among its chunk's keys. */
export const isKey = (type: Fact['type'], fields: object): boolean =>
  type === 'call' || type === 'prompt' || (type === 'mark' && (fields as MarkFact).kind === 'compaction');

interface ChunkEntry extends ChunkLabel {
  /** The commit that brought it. */
  readonly commit: number;
  readonly extent: Extent;
  readonly keys: readonly [start: number, end: number];
}

export interface StoredChunk extends ChunkEntry {
  readonly pack: Pack;
}

export const bytesOf = ({ pack, extent }: StoredChunk): Uint8Array => pack.bytes('facts', extent);

export const keysOf = ({ pack, keys }: StoredChunk): Float64Array => pack.numbers('keys').subarray(...keys);

export function factPack(
  checkpoints: readonly Checkpoint[],
  chunks: readonly (NewChunk & { commit: number })[],
  forgotten: readonly number[] = [],
): Pack {
  let offset = 0;
  let keyCount = 0;
  const entries = chunks.map(({ session, source, home, replaces, commit, bytes, keys }): ChunkEntry => {
    const extent = [offset, bytes.length, checksumOf(bytes)] as const;
    offset += bytes.length;
    return { session, source, home, replaces, commit, extent, keys: [keyCount, (keyCount += keys.length)] };
  });
  return Pack.of('facts', {
    stamps: JSON.stringify(checkpoints.map(({ path, stamp, readerVersion }): Stamp => [path, stamp, readerVersion])),
    checkpoints: JSON.stringify(checkpoints),
    chunks: JSON.stringify(entries),
    keys: chunks.map(({ keys }) => new Uint8Array(keys.buffer, keys.byteOffset, keys.byteLength)),
    forgotten: [new Uint8Array(Float64Array.from(forgotten).buffer)],
    facts: chunks.map(({ bytes }) => bytes),
  });
}

export function stampsIn(packs: readonly Pack[]): Map<string, Stamp> {
  const stamps = new Map<string, Stamp>();
  for (const pack of packs) for (const stamp of pack.json<Stamp[]>('stamps')) stamps.set(stamp[0], stamp);
  return stamps;
}

export const forgottenIn = (packs: readonly Pack[]): Set<number> =>
  new Set(packs.flatMap((pack) => [...pack.numbers('forgotten')]));

export const checkpointsIn = (packs: readonly Pack[]): Map<string, Checkpoint> =>
  new Map(
    packs.flatMap((pack) => pack.json<Checkpoint[]>('checkpoints').map((checkpoint) => [checkpoint.path, checkpoint])),
  );

/** Each session's chunks that still stand, oldest first. */
export function chunksIn(packs: readonly Pack[]): Map<SessionKey, StoredChunk[]> {
  const bySession = new Map<SessionKey, StoredChunk[]>();
  for (const pack of packs) {
    for (const entry of pack.json<ChunkEntry[]>('chunks')) {
      const chunks = entryOf(bySession, entry.session, () => []);
      const chunk = Object.assign(entry, { pack });
      if (entry.replaces)
        bySession.set(entry.session, [...chunks.filter(({ source }) => source !== entry.source), chunk]);
      else chunks.push(chunk);
    }
  }
  return bySession;
}
