// The one path from log to store: read what is new, then make the rollups that this outdates.
import { groupBy } from '../model/collections';
import type { SessionKey } from '../model/session';
import { readerOf } from '../readers';
import { bytesOf, type Checkpoint, type NewChunk } from '../store/fact-packs';
import type { Store } from '../store/store';
import type { Source } from './discovery';
import { familiesOf } from './families';
import type { Pool } from './pool';
import type { PriceSettings } from './price-settings';
import { replaceChunks } from './rewrites';
import type { FamilyJob } from './tasks/analyse';

/** Below these, starting a thread takes longer than it saves. */
const WORTH_THREADS = { logBytes: 48 << 20, sources: 1500, factBytes: 2 << 20 };

function addCounts(
  earlier: Readonly<Record<string, number>> = {},
  more: Readonly<Record<string, number>>,
): Record<string, number> {
  const counts = new Map(Object.entries(earlier));
  for (const [name, count] of Object.entries(more)) counts.set(name, (counts.get(name) ?? 0) + count);
  return Object.fromEntries(counts);
}

/** Adds the sources' new facts to the store. Returns those that could not be read, with the reason. */
export async function readSources(
  store: Store,
  pool: Pool,
  unordered: readonly Source[],
  onRead: (share: number) => void,
): Promise<Map<Source, string>> {
  const known = store.checkpoints();
  // Largest first, so that the threads finish together.
  const bySize = unordered.toSorted((a, b) => b.size - a.size);
  const jobs = bySize.map((source) => {
    const last = known.get(source.path);
    const isResumable =
      last?.readerVersion === readerOf(source.agent)!.version && last.stamp.startsWith(store.stampFor(''));
    return { source, cursor: isResumable ? last.cursor : null };
  });
  const unread = jobs.reduce(
    (sum, { source, cursor }) => sum + source.size - (cursor ? known.get(source.path)!.size : 0),
    0,
  );
  if (jobs.length > WORTH_THREADS.sources || (jobs.length > 1 && unread > WORTH_THREADS.logBytes)) pool.widen();
  const lanes = [...groupBy(jobs, ({ source }) => source.agent).values()];
  const sources = lanes.flat().map(({ source }) => source);
  const results = await pool.map('read', lanes, onRead);

  const stored = groupBy([...store.chunks().values()].flat(), ({ source }) => source);
  const failures = new Map<Source, string>();
  const checkpoints: Checkpoint[] = [];
  const chunks: NewChunk[][] = [];
  results.forEach((result, i) => {
    const source = sources[i]!;
    if ('failure' in result) return void failures.set(source, result.failure);
    const { path, agent, size } = source;
    const last = known.get(path);
    const { version: readerVersion } = readerOf(agent)!;
    const isOutdated =
      last !== undefined &&
      last.readerVersion < readerVersion &&
      !last.lossy &&
      last.stamp === store.stampFor(source.stamp);
    const old = result.fromStart ? stored.get(path) : undefined;
    const { chunks: fresh, lossy } = old
      ? replaceChunks(old, result.chunks, isOutdated)
      : { chunks: result.chunks, lossy: last?.lossy ?? false };
    const earlier = result.fromStart ? undefined : last;
    const skipped = (earlier?.skipped ?? 0) + result.skipped;
    const unknown = addCounts(earlier?.unknown, result.unknown);
    checkpoints.push({
      path,
      stamp: store.stampFor(source.stamp),
      agent,
      readerVersion,
      size,
      cursor: result.cursor,
      skipped,
      unknown,
      lossy,
    });
    chunks.push(fresh);
  });
  if (checkpoints.length > 0) store.addFacts(checkpoints, chunks.flat());
  return failures;
}

export function familyJobs(store: Store, sessions: readonly SessionKey[], prices: PriceSettings): FamilyJob[] {
  const all = store.chunks();
  return familiesOf(all, sessions).map((family) => ({
    prices,
    chunks: family
      .flatMap((key) => all.get(key) ?? [])
      .map((chunk) => {
        const { session, source, home, commit } = chunk;
        return { session, source, home, commit, bytes: bytesOf(chunk) };
      }),
  }));
}

/** Brings the rollups up to date with the facts. */
export async function analyseStale(store: Store, pool: Pool, prices: PriceSettings): Promise<void> {
  const sizeOf = ({ chunks }: FamilyJob) => chunks.reduce((sum, { bytes }) => sum + bytes.length, 0);
  const jobs = familyJobs(store, store.staleSessions(), prices).sort((a, b) => sizeOf(b) - sizeOf(a));
  if (jobs.length > 1 && jobs.reduce((sum, job) => sum + sizeOf(job), 0) > WORTH_THREADS.factBytes) pool.widen();
  store.addRollups((await pool.map('analyse', [jobs])).flat());
}
