// Keeps the rollups up to date with the stored facts.
import { distinct, groupBy } from '../model/collections';
import type { Session, SessionKey } from '../model/session';
import { endOf, lackingDetails, rollupsIn } from '../rollups';
import { analyseFamilies, assembleFamily, JOB_SIZE, type FamilyFacts } from '../rollups/analyse';
import { familiesOf } from '../rollups/families';
import { mergedRollups, rollupPack, withoutSessions, type Depth } from '../rollups/packs';
import { bytesOf, keysOf, type StoredChunk } from '../store/fact-packs';
import { checksumOf, type Pack } from '../store/pack';
import type { Store } from '../store/store';
import type { EarlyPack } from './early-rollups';
import type { Inventory } from './inventory';
import { threadCount, type Pool } from './pool';

/** Of `JOB_SIZE`. Each job's pack has a cost in every later query. */
const SMALLEST_JOB = 1 / 8;
/** With fewer jobs, a thread takes longer to start and to compile its code than it saves. */
const JOBS_WORTH_THREADS = 4;
/** The facts of all these are in memory together. */
const JOBS_AT_ONCE = 16;
/** So few families are at work or on screen, and will soon be wanted whole again. More would only flush the cache. */
const FEW_FAMILIES = 2;

/** Sessions that must be assembled together. One that is known only from a fork's copies has no chunks. */
interface Family {
  readonly keys: readonly SessionKey[];
  readonly chunks: readonly StoredChunk[];
}

function familiesIn(store: Store, sessions: readonly SessionKey[]): Family[] {
  const all = store.chunks();
  return familiesOf(all, sessions).map((keys) => ({ keys, chunks: keys.flatMap((key) => all.get(key) ?? []) }));
}

const factsOf = ({ store, prices }: Inventory, { keys, chunks }: Family): FamilyFacts => ({
  keys,
  prices,
  forgotten: store.forgotten().isEmpty ? null : store.forgotten().relativesAmong(chunks.map(keysOf)),
  chunks: chunks.map((chunk) => {
    const { session, source, home, readerVersion, isWhole, written } = chunk;
    return { session, source, home, readerVersion, isWhole, written, bytes: bytesOf(chunk) };
  }),
});

/** The stored facts of these sessions and their relatives, which any thread can assemble. */
export const familyFactsOf = (inventory: Inventory, keys: readonly SessionKey[]): FamilyFacts[] =>
  familiesIn(inventory.store, keys).map((family) => factsOf(inventory, family));

/** A family's sessions, which are kept for as long as their facts and the prices stay the same. */
function cachedSessions(inventory: Inventory, facts: FamilyFacts): Promise<Session[]> {
  const { chunks, prices, forgotten } = facts;
  const [firstKey] = chunks.map(({ session }) => session).sort();
  // Two windows that read the same write store the same bytes, each with a time of its own.
  const inOrder = chunks.toSorted((a, b) => a.written - b.written);
  const parts = inOrder.map(({ bytes, ...chunk }) => JSON.stringify({ ...chunk, written: 0, sum: checksumOf(bytes) }));
  const madeFrom = [prices.version, forgotten?.facts.size, ...parts].join();
  const cached = inventory.assembled.entryOf(firstKey!, () => ({}));
  if (cached.madeFrom !== madeFrom) Object.assign(cached, { madeFrom, sessions: assembleFamily(facts) });
  return cached.sessions!;
}

/** These sessions and their relatives, a family at a time. */
export async function* assembledSessions(inventory: Inventory, keys: readonly SessionKey[]): AsyncGenerator<Session> {
  const families = familiesIn(inventory.store, keys);
  for (const family of families) {
    const facts = factsOf(inventory, family);
    yield* await (families.length <= FEW_FAMILIES ? cachedSessions(inventory, facts) : assembleFamily(facts));
  }
}

/** As a share of `JOB_SIZE`. */
function sizeOf({ chunks }: Family): number {
  const factBytes = chunks.reduce((sum, { extent }) => sum + extent[1], 0);
  return Math.max(factBytes / JOB_SIZE.factBytes, 1 / JOB_SIZE.families);
}

/** In order, and each of about `JOB_SIZE`, or less where that gives each of the pool's threads one. */
function jobsOf(families: readonly Family[], { threads }: Pool): Family[][] {
  const total = families.reduce((sum, family) => sum + sizeOf(family), 0);
  const jobSize = Math.min(1, Math.max(SMALLEST_JOB, total / threads));
  let before = 0;
  const jobs = groupBy(families, (family) => {
    const job = Math.floor(before / jobSize);
    before += sizeOf(family);
    return job;
  });
  return [...jobs.values()];
}

const isWorthThreads = (jobs: readonly Family[][], pool: Pool) =>
  jobs.length >= JOBS_WORTH_THREADS || (jobs.length > 1 && pool.hasWorkers);

