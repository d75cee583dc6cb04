// Rollups as queries see them. A session is a row in the columns of a pack, and becomes objects only where it is shown.
import type { Rollup, SessionUsage } from '../analysis/rollup';
import type { LayoutOf } from './columns/layout';
import { ROLLUP_LAYOUT } from './layout';
import type { SessionKey } from '../model/session';
import { columnsIn, type Columns } from './columns';
import type { Pack } from '../store/pack';
import { indexOf } from './packs';
import { oncePer } from '../model/memo';
import { checkoutsOf } from '../readers/repository';

const LAYOUT = ROLLUP_LAYOUT satisfies LayoutOf<Rollup>;

export type RollupColumns = Columns<Rollup, typeof LAYOUT>;
export type BucketColumns = RollupColumns['buckets']['items'];
export type TurnColumns = RollupColumns['turns']['items'];
export type TurnPartColumns = RollupColumns['turnParts']['items'];
export type BreakdownColumns = RollupColumns['breakdown'];

/** A session, and the part of its usage that a filter lets through. */
export interface Selected {
  readonly key: SessionKey;
  readonly usage: SessionUsage;
  readonly columns: RollupColumns;
  /** Its row in those. */
  readonly at: number;
  /** Rows of `columns.buckets.items`. */
  readonly buckets: readonly number[];
  /** Whether the filter lets all of it through. */
  readonly whole: boolean;
}

/** Each session, whole. One stays the same object for as long as its pack stays, so it can key a cache. */
export type Rollups = ReadonlyMap<SessionKey, Selected>;

const sessionsIn = oncePer((pack: Pack): Selected[] => {
  const columns = columnsIn(LAYOUT, pack) as RollupColumns;
  const { agent, home, project } = columns.usage;
  return indexOf(pack).keys.map((key, at) => ({
    key,
    usage: { agent: agent.at(at), home: home.at(at), project: project.at(at) },
    columns,
    at,
    buckets: columns.buckets.rowsAt(at),
    whole: true,
  }));
});

/** Only another session can tell the project of a worktree that was gone when its log was read. */
function joinWorktrees(rollups: Map<SessionKey, Selected>): void {
  const remotes = new Map<string, number>();
  for (const { usage, columns, at } of rollups.values()) {
    const remote = columns.remote.at(at);
    if (remote !== null && usage.project !== null)
      remotes.set(usage.project, Math.min(remote, remotes.get(usage.project) ?? remote));
  }
  const checkouts = checkoutsOf(remotes);
  for (const session of checkouts.size > 0 ? rollups.values() : []) {
    const project = checkouts.get(session.usage.project ?? '');
    if (project !== undefined) rollups.set(session.key, { ...session, usage: { ...session.usage, project } });
  }
}

export const rollupsIn = oncePer((packs: readonly Pack[]): Rollups => {
  const rollups = new Map<SessionKey, Selected>();
  for (const pack of packs) {
    for (const session of sessionsIn(pack)) rollups.set(session.key, session);
    for (const [key] of indexOf(pack).without) rollups.delete(key);
  }
  joinWorktrees(rollups);
  return rollups;
});

/** The same session with only these of its buckets. */
export const cutTo = ({ key, usage, columns, at }: Selected, buckets: readonly number[]): Selected => ({
  key,
  usage,
  columns,
  at,
  buckets,
  whole: false,
});

/** Tells whether a bucket is selected. The parts of findings and turns name it by its index within the session. */
export function bucketTest({ columns, at, buckets, whole }: Selected): (index: number) => boolean {
  if (whole) return () => true;
  const selected = new Set(buckets);
  const first = columns.buckets.start(at);
  return (index) => selected.has(first + index);
}
