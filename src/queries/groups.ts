// Splits selected buckets by period, model, project and the like.
import { monthOf, weekOf, type Day } from '../model/calendar';
import { compareText, descending, distinct, entryOf, groupBy } from '../model/collections';
import { sumOf } from '../model/tokens';
import type { Totals } from '../model/totals';
import type { History } from './history';
import { memoized } from '../model/memo';
import { cutTo, type BucketColumns } from '../rollups';
import { Rows } from './rows';
import type { Selected, UnreadableLog } from './selection';
import { usdIn, usageIn, type Lacking, callsIn } from './totals';

export const PERIOD_KEYS = { day: (day: Day) => day, week: weekOf, month: monthOf };

type KeyOf = (history: History, session: Selected, bucket: number) => string;

const periodKey =
  (keyOfDay: (day: Day) => string): KeyOf =>
  ({ calendar }, { columns }, bucket) =>
    keyOfDay(calendar.dayOf(columns.buckets.items.time.at(bucket)));

/** Each key is also the value that filters for its row. */
const KEYS = {
  day: periodKey(PERIOD_KEYS.day),
  week: periodKey(PERIOD_KEYS.week),
  month: periodKey(PERIOD_KEYS.month),
  model: (_, { columns }, bucket) => columns.buckets.items.model.at(bucket),
  agent: (_, { usage }) => usage.agent,
  project: (_, { usage }) => usage.project ?? '',
  branch: (_, { columns }, bucket) => columns.buckets.items.branch.at(bucket) ?? '',
  person: (history, { usage }) => history.personOf(usage.home),
} satisfies Record<string, KeyOf>;

export type Grouping = keyof typeof KEYS;
export const GROUPINGS = Object.keys(KEYS) as Grouping[];

export interface SummaryRow extends Totals {
  readonly key: string;
}

/** The sessions again for each key, each with that key's buckets only. */
export function splitBy(history: History, sessions: readonly Selected[], by: Grouping): Map<string, Selected[]> {
  const groups = new Map<string, Selected[]>();
  for (const session of sessions) {
    const own = groupBy(session.buckets, (bucket) => KEYS[by](history, session, bucket));
    for (const [key, buckets] of own) entryOf(groups, key, () => []).push(cutTo(session, buckets));
  }
  return groups;
}

/** The buckets with one key, not yet added up. */
export interface Group {
  readonly key: string;
  readonly buckets: Rows<BucketColumns>;
  readonly sessions: readonly Selected[];
}

const emptyGroup = (key: string) => ({
  key,
  buckets: new Rows<BucketColumns>(),
  sessions: [] as Selected[],
});

/** Periods in order of time; all else most expensive first. */
export function groupsBy(history: History, sessions: readonly Selected[], by: Grouping): Group[] {
  const groups = new Map<string, ReturnType<typeof emptyGroup>>();
  const keyOf: KeyOf = KEYS[by];
  let group: ReturnType<typeof emptyGroup> | undefined;
  for (const session of sessions) {
    for (const bucket of session.buckets) {
      const key = keyOf(history, session, bucket);
      if (group?.key !== key) group = entryOf(groups, key, emptyGroup);
      if (group.sessions.at(-1) !== session) group.sessions.push(session);
      group.buckets.add(session.columns.buckets.items, bucket);
    }
  }
  return Array.from(groups.values(), (group) => ({ group, rank: by in PERIOD_KEYS ? null : usdIn(group.buckets) }))
    .sort((a, b) => descending(a.rank, b.rank) || compareText(a.group.key, b.group.key))
    .map(({ group }) => group);
}

const rowOf = ({ key, buckets, sessions }: Group): SummaryRow => ({
  key,
  sessions: sessions.length,
  ...usageIn(buckets),
});

/** Whether a log that could not be read may hold calls with this key. */
function mayHold(history: History, { agent, home, modifiedAt }: UnreadableLog, by: Grouping, key: string): boolean {
  if (by === 'agent') return agent === key;
  if (by === 'person') return home === null || history.personOf(home) === key;
  if (modifiedAt === null || !(by in PERIOD_KEYS)) return true;
  return key <= PERIOD_KEYS[by as keyof typeof PERIOD_KEYS](history.calendar.dayOf(modifiedAt));
}

/** Makes a selection's groups into rows, each of which lacks what may belong to it. */
export function rowMaker(history: History, selection: Lacking, by: Grouping): (group: Group) => SummaryRow {
  const unbranched =
    by === 'branch' ? [...selection.unbranched, ...withoutBranch(selection.sessions)] : selection.unbranched;
  const unbranchedBy = splitBy(history, unbranched, by === 'branch' ? 'project' : by);
  const callsWith = memoized((key: string) => callsIn(unbranchedBy.get(key) ?? []));

  function unbranchedCallsOf({ key, sessions }: Group): number {
    if (by !== 'branch') return callsWith(key);
    const projects = key === '' ? [] : distinct(sessions.map(({ usage }) => usage.project ?? ''));
    return sumOf(projects, callsWith) ?? 0;
  }

  return (group) => ({
    ...rowOf(group),
    unreadableLogs: selection.unreadable.filter((log) => mayHold(history, log, by, group.key)).length,
    unbranchedCalls: unbranchedCallsOf(group),
  });
}

const withoutBranch = (sessions: readonly Selected[]): Selected[] =>
  sessions.flatMap((session) => {
    const buckets = session.buckets.filter((bucket) => !session.columns.buckets.items.branch.at(bucket));
    return buckets.length === 0 ? [] : cutTo(session, buckets);
  });

export const rowsIn = (history: History, selection: Lacking, by: Grouping): SummaryRow[] =>
  groupsBy(history, selection.sessions, by).map(rowMaker(history, selection, by));

/** Of just these sessions, as `totalsOf` is. */
export const rowsBy = (history: History, sessions: readonly Selected[], by: Grouping): SummaryRow[] =>
  groupsBy(history, sessions, by).map(rowOf);
