// What there is to read, in pieces and in an order that keep all threads busy.
import path from 'node:path';
import { compareText, groupBy } from '../model/collections';
import { readerOf } from '../readers';
import type { Store } from '../store/store';
import type { Source } from './discovery';
import type { ReadJob } from './read-source';

/** A job with more of the work than this goes first, so that the threads finish together. */
const LARGE_JOB = 1 / 32;
/** Each share begins with a look over the whole source. */
const SHARES = { bytes: 128 << 20, most: 8 };

export type SizedJob = ReadJob & { readonly bytes: number };

export function jobsFor(source: Source, store: Store): SizedJob[] {
  const { version, divisibleFormat } = readerOf(source.agent)!;
  const last = store.checkpoints().get(source.path);
  const cursor = last?.readerVersion === version && last.stamp.startsWith(store.stampFor('')) ? last.cursor : null;
  const bytes = cursor && source.size > last!.size ? source.size - last!.size : source.size;
  const isOutdated = last !== undefined && last.readerVersion < version && last.failure === undefined;
  const outdated = isOutdated
    ? { cursor: last.cursor, isUnchanged: last.stamp.endsWith(` ${source.stamp}`) }
    : undefined;
  if (cursor !== null || source.format !== divisibleFormat || bytes <= SHARES.bytes)
    return [{ source, cursor, bytes, outdated }];
  const count = Math.min(SHARES.most, Math.ceil(bytes / SHARES.bytes));
  return Array.from({ length: count }, (_, index) => ({
    source,
    cursor,
    bytes: bytes / count,
    share: { index, count },
  }));
}

/**
 * A lane for each agent. Its logs go by time, which mixes projects: what V8 compiles for one project's logs alone, it
 * throws away at the next's. The logs in a folder named after a log are of its session, and follow it.
 */
export function lanesOf(jobs: readonly SizedJob[], totalBytes: number): SizedJob[][] {
  let last: { folder: string; time: number } | undefined;
  const ordered = jobs
    .toSorted((a, b) => compareText(a.source.path, b.source.path))
    .map((job) => {
      const { path: file, modifiedAt: time } = job.source;
      if (!last || !file.startsWith(last.folder))
        last = { folder: file.slice(0, file.lastIndexOf('.')) + path.sep, time };
      return { job, time: last.time, weight: job.bytes > LARGE_JOB * totalBytes ? job.bytes : 0 };
    })
    .sort((a, b) => b.weight - a.weight || b.time - a.time)
    .map(({ job }) => job);
  return [...groupBy(ordered, ({ source }) => source.agent).values()];
}
