// Rollups as queries see them. A session is a row in the columns of a pack, and becomes objects only where it is shown.
import type { Rollup, SessionOrigin, SessionTotals } from '../analysis/rollup';
import type { SchemaOf } from './columns/schema';
import { ROLLUP_SCHEMA } from './schema';
import type { SessionKey } from '../model/session';
import { columnsIn, type Columns } from './columns';
import type { Pack } from '../store/pack';
import { packIndex } from '../store/pack-index';
import { indexOf, latestEntries, type IndexEntry } from './packs';
import { oncePer } from '../model/memo';

const SCHEMA = ROLLUP_SCHEMA satisfies SchemaOf<Rollup>;

export type RollupColumns = Columns<Rollup, typeof SCHEMA>;
export type TotalsColumns = Columns<SessionTotals, typeof SCHEMA>;
export type BucketColumns = TotalsColumns['buckets']['items'];
export type TurnColumns = RollupColumns['turns']['items'];
export type TurnPartColumns = RollupColumns['turnParts']['items'];
export type BreakdownColumns = RollupColumns['breakdown'];

/** A session's totals, and the part of them that a filter lets through. */
export interface SelectedTotals {
  readonly key: SessionKey;
  readonly origin: SessionOrigin & {
    /** The clone that it ran in, where its files are. In `History.rollups`, `project` can be another clone. */
    readonly checkout: string | null;
  };
  readonly columns: TotalsColumns;
  /** Its row in those. */
  readonly at: number;
  /** Rows of `columns.buckets.items`. */
  readonly buckets: readonly number[];
  /** Whether the filter lets all of it through. */
  readonly whole: boolean;
}

/** The same with the session's details. */
export interface Selected extends SelectedTotals {
  readonly columns: RollupColumns;
}

/** Each session, whole. One stays the same object for as long as its pack stays, so it can key a cache. */
export type Rollups<S = Selected> = ReadonlyMap<SessionKey, S>;

const sessionsIn = oncePer((pack: Pack): Selected[] => {
  const columns = columnsIn(SCHEMA, pack) as RollupColumns;
  const { agent, home, project } = columns.origin;
  const entries = indexOf(pack).filter(({ row }) => row !== null);
  return entries.map(({ key }, at) => ({
    key,
    origin: { agent: agent.at(at), home: home.at(at), project: project.at(at), checkout: project.at(at) },
    columns,
    at,
    buckets: columns.buckets.rowsAt(at),
    whole: true,
  }));
});

const keyedSessionsIn = oncePer((pack: Pack) =>
  indexOf(pack).map(({ key, row }) => ({ key, session: row === null ? undefined : sessionsIn(pack)[row] })),
);

export const rollupsIn: (packs: readonly Pack[]) => Rollups = packIndex({
  entriesOf: keyedSessionsIn,
  keyOf: ({ key }) => key,
  valueOf: (entries) => entries.at(-1)!.session,
  // The last digit of a sum depends on its order, which must not follow from when each rollup was made.
  isSorted: true,
});

/** Returns a function that finds the entries of a rare kind that no later pack has replaced. */
function latestWhere(test: (entry: IndexEntry) => boolean): (packs: readonly Pack[]) => IndexEntry[] {
  const entriesOf = oncePer((pack: Pack) => indexOf(pack).filter(test));
  return (packs) => packs.flatMap(entriesOf).filter((entry) => latestEntries(packs).get(entry.key) === entry);
}

const withOnlyTotals = latestWhere(({ depth }) => depth === 'totals');
const withFaults = latestWhere(({ fault }) => fault !== undefined);

export const lackingDetails = oncePer((packs: readonly Pack[]): SelectedTotals[] =>
  withOnlyTotals(packs).flatMap(({ key }) => rollupsIn(packs).get(key) ?? []),
);

/** The sessions whose analysis failed. */
export const faultsIn = oncePer((packs: readonly Pack[]) =>
  withFaults(packs).map(({ key, row, fault }) => ({ key, hasTotals: row !== null, ...fault! })),
);

/** The same session with only these of its buckets. */
export const cutTo = <S extends SelectedTotals>(session: S, buckets: readonly number[]): S => ({
  ...session,
  buckets,
  whole: false,
});

export const endOf = ({ columns, at }: SelectedTotals): number => columns.row.endedAt.at(at);

/** Tells whether a bucket is selected. The parts of findings and turns name it by its index within the session. */
export function bucketTest({ columns, at, buckets, whole }: SelectedTotals): (index: number) => boolean {
  if (whole) return () => true;
  const selected = new Set(buckets);
  const first = columns.buckets.start(at);
  return (index) => selected.has(first + index);
}
