// Rollups on disk. A later pack's entry for a session replaces an earlier one's.
import type { Rollup } from '../analysis/rollup';
import type { SessionKey } from '../model/session';
import { isWasteful, newestToMerge } from '../store/merging';
import { Pack } from '../store/pack';
import { packIndex } from '../store/pack-index';
import { columnsIn } from './columns';
import { encodeColumns } from './columns/encode';
import { ROLLUP_SCHEMA } from './schema';

/** A merge works on objects, which take many times the room. */
const MOST_MERGED_BYTES = 4 << 20;

/** How much of a rollup is made. Details include the totals. */
export type Depth = 'totals' | 'details';

export interface AnalysisFault {
  readonly source: string;
  readonly message: string;
}

export interface RollupEntry {
  readonly key: SessionKey;
  /** How far analysis was tried. */
  readonly depth: Depth;
  /** Null for facts that make no session, and where a fault left not even totals. */
  readonly rollup: Rollup | null;
  readonly fault?: AnalysisFault;
}

/** An entry in a pack's index. */
export interface IndexEntry extends Omit<RollupEntry, 'rollup'> {
  /** Its rollup's row in the pack's columns. */
  readonly row: number | null;
  /** About how much of the pack it takes, beside the other entries. */
  readonly weight: number;
}

export const indexOf = (pack: Pack): IndexEntry[] => pack.json('index');

/** Most of a rollup is its buckets and its list of calls. */
const weightOf = (rollup: Rollup | null): number =>
  rollup ? rollup.trace.threads.reduce((sum, { calls }) => sum + calls.length, 10 + rollup.buckets.length) : 1;

/** Plain data, so that it can cross to another thread. */
export function encodeRollups(entries: readonly RollupEntry[]) {
  const rollups: Rollup[] = [];
  const index: IndexEntry[] = [];
  for (const { key, depth, fault, rollup } of entries) {
    index.push({ key, depth, fault, row: rollup && rollups.length, weight: weightOf(rollup) });
    if (rollup) rollups.push(rollup);
  }
  return { index: JSON.stringify(index), ...encodeColumns(ROLLUP_SCHEMA, rollups) };
}

export const rollupPack = (sections: ReturnType<typeof encodeRollups>): Pack => Pack.of('rollups', sections);

/** Each session's entry that no later pack has replaced. */
export const latestEntries = packIndex({
  entriesOf: indexOf,
  keyOf: ({ key }) => key,
  valueOf: (entries) => entries.at(-1)!,
});

/** One pack with those entries of `packs` that are to be kept. */
function merged(packs: readonly Pack[], isKept: (entry: IndexEntry) => boolean): Pack {
  const entries = packs.flatMap((pack) => {
    const columns = columnsIn(ROLLUP_SCHEMA, pack);
    return indexOf(pack)
      .filter(isKept)
      .map(({ key, depth, fault, row }) => ({ key, depth, fault, rollup: row === null ? null : columns.at(row) }));
  });
  return rollupPack(encodeRollups(entries as RollupEntry[]));
}

/** The same rollups, in a bounded number of packs of which none is mostly dead. */
export function mergedRollups(packs: readonly Pack[]): readonly Pack[] {
  const latest = latestEntries(packs);
  const isLive = (entry: IndexEntry) => latest.get(entry.key) === entry;
  const lean = packs.flatMap((pack) => {
    const weights = { live: 0, dead: 0 };
    for (const entry of indexOf(pack)) weights[isLive(entry) ? 'live' : 'dead'] += entry.weight;
    if (weights.live === 0) return [];
    return isWasteful(pack, weights) ? merged([pack], isLive) : pack;
  });
  const newest = newestToMerge(lean, MOST_MERGED_BYTES);
  if (newest.length === 0) return lean;
  const lastOf = new Map(newest.flatMap(indexOf).map((entry) => [entry.key, entry]));
  return [...lean.slice(0, -newest.length), merged(newest, (entry) => lastOf.get(entry.key) === entry)];
}

/** The same rollups with no trace of these sessions, not even in an entry that has been replaced. */
export const withoutSessions = (packs: readonly Pack[], keys: ReadonlySet<SessionKey>): Pack[] =>
  packs.map((pack) =>
    indexOf(pack).some(({ key }) => keys.has(key)) ? merged([pack], ({ key }) => !keys.has(key)) : pack,
  );
