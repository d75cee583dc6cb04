// Keeps the rollups up to date with the stored facts.
import { groupBy } from '../model/collections';
import type { Session, SessionKey } from '../model/session';
import { endOf, lackingDetails } from '../rollups';
import { analyseFamilies, assembleFamily, type FamilyFacts } from '../rollups/analyse';
import { familiesOf } from '../rollups/families';
import { mergedRollups, rollupPack, type Depth } from '../rollups/packs';
import { bytesOf, keysOf, type StoredChunk } from '../store/fact-packs';
import { checksumOf, type Pack } from '../store/pack';
import type { Store } from '../store/store';
import type { Inventory } from './inventory';
import { threadCount, type Pool } from './pool';

/** What one thread analyses at a time, into one pack. It bounds memory, and how long another query may have to wait. */
const JOB_SIZE = { factBytes: 2 << 20, families: 3000 };
/** With fewer jobs, a thread takes longer to start and to compile its code than it saves. */
const JOBS_WORTH_THREADS = 4;
/** The facts of all these are in memory together. */
const JOBS_AT_ONCE = 12;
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
  const parts = chunks.map(({ bytes, ...chunk }) => JSON.stringify([chunk, checksumOf(bytes)])).sort();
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

/** In order, and each of about `JOB_SIZE`. */
function jobsOf(families: readonly Family[]): Family[][] {
  let size = 0;
  const jobs = groupBy(families, ({ chunks }) => {
    const factBytes = chunks.reduce((sum, { extent }) => sum + extent[1], 0);
    size += Math.max(factBytes / JOB_SIZE.factBytes, 1 / JOB_SIZE.families);
    return Math.floor(size);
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

/** Makes a rollup for each session whose facts have changed. */
export async function rollUpStale(inventory: Inventory, pool: Pool, depth: Depth): Promise<void> {
  const { store } = inventory;
  const jobs = jobsOf(familiesIn(store, store.staleSessions()));
  const isLarge = isWorthThreads(jobs, pool);
  const packs = [...store.rollupPacks];
  while (jobs.length > 0)
    packs.push(...(await packsFor(inventory, pool, jobs.splice(0, JOBS_AT_ONCE), depth, isLarge)));
  store.setRollups(mergedRollups(packs));
}

/** Adds details to the newest of the rollups that lack them: a job for each thread. No rollup may be stale. */
export async function addNewestDetails(inventory: Inventory, pool: Pool): Promise<void> {
  const { store } = inventory;
  const newestFirst = lackingDetails(store.rollupPacks).toSorted((a, b) => endOf(b) - endOf(a));
  const keys = newestFirst.map(({ key }) => key);
  const jobs = jobsOf(familiesIn(store, keys));
  const isLarge = isWorthThreads(jobs, pool);
  const packs = await packsFor(inventory, pool, jobs.slice(0, threadCount()), 'details', isLarge);
  store.setRollups(mergedRollups([...store.rollupPacks, ...packs]));
}
