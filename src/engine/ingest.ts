// The one path from log to store: read what is new, then make the rollups that this outdates.
import { compareText, groupBy } from '../model/collections';
import type { SessionKey } from '../model/session';
import { readerOf } from '../readers';
import { bytesOf, type Checkpoint, type NewChunk, type StoredChunk } from '../store/fact-packs';
import type { Pack } from '../store/pack';
import { rollupPack } from '../store/rollup-packs';
import type { Store } from '../store/store';
import type { Source } from './discovery';
import { familiesOf } from './families';
import type { HeadStart } from './head-start';
import type { Pool } from './pool';
import type { PriceSettings } from './price-settings';
import { replaceChunks } from './rewrites';
import type { FamilyJob } from './tasks/analyse';

/** Below these, a thread takes longer to start and to compile its code than it saves. */
const WORTH_THREADS = { logBytes: 32 << 20, sources: 1000, factBytes: 12 << 20, families: 1500 };
/** Bounds memory where all of history is analysed anew, as after an upgrade. */
const MOST_AT_ONCE = { factBytes: 24 << 20, families: 6000 };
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

const factBytesIn = (families: readonly StoredChunk[][]) =>
  families.reduce((sum, family) => family.reduce((bytes, { extent }) => bytes + extent[1], sum), 0);

/** In order, and each of about `MOST_AT_ONCE`. */
function slicesOf(families: readonly StoredChunk[][]): StoredChunk[][][] {
  let share = 0;
  const sliceOf = (family: StoredChunk[]) =>
    Math.floor((share += Math.max(factBytesIn([family]) / MOST_AT_ONCE.factBytes, 1 / MOST_AT_ONCE.families)));
  return [...groupBy(families, sliceOf).values()];
}

/** Brings the rollups up to date with the facts. */
export async function analyseStale(
  store: Store,
  pool: Pool,
  prices: PriceSettings,
  headStart?: HeadStart,
): Promise<void> {
  const families = familyChunks(store, store.staleSessions());
  const left = families.filter((family) => !headStart?.rollupsOf(family));
  const isLarge = factBytesIn(left) > WORTH_THREADS.factBytes || left.length > WORTH_THREADS.families;
  const packs: Pack[] = [];
  for (const slice of slicesOf(families)) {
    const early = slice.map((family) => headStart?.rollupsOf(family));
    const jobs = slice.filter((_, i) => !early[i]).map((family) => jobOf(family, prices));
    const late = (await pool.map('analyse', [jobs], { isLarge })).values();
    packs.push(rollupPack(early.flatMap((rollups) => rollups ?? late.next().value!)));
  }
  store.addRollups(packs);
}
