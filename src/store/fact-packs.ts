// What the packs of facts hold. History is the union of their contents, in whatever order they are taken.
import { groupBy } from '../model/collections';
import type { Fact, MarkFact } from '../model/facts';
import type { Forgetting } from '../model/forgotten';
import { oncePer } from '../model/memo';
import type { SessionKey } from '../model/session';
import { FORMAT } from './manifest';
import { checksumOf, Pack, type Extent } from './pack';
import { packIndex } from './pack-index';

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
  /** Why it can't be read until it changes. */
  readonly failure?: string;
}

/** Of two things that say different, the one that was written later stands. */
export type Written<T> = T & { readonly written: number };

/** The little of a checkpoint that a query needs to tell that nothing is new. */
type Stamp = readonly [path: string, stamp: string, readerVersion: number, written: number, failure?: string];

export interface ChunkLabel {
  readonly session: SessionKey;
  readonly source: string;
  readonly home: string;
  readonly readerVersion: number;
  /** It covers its source from the start. Any other chunk covers what was added since the last read. */
  readonly isWhole: boolean;
}

/** The facts that one read of one source gave for one session. */
export interface NewChunk extends ChunkLabel {
  readonly bytes: Uint8Array;
  /** Ids of its calls, prompts and compactions, and its links. Sessions that share one are assembled together. */
  readonly keys: Float64Array;
}

interface Replacing {
  /** The checksums of earlier chunks of its session and source, all of whose facts it has taken in. */
  readonly replaces: readonly number[];
}

export type Chunk = Written<NewChunk> & Replacing;

interface ChunkEntry extends Written<ChunkLabel>, Replacing {
  readonly extent: Extent;
  readonly keys: readonly [start: number, end: number];
}

export interface StoredChunk extends ChunkEntry {
  readonly pack: Pack;
}

/** What a pack says of itself and of the history that it was written into. */
export interface Notes {
  readonly format: number;
  /** The other packs that history had. Its checkpoints, and what it leaves out, count on them. */
  readonly after: readonly string[];
  /** `nameKey` of every pack that it takes the place of, and of those that they took the place of. */
  readonly replaces: readonly number[];
  readonly people: Written<{ names: Readonly<Record<string, string>> }> | null;
}

export interface Content {
  readonly checkpoints: readonly Written<Checkpoint>[];
  readonly chunks: readonly Chunk[];
  readonly forgettings: readonly Forgetting[];
  readonly people: Notes['people'];
}

export const NO_CONTENT: Content = { checkpoints: [], chunks: [], forgettings: [], people: null };

/** Whether a fact's id is among its chunk's keys. */
export const isKey = (type: Fact['type'], fields: object): boolean =>
  type === 'call' || type === 'prompt' || (type === 'mark' && (fields as MarkFact).kind === 'compaction');

export const bytesOf = ({ pack, extent }: StoredChunk): Uint8Array => pack.bytes('facts', extent);

export const keysOf = ({ pack, keys }: StoredChunk): Float64Array => pack.numbers('keys').subarray(...keys);

export const loadChunk = (chunk: StoredChunk): Chunk => ({ ...chunk, bytes: bytesOf(chunk), keys: keysOf(chunk) });

export const notesOf = (pack: Pack): Notes => pack.json('notes');

export const forgettingsOf = (pack: Pack): Forgetting[] => pack.json('forgettings');

export const checkpointsOf = (pack: Pack): Written<Checkpoint>[] => pack.json('checkpoints');

export const stampsOf = (pack: Pack): Stamp[] => pack.json('stamps');

/** Each stays the same object for as long as its pack does. */
export function chunksOf(pack: Pack): StoredChunk[] {
  const chunks = pack.json<(ChunkEntry & { pack: Pack })[]>('chunks');
  if (chunks[0]?.pack !== pack) for (const chunk of chunks) chunk.pack = pack;
  return chunks;
}