async function packsFor(inventory: Inventory, pool: Pool, jobs: Family[][], depth: Depth, isLarge: boolean) {
  const loaded = jobs.map((families) => ({ depth, families: families.map((family) => factsOf(inventory, family)) }));
  const isLive = jobs.flat().length <= FEW_FAMILIES;
  if (isLarge || !isLive) return (await pool.map('analyse', loaded, { isLarge })).map(rollupPack);
  const packs: Pack[] = [];
  for (const job of loaded)
    packs.push(rollupPack(await analyseFamilies(job, (facts) => cachedSessions(inventory, facts))));
  return packs;
}

/**
 * The early packs that can be used, and the families that they leave to do. A rollup in them stands if its session has
 * turned out to be that one chunk, with no relatives. Any other must be replaced now, or its pack is of no use.
 */
function withEarlyPacks({ store, prices }: Inventory, families: readonly Family[], early: readonly EarlyPack[]) {
  const familyOf = new Map(families.flatMap((family) => family.keys.map((key) => [key, family] as const)));
  const usable = early.filter(
    ({ pricesVersion, madeFrom }) =>
      pricesVersion === prices.version && store.forgotten().isEmpty && madeFrom.every(([key]) => familyOf.has(key)),
  );
  const left = new Set(families);
  const madeFrom = usable.flatMap((pack) => pack.madeFrom);
  for (const [key, source, checksum] of madeFrom) {
    const family = familyOf.get(key)!;
    const chunk = family.keys.length === 1 && family.chunks.length === 1 ? family.chunks[0] : undefined;
    if (chunk?.source === source && chunk.extent[2] === checksum) left.delete(family);
  }
  return { packs: usable.map(({ sections }) => rollupPack(sections)), left: [...left] };
}

/** Sets the store's rollups to `kept`, with new ones for these families. */
async function rollUp(inventory: Inventory, pool: Pool, kept: readonly Pack[], families: Family[], depth: Depth) {
  const jobs = jobsOf(families, pool);
  // One very long session can use no worker, but can use their memory.
  if (jobs.length === 1 && families.some((family) => sizeOf(family) > JOBS_WORTH_THREADS)) pool.release();
  const isLarge = isWorthThreads(jobs, pool);
  const packs = [...kept];
  while (jobs.length > 0)
    packs.push(...(await packsFor(inventory, pool, jobs.splice(0, JOBS_AT_ONCE), depth, isLarge)));
  inventory.store.setRollups(mergedRollups(packs));
}

/** Makes a rollup for each session whose facts have changed, unless a thread has made it `early`. */
export async function rollUpStale(
  inventory: Inventory,
  pool: Pool,
  depth: Depth,
  early: readonly EarlyPack[],
): Promise<void> {
  const { store } = inventory;
  const made = withEarlyPacks(inventory, familiesIn(store, store.staleSessions()), early);
  await rollUp(inventory, pool, [...store.rollupPacks, ...made.packs], made.left, depth);
}

/**
 * Runs a change that forgets, which drops all rollups. Sessions that have nothing to do with what is forgotten get
 * theirs back, and the others' are made anew.
 */
export async function keepingRollups<T>(inventory: Inventory, change: () => T | Promise<T>): Promise<T> {
  const { store } = inventory;
  const { rollupPacks, hasStaleRollups } = store;
  const chunks = store.chunks();
  // There is no telling from the chunks what concerns a session that is known only from a fork's copies.
  const unstored = [...rollupsIn(rollupPacks).keys()].filter((key) => !chunks.has(key));
  const result = await change();
  if (hasStaleRollups) return result;
  const forgotten = store.forgotten();
  const concerned = [...chunks.values()].flat().filter((chunk) => forgotten.concerns(chunk, keysOf(chunk)));
  const touched = familiesOf(chunks, distinct([...unstored, ...concerned.map(({ session }) => session)])).flat();
  const left = touched.filter((key) => store.chunks().has(key));
  const kept = withoutSessions(rollupPacks, new Set(touched));
  await rollUp(inventory, await inventory.threads(), kept, familiesIn(store, left), 'totals');
  return result;
}

/** Adds details to the newest of the rollups that lack them: a job for each thread. No rollup may be stale. */
export async function addNewestDetails(inventory: Inventory, pool: Pool): Promise<void> {
  const { store } = inventory;
  const newestFirst = lackingDetails(store.rollupPacks).toSorted((a, b) => endOf(b) - endOf(a));
  const keys = newestFirst.map(({ key }) => key);
  const jobs = jobsOf(familiesIn(store, keys), pool);
  const isLarge = isWorthThreads(jobs, pool);
  const packs = await packsFor(inventory, pool, jobs.slice(0, threadCount()), 'details', isLarge);
  store.setRollups(mergedRollups([...store.rollupPacks, ...packs]));
}
