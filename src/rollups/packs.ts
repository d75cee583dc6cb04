// Rollups are a cache of what analysis made of each session. A later pack's replace an earlier one's.
import { ROLLUP_LAYOUT } from './layout';
import type { SessionKey } from '../model/session';
import { columnsIn } from './columns';
import { sectionsOf } from './columns/sections';
import { tapeOf, type Tape } from './columns/tape';
import { Pack } from '../store/pack';

/** Stands in for the rollup of a session that could not be analysed. */
export interface AnalysisFault {
  readonly source: string;
  readonly message: string;
}

/** Null for facts that make no session. */
export type EncodedRollup = readonly [SessionKey, Tape | AnalysisFault | null];

export interface RollupIndex {
  /** Each row's session. */
  readonly keys: SessionKey[];
  /** How many values each row has. */
  readonly weights: number[];
  /** Those that have no rollup, whatever an earlier pack holds. */
  readonly without: [SessionKey, AnalysisFault | null][];
}

export const encodeRollup = (rollup: unknown): Tape => tapeOf(ROLLUP_LAYOUT, rollup);

export const indexOf = (pack: Pack): RollupIndex => pack.json('index');

export function rollupPack(rollups: readonly EncodedRollup[]): Pack {
  const index: RollupIndex = { keys: [], weights: [], without: [] };
  const tapes: Tape[] = [];
  for (const [key, rollup] of rollups) {
    if (rollup === null || 'message' in rollup) index.without.push([key, rollup]);
    else {
      index.keys.push(key);
      index.weights.push(rollup.numbers.length + rollup.texts.length);
      tapes.push(rollup);
    }
  }
  return Pack.of('rollups', { index: JSON.stringify(index), ...sectionsOf(ROLLUP_LAYOUT, tapes) });
}

export function analysisFaultsIn(packs: readonly Pack[]): [SessionKey, AnalysisFault][] {
  const faults = new Map<SessionKey, AnalysisFault | null>();
  for (const { keys, without } of packs.map(indexOf)) {
    if (faults.size > 0) for (const key of keys) faults.delete(key);
    for (const [key, fault] of without) faults.set(key, fault);
  }
  return [...faults].filter((entry): entry is [SessionKey, AnalysisFault] => entry[1] !== null);
}

/** For each pack: how much of it a later one has replaced, how much not, and the sessions for which it stands. */
export function weighRollups(packs: readonly Pack[]) {
  const later = new Set<SessionKey>();
  const weighed = packs.toReversed().map((pack) => {
    const { keys, weights, without } = indexOf(pack);
    const own = { live: 0, dead: 0, keys: new Set<SessionKey>() };
    [...keys, ...without.map(([key]) => key)].forEach((key, row) => {
      own[later.has(key) ? 'dead' : 'live'] += weights[row] ?? 1;
      if (!later.has(key)) own.keys.add(key);
      later.add(key);
    });
    return own;
  });
  return weighed.reverse();
}

/** One pack with the latest rollup of each session, or of `only` these. */
export function mergedRollups(packs: readonly Pack[], only?: ReadonlySet<SessionKey>): Pack {
  const latest = new Map<SessionKey, () => EncodedRollup[1]>();
  for (const pack of packs) {
    const { keys, without } = indexOf(pack);
    const columns = columnsIn(ROLLUP_LAYOUT, pack);
    keys.forEach((key, row) => latest.set(key, () => encodeRollup(columns.at(row))));
    for (const [key, fault] of without) latest.set(key, () => fault);
  }
  return rollupPack([...latest].filter(([key]) => only?.has(key) ?? true).map(([key, read]) => [key, read()]));
}
