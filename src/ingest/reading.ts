// From logs to stored facts: only what is new is read.
import { compareText, groupBy } from '../model/collections';
import { lazy } from '../model/memo';
import { readerOf } from '../readers';
import type { Checkpoint, NewChunk, StoredChunk } from '../store/fact-packs';
import type { Store } from '../store/store';
import type { Source } from './discovery';
import type { EarlyAnalysis, EarlyPack } from './early-rollups';
import type { Pool } from './pool';
import { rereadChunks } from './rewrites';
import type { ReadJob, ReadResult } from './read-source';

/** So much work pays for one more thread, which takes its time to start and to compile its code, and its memory. */
const WORK_OF_THREAD = { logBytes: 64 << 20, sources: 2000 };
/** Each share of a source begins with a look over all of it. */
const SHARES = { bytes: 128 << 20, most: 8 };
/** A session is analysed whole, so threads that all analyse long ones at once would take much memory. */
const MOST_EARLY_BYTES = 64 << 20;
/** So few logs are those of live sessions, which are better assembled where they stay in memory. */
const FEW_SOURCES = 2;

type SizedJob = ReadJob & { readonly bytes: number };

function jobsFor(source: Source, store: Store): SizedJob[] {
  const { version, divisibleFormat } = readerOf(source.agent)!;
  const last = store.checkpointOf(source.path);
  const cursor = last?.readerVersion === version && last.stamp.startsWith(store.stampFor('')) ? last.cursor : null;
  const bytes = cursor && source.size > last!.size ? source.size - last!.size : source.size;
  const isOutdated = last !== undefined && last.readerVersion < version && last.failure === undefined;
  const outdated = isOutdated
    ? { cursor: last.cursor, isUnchanged: last.stamp.endsWith(` ${source.stamp}`) }
    : undefined;
  if (cursor !== null || source.format !== divisibleFormat || bytes <= SHARES.bytes)
    return [{ source, cursor, bytes, outdated, mayRollUp: !last && bytes <= MOST_EARLY_BYTES }];
  const count = Math.min(SHARES.most, Math.ceil(bytes / SHARES.bytes));
  return Array.from({ length: count }, (_, index) => ({
    source,
    cursor,
    bytes: bytes / count,
    share: { index, count },
  }));
}

function addCounts(
  earlier: Readonly<Record<string, number>> = {},
  more: Readonly<Record<string, number>>,
): Record<string, number> {
  const counts = new Map(Object.entries(earlier));
  for (const [name, count] of Object.entries(more)) counts.set(name, (counts.get(name) ?? 0) + count);
  return Object.fromEntries(counts);
}

/** The read of a source from those of two of its shares. */
function joinShares(a: ReadResult, b: ReadResult): ReadResult {
  if ('failure' in a) return a;
  if ('failure' in b) return b;
  return {
    chunks: [...a.chunks, ...b.chunks],
    cursor: { ...(a.cursor as object), ...(b.cursor as object) },
    fromStart: true,
    isIntact: false,
    skipped: a.skipped + b.skipped,
    unknown: addCounts(a.unknown, b.unknown),
  };
}

/** What the store gets for one read. `stored` gives what it has of that source. */
function additionsFor(
  { path, agent, size, stamp }: Source,
  read: ReadResult,
  store: Store,
  stored: () => readonly StoredChunk[] | undefined,
): { checkpoint: Checkpoint; chunks: NewChunk[] } {
  const { version: readerVersion } = readerOf(agent)!;
  const source = { path, stamp: store.stampFor(stamp), agent, readerVersion, size };
  if ('failure' in read)
    return { chunks: [], checkpoint: { ...source, cursor: null, skipped: 0, unknown: {}, failure: read.failure } };
  const earlier = read.fromStart ? undefined : store.checkpointOf(path);
  const skipped = (earlier?.skipped ?? 0) + read.skipped;
  const unknown = addCounts(earlier?.unknown, read.unknown);
  const before = read.fromStart && stored();
  return {
    chunks: before ? rereadChunks(before, read, readerVersion) : read.chunks,
    checkpoint: { cursor: read.cursor, skipped, unknown, ...source },
  };
}

interface SourcesRead {
  /** The sources that should be tried again, with why they failed. */
  readonly failures: Map<Source, string>;
  readonly early: EarlyPack[];
}

/** Adds the sources' new facts to the store. */
export async function readSources(
  store: Store,
  pool: Pool,
  sources: readonly Source[],
  analysis: EarlyAnalysis,
  onRead: (fraction: number) => void,
): Promise<SourcesRead> {
  // The largest go first, so that the threads finish together.
  const jobs = sources.flatMap((source) => jobsFor(source, store)).sort((a, b) => b.bytes - a.bytes);
  const total = jobs.reduce((sum, { bytes }) => sum + bytes, 0);
  const workers = Math.round(Math.max(total / WORK_OF_THREAD.logBytes, jobs.length / WORK_OF_THREAD.sources));
  let done = 0;
  const early: EarlyPack[] = [];
  const results = await pool.map('read', jobs, {
    isLarge: workers > 0,
    mostThreads: workers + 1,
    setting: sources.length > FEW_SOURCES && store.forgotten().isEmpty ? analysis : undefined,
    onGathered: (packs) => early.push(...packs),
    onResult(_, i) {
      done += jobs[i]!.bytes;
      onRead(done / (total || 1));
    },
  });

  const stored = lazy(() => groupBy([...store.chunks().values()].flat(), ({ source }) => source));
  const failures = new Map<Source, string>();
  const additions: ReturnType<typeof additionsFor>[] = [];
  const reads = new Map<Source, ReadResult>();
  jobs.forEach(({ source }, i) =>
    reads.set(source, reads.has(source) ? joinShares(reads.get(source)!, results[i]!) : results[i]!),
  );
  reads.forEach((result, source) => {
    if ('failure' in result && !result.isLasting) failures.set(source, result.failure);
    else additions.push(additionsFor(source, result, store, () => stored().get(source.path)));
  });
  // Sums, and the home of a session that two homes hold, must not follow from the order of reading.
  additions.sort((a, b) => compareText(a.checkpoint.path, b.checkpoint.path));
  if (additions.length > 0)
    store.addFacts(
      additions.map(({ checkpoint }) => checkpoint),
      additions.flatMap(({ chunks }) => chunks),
    );
  return { failures, early };
}
