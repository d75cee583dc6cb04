// The one path from log to store: read what is new, then make the rollups that this outdates.
import { compareText, groupBy } from '../model/collections';
import type { SessionKey } from '../model/session';
import { readerOf } from '../readers';
import { bytesOf, type Checkpoint, type NewChunk, type StoredChunk } from '../store/fact-packs';
import type { Store } from '../store/store';
import type { Source } from './discovery';
import { familiesOf } from './families';
import type { HeadStart } from './head-start';
import type { Pool } from './pool';
import type { PriceSettings } from './price-settings';
import { replaceChunks } from './rewrites';
import type { FamilyJob } from './tasks/analyse';

/** Below these, a thread takes longer to start and to compile its code than it saves. */
const WORTH_THREADS = { logBytes: 32 << 20, sources: 1000, factBytes: 12 << 20, families: 4000 };
/** A source with more of the work than this goes first, so that the threads finish together. */
const LARGE_SHARE = 1 / 32;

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
  headStart: HeadStart,
  onRead: (share: number) => void,
): Promise<Map<Source, string>> {
  const known = store.checkpoints();
  const total = unordered.reduce((sum, { size }) => sum + size, 0);
  const weightOf = ({ size }: Source) => (size > LARGE_SHARE * total ? size : 0);
  // By path, a session's logs are neighbours.
  const ordered = unordered.toSorted((a, b) => weightOf(b) - weightOf(a) || compareText(a.path, b.path));
  const jobs = ordered.map((source) => {
    const last = known.get(source.path);
    const isResumable =
      last?.readerVersion === readerOf(source.agent)!.version && last.stamp.startsWith(store.stampFor(''));
    return { source, cursor: isResumable ? last.cursor : null };
  });
  const unread = jobs.reduce(
    (sum, { source, cursor }) => sum + source.size - (cursor ? known.get(source.path)!.size : 0),
    0,
  );
  const lanes = [...groupBy(jobs, ({ source }) => source.agent).values()];
  const sources = lanes.flat().map(({ source }) => source);
  let done = 0;
  const results = await pool.map('read', lanes, {
    isLarge: jobs.length > WORTH_THREADS.sources || unread > WORTH_THREADS.logBytes,
    meanwhile: headStart.analyseNext,
    onResult(result, i) {
      if ('chunks' in result) headStart.add(result.chunks, i);
      onRead((done += sources[i]!.size) / (total || 1));
    },
  });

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

function familyChunks(store: Store, sessions: readonly SessionKey[]): StoredChunk[][] {
  const all = store.chunks();
  return familiesOf(all, sessions).map((family) => family.flatMap((key) => all.get(key) ?? []));
}

const jobOf = (family: readonly StoredChunk[], prices: PriceSettings): FamilyJob => ({
  prices,
  chunks: family.map((chunk) => {
    const { session, source, home, commit } = chunk;
    return { session, source, home, commit, bytes: bytesOf(chunk) };
  }),
});

export const familyJobs = (store: Store, sessions: readonly SessionKey[], prices: PriceSettings): FamilyJob[] =>
  familyChunks(store, sessions).map((family) => jobOf(family, prices));

/** Brings the rollups up to date with the facts. */
export async function analyseStale(
  store: Store,
  pool: Pool,
  prices: PriceSettings,
  headStart?: HeadStart,
): Promise<void> {
  const families = familyChunks(store, store.staleSessions());
  const early = families.map((family) => headStart?.rollupsOf(family));
  const jobs = families.flatMap((family, i) => (early[i] ? [] : jobOf(family, prices)));
  const bytes = jobs.flatMap(({ chunks }) => chunks).reduce((sum, chunk) => sum + chunk.bytes.length, 0);
  const isLarge = bytes > WORTH_THREADS.factBytes || jobs.length > WORTH_THREADS.families;
  const late = (await pool.map('analyse', [jobs], { isLarge })).values();
  store.addRollups(early.flatMap((rollups) => rollups ?? late.next().value!));
}
