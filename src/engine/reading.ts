// From logs to stored facts: only what is new is read.
import path from 'node:path';
import { compareText, groupBy } from '../model/collections';
import { readerOf } from '../readers';
import type { Checkpoint, NewChunk, StoredChunk } from '../store/fact-packs';
import type { Store } from '../store/store';
import type { Source } from './discovery';
import type { HeadStart } from './head-start';
import type { Pool } from './pool';
import { replaceChunks } from './rewrites';
import type { ReadJob, SourceRead } from './tasks/read';

/** Below these, a thread takes longer to start and to compile its code than it saves. */
const WORTH_THREADS = { logBytes: 32 << 20, sources: 1000 };
/** A source with more of the work than this goes first, so that the threads finish together. */
const LARGE_SHARE = 1 / 32;

export interface ReadListener {
  readonly onReady?: () => void;
  readonly onRead?: (share: number) => void;
}

type SizedJob = ReadJob & { readonly bytes: number };

function jobFor(source: Source, store: Store): SizedJob {
  const last = store.checkpoints().get(source.path);
  const isResumable =
    last?.readerVersion === readerOf(source.agent)!.version && last.stamp.startsWith(store.stampFor(''));
  const cursor = isResumable ? last.cursor : null;
  return { source, cursor, bytes: cursor && source.size > last!.size ? source.size - last!.size : source.size };
}

/**
 * By time, which mixes projects: code that V8 has compiled for one project's logs alone is thrown away at the next's.
 * The logs in a folder named after a log are of its session, and follow it.
 */
function inReadingOrder(jobs: readonly SizedJob[], totalBytes: number): SizedJob[] {
  let last = { folder: '', time: 0 };
  return jobs
    .toSorted((a, b) => compareText(a.source.path, b.source.path))
    .map((job) => {
      const { path: file, modifiedAt: time } = job.source;
      if (last.folder === '' || !file.startsWith(last.folder))
        last = { folder: file.slice(0, file.lastIndexOf('.')) + path.sep, time };
      return { job, time: last.time, weight: job.bytes > LARGE_SHARE * totalBytes ? job.bytes : 0 };
    })
    .sort((a, b) => b.weight - a.weight || b.time - a.time)
    .map(({ job }) => job);
}

function addCounts(
  earlier: Readonly<Record<string, number>> = {},
  more: Readonly<Record<string, number>>,
): Record<string, number> {
  const counts = new Map(Object.entries(earlier));
  for (const [name, count] of Object.entries(more)) counts.set(name, (counts.get(name) ?? 0) + count);
  return Object.fromEntries(counts);
}

/** What the store gets for one read. `stored` is what it has of that source. */
function additionsFor(
  { path, agent, size, stamp }: Source,
  read: SourceRead,
  store: Store,
  stored: readonly StoredChunk[] | undefined,
): { checkpoint: Checkpoint; chunks: NewChunk[] } {
  const last = store.checkpoints().get(path);
  const { version: readerVersion } = readerOf(agent)!;
  const isOutdated =
    last !== undefined && last.readerVersion < readerVersion && !last.lossy && last.stamp === store.stampFor(stamp);
  const { chunks, lossy } =
    read.fromStart && stored
      ? replaceChunks(stored, read.chunks, isOutdated)
      : { chunks: read.chunks, lossy: last?.lossy ?? false };
  const earlier = read.fromStart ? undefined : last;
  const skipped = (earlier?.skipped ?? 0) + read.skipped;
  const unknown = addCounts(earlier?.unknown, read.unknown);
  const { cursor } = read;
  return {
    chunks,
    checkpoint: { path, stamp: store.stampFor(stamp), agent, readerVersion, size, cursor, skipped, unknown, lossy },
  };
}

/** Adds the sources' new facts to the store. Returns those that could not be read, with the reason. */
export async function readSources(
  store: Store,
  pool: Pool,
  sources: readonly Source[],
  headStart: HeadStart,
  { onReady, onRead }: ReadListener,
): Promise<Map<Source, string>> {
  const unordered = sources.map((source) => jobFor(source, store));
  const total = unordered.reduce((sum, { bytes }) => sum + bytes, 0);
  const lanes = [...groupBy(inReadingOrder(unordered, total), ({ source }) => source.agent).values()];
  const jobs = lanes.flat();
  let done = 0;
  const results = await pool.map('read', lanes, {
    isLarge: jobs.length > WORTH_THREADS.sources || total > WORTH_THREADS.logBytes,
    onReady,
    meanwhile: headStart.analyseNext,
    onResult(result, i) {
      if ('chunks' in result) headStart.add(result.chunks, i);
      onRead?.((done += jobs[i]!.bytes) / (total || 1));
    },
  });

  const stored = groupBy([...store.chunks().values()].flat(), ({ source }) => source);
  const failures = new Map<Source, string>();
  const additions: ReturnType<typeof additionsFor>[] = [];
  results.forEach((result, i) => {
    const { source } = jobs[i]!;
    if ('failure' in result) failures.set(source, result.failure);
    else additions.push(additionsFor(source, result, store, stored.get(source.path)));
  });
  if (additions.length > 0)
    store.addFacts(
      additions.map(({ checkpoint }) => checkpoint),
      additions.flatMap(({ chunks }) => chunks),
    );
  return failures;
}