export function factPack(
  { checkpoints, chunks, forgettings, people }: Content,
  { after, replaces, time }: Pick<Notes, 'after' | 'replaces'> & { time: number },
): Pack {
  let offset = 0;
  let keyCount = 0;
  const entries = chunks.map((chunk): ChunkEntry => {
    const { session, source, home, readerVersion, isWhole, written, bytes } = chunk;
    const extent = [offset, bytes.length, checksumOf(bytes)] as const;
    const keys = [keyCount, keyCount + chunk.keys.length] as const;
    offset += bytes.length;
    keyCount = keys[1];
    return { session, source, home, readerVersion, isWhole, written, replaces: chunk.replaces, extent, keys };
  });
  const stamps = checkpoints.map(({ path, stamp, readerVersion, written, failure }): Stamp =>
    failure === undefined ? [path, stamp, readerVersion, written] : [path, stamp, readerVersion, written, failure],
  );
  const vital = {
    notes: JSON.stringify({ format: FORMAT, after, replaces, people } satisfies Notes),
    forgettings: JSON.stringify(forgettings),
    chunks: JSON.stringify(entries),
  };
  const sections = {
    keys: chunks.map(({ keys }) => new Uint8Array(keys.buffer, keys.byteOffset, keys.byteLength)),
    facts: chunks.map(({ bytes }) => bytes),
    stamps: JSON.stringify(stamps),
    checkpoints: JSON.stringify(checkpoints),
  };
  return Pack.of('facts', sections, { vital, time });
}

/** Each source's latest. */
export const stampsIn = packIndex({
  entriesOf: stampsOf,
  keyOf: (stamp) => stamp[0],
  valueOf: (stamps) => stamps.reduce((latest, stamp) => (stamp[3] >= latest[3] ? stamp : latest)),
});

const stampSetOf = oncePer((pack: Pack) => new Set(stampsOf(pack)));
const checkpointsByPath = oncePer((pack: Pack) => groupBy(checkpointsOf(pack), ({ path }) => path));

/** A source's latest. It opens only the pack that has it, as all the checkpoints of a history are slow to parse. */
export function checkpointIn(packs: readonly Pack[], path: string): Checkpoint | undefined {
  const stamp = stampsIn(packs).get(path);
  if (!stamp) return undefined;
  const pack = packs.findLast((one) => stampSetOf(one).has(stamp))!;
  return checkpointsByPath(pack)
    .get(path)
    ?.findLast(({ written }) => written === stamp[3]);
}

export const peopleIn = (packs: readonly Pack[]): Notes['people'] =>
  packs
    .flatMap((pack) => notesOf(pack).people ?? [])
    .sort((a, b) => a.written - b.written)
    .reduce<Notes['people']>((all, { written, names }) => ({ written, names: { ...all?.names, ...names } }), null);

/** `chunks` are of one session and source, oldest first. */
function replacedAmong(chunks: readonly StoredChunk[]): StoredChunk[] {
  const lastReplaced = new Map<number, number>();
  for (const { replaces, written } of chunks) for (const checksum of replaces) lastReplaced.set(checksum, written);
  return chunks.filter(({ extent, written }) => written < (lastReplaced.get(extent[2]) ?? 0));
}

/** A chunk that a later one has taken in no longer stands, but lies in its pack until that is written anew. */
function standingAmong(chunks: StoredChunk[]): readonly StoredChunk[] {
  if (chunks.length === 1) return chunks;
  chunks.sort((a, b) => a.written - b.written);
  if (chunks.every(({ replaces }) => replaces.length === 0)) return chunks;
  const replaced = new Set([...groupBy(chunks, ({ source }) => source).values()].flatMap(replacedAmong));
  return chunks.filter((chunk) => !replaced.has(chunk));
}

/** Each session's chunks that still stand, oldest first. */
export const standingIn = packIndex({ entriesOf: chunksOf, keyOf: ({ session }) => session, valueOf: standingAmong });

export function replacedTest(packs: readonly Pack[]): (chunk: StoredChunk) => boolean {
  const standing = standingIn(packs);
  return (chunk) => !standing.get(chunk.session)!.includes(chunk);
}
