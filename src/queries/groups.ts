// Splits selected buckets by period, model, project and the like.
import { monthOf, weekOf, type Day } from '../model/calendar';
import { compareText, descending, entryOf, groupBy } from '../model/collections';
import type { Totals } from '../model/totals';
import type { TotalsHistory } from './history';
import { memoized } from '../model/memo';
import { cutTo, type BucketColumns } from '../rollups';
import { Rows } from './rows';
import type { SelectedTotals, UnreadableLog } from './selection';
import { usdIn, usageIn, type Lacking, callsIn } from './totals';

export const PERIOD_KEYS = { day: (day: Day) => day, week: weekOf, month: monthOf };

type KeyOf = (history: TotalsHistory, session: SelectedTotals, bucket: number) => string;

const periodKey =
  (keyOfDay: (day: Day) => string): KeyOf =>
  ({ calendar }, { columns }, bucket) =>
    keyOfDay(calendar.dayOf(columns.buckets.items.time.at(bucket)));

/** A branch belongs to its project, so two projects' `main` are two groups. No name holds this character. */
const IN_PROJECT = '\0';

/** Each key is also the value that filters for its row, a branch's once `namesOf` has taken it apart. */
const KEYS = {
  day: periodKey(PERIOD_KEYS.day),
  week: periodKey(PERIOD_KEYS.week),
  month: periodKey(PERIOD_KEYS.month),
  model: (_, { columns }, bucket) => columns.buckets.items.model.at(bucket),
  agent: (_, { origin }) => origin.agent,
  project: (_, { origin }) => origin.project ?? '',
  branch: (_, { columns, origin }, bucket) => {
    const branch = columns.buckets.items.branch.at(bucket);
    return branch ? branch + IN_PROJECT + (origin.project ?? '') : '';
  },
  pr: ({ pullRequests }, { columns }, bucket) => pullRequests.keyOf(columns.buckets.items.segment.at(bucket)),
  person: (history, { origin }) => history.personOf(origin.home),
} satisfies Record<string, KeyOf>;

export type Grouping = keyof typeof KEYS;
export const GROUPINGS = Object.keys(KEYS) as Grouping[];

export interface SummaryRow extends Totals {
  readonly key: string;
  /** In a branch's row: the key of its project. */
  readonly project?: string;
  /** In a project's or a branch's row: what views call the project. */
  readonly projectLabel?: string;
}

export function namesOf(history: TotalsHistory, by: Grouping, key: string): Omit<SummaryRow, keyof Totals> {
  if (by === 'project') return { key, projectLabel: history.projects.labelOf(key) };
  if (by !== 'branch' || key === '') return { key };
  const [branch, project] = key.split(IN_PROJECT) as [string, string];
  return { key: branch, project, projectLabel: history.projects.labelOf(project) };
}

/** The key of the group that a row was made from. */
export const groupKeyOf = ({ key, project }: SummaryRow): string =>
  project === undefined ? key : key + IN_PROJECT + project;

/** The sessions again for each key, each with that key's buckets only. */
export function splitBy<S extends SelectedTotals>(
  history: TotalsHistory,
  sessions: readonly S[],
  by: Grouping,
): Map<string, S[]> {
  const groups = new Map<string, S[]>();
  for (const session of sessions) {
    const own = groupBy(session.buckets, (bucket) => KEYS[by](history, session, bucket));
    for (const [key, buckets] of own) entryOf(groups, key, () => []).push(cutTo(session, buckets));
  }
  return groups;
}

/** The buckets with one key, not yet added up. */
export interface Group<S = SelectedTotals> {
  readonly key: string;
  readonly buckets: Rows<BucketColumns>;
  readonly sessions: S[];
}

/** Periods in order of time; all else most expensive first. */
export function groupsBy<S extends SelectedTotals>(
  history: TotalsHistory,
  sessions: readonly S[],
  by: Grouping,
): Group<S>[] {
  const groups = new Map<string, Group<S>>();
  const emptyGroup = (key: string): Group<S> => ({ key, buckets: new Rows(), sessions: [] });
  const keyOf: KeyOf = KEYS[by];
  for (const session of sessions) {
    for (const bucket of session.buckets) {
      const group = entryOf(groups, keyOf(history, session, bucket), emptyGroup);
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
function mayHold(
  history: TotalsHistory,
  { agent, home, modifiedAt }: UnreadableLog,
  by: Grouping,
  key: string,
): boolean {
  if (by === 'agent') return agent === key;
  if (by === 'person') return home === null || history.personOf(home) === key;
  if (modifiedAt === null || !(by in PERIOD_KEYS)) return true;
  return key <= PERIOD_KEYS[by as keyof typeof PERIOD_KEYS](history.calendar.dayOf(modifiedAt));
}

/** Makes a selection's groups into rows, each of which lacks what may belong to it. */
export function rowMaker(history: TotalsHistory, selection: Lacking, by: Grouping): (group: Group) => SummaryRow {
  const unbranched =
    by === 'branch' ? [...selection.unbranched, ...withoutBranch(selection.sessions)] : selection.unbranched;
  const unbranchedBy = splitBy(history, unbranched, by === 'branch' ? 'project' : by);
  const callsWith = memoized((key: string) => callsIn(unbranchedBy.get(key) ?? []));

  function unbranchedCallsOf({ key, sessions }: Group): number {
    if (by !== 'branch') return callsWith(key);
    return key === '' ? 0 : callsWith(sessions[0]!.origin.project ?? '');
  }

  return (group) => ({
    ...rowOf(group),
    ...namesOf(history, by, group.key),
    unreadableLogs: selection.unreadable.filter((log) => mayHold(history, log, by, group.key)).length,
    unbranchedCalls: unbranchedCallsOf(group),
  });
}

const withoutBranch = (sessions: readonly SelectedTotals[]): SelectedTotals[] =>
  sessions.flatMap((session) => {
    const buckets = session.buckets.filter((bucket) => !session.columns.buckets.items.branch.at(bucket));
    return buckets.length === 0 ? [] : cutTo(session, buckets);
  });

export const rowsIn = (history: TotalsHistory, selection: Lacking, by: Grouping): SummaryRow[] =>
  groupsBy(history, selection.sessions, by).map(rowMaker(history, selection, by));

/** Of just these sessions, as `totalsOf` is. */
export const rowsBy = (history: TotalsHistory, sessions: readonly SelectedTotals[], by: Grouping): SummaryRow[] =>
  groupsBy(history, sessions, by).map(rowOf);
