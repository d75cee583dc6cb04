// From stored facts to rollups, a family of sessions at a time.
import { groupBy } from '../model/collections';
import type { SessionKey } from '../model/session';
import { bytesOf, keysOf, type StoredChunk } from '../store/fact-packs';
import type { Pack } from '../store/pack';
import { rollupPack } from '../rollups/packs';
import type { Store } from '../store/store';
import { familiesOf } from '../rollups/families';
import type { HeadStart } from './head-start';
import type { Pool } from './pool';
import type { PriceSettings } from '../settings/prices';
import type { FamilyJob } from '../rollups/analyse';

/** Below these, a thread takes longer to start and to compile its code than it saves. */
const WORTH_THREADS = { factBytes: 12 << 20, families: 1500 };
/** Bounds memory where all of history is analysed anew, as after an upgrade. */
const MOST_AT_ONCE = { factBytes: 24 << 20, families: 6000 };

function familyChunks(store: Store, sessions: readonly SessionKey[]): StoredChunk[][] {
  const all = store.chunks();
  return familiesOf(all, sessions).map((family) => family.flatMap((key) => all.get(key) ?? []));
}

const forgottenAmong = (store: Store, family: readonly StoredChunk[]) =>
  store.forgotten().isEmpty ? null : store.forgotten().relativesAmong(family.map(keysOf));

const jobOf = (store: Store, family: readonly StoredChunk[], prices: PriceSettings): FamilyJob => ({
  prices,
  forgotten: forgottenAmong(store, family),
  chunks: family.map((chunk) => {
    const { session, source, home, readerVersion, isWhole, written } = chunk;
    return { session, source, home, readerVersion, isWhole, written, bytes: bytesOf(chunk) };
  }),
});

export const familyJobs = (store: Store, sessions: readonly SessionKey[], prices: PriceSettings): FamilyJob[] =>
  familyChunks(store, sessions).map((family) => jobOf(store, family, prices));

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
  const guessFor = (family: StoredChunk[]) =>
    forgottenAmong(store, family) ? undefined : headStart?.rollupsOf(family);
  const left = families.filter((family) => !guessFor(family));
  const isLarge = factBytesIn(left) > WORTH_THREADS.factBytes || left.length > WORTH_THREADS.families;
  const packs: Pack[] = [];
  for (const slice of slicesOf(families)) {
    const early = slice.map(guessFor);
    const jobs = slice.filter((_, i) => !early[i]).map((family) => jobOf(store, family, prices));
    const late = (await pool.map('analyse', [jobs], { isLarge })).values();
    packs.push(rollupPack(early.flatMap((rollups) => rollups ?? late.next().value!)));
  }
  store.addRollups(packs);
}
