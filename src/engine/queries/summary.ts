import { monthOf, weekOf, type Day } from '../../model/calendar';
import { compareText, descending, entryOf, groupBy } from '../../model/collections';
import type { Totals, Usage } from '../../model/totals';
import type { History } from '../history';
import { cutTo, type BucketColumns } from '../rollups';
import { Rows } from './rows';
import { select, type Filter, type Selected } from './selection';
import { qualityTotalsOf, type QualityTotals } from './signals/quality';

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

export interface Summary {
  readonly totals: Totals & Partial<QualityTotals>;
  /** Periods in order of time; all else dearest first. */
  readonly rows: (SummaryRow & Partial<QualityTotals>)[];
}

export function bucketsIn(sessions: readonly Selected[]): Rows<BucketColumns> {
  const rows = new Rows<BucketColumns>();
  for (const { columns, buckets } of sessions) rows.addAll(columns.buckets.items, buckets);
  return rows;
}

export const costOf = (buckets: Rows<BucketColumns>): number | null => buckets.sum(({ costUsd }) => costUsd);

export const usageIn = (buckets: Rows<BucketColumns>): Usage => ({
  calls: buckets.total(({ calls }) => calls),
  userPrompts: buckets.total(({ userPrompts }) => userPrompts),
  toolCalls: buckets.total(({ toolCalls }) => toolCalls),
  toolErrors: buckets.total(({ toolErrors }) => toolErrors),
  tokens: {
    input: buckets.sum(({ tokens }) => tokens.input),
    cacheRead: buckets.sum(({ tokens }) => tokens.cacheRead),
    cacheWrite: buckets.sum(({ tokens }) => tokens.cacheWrite),
    output: buckets.sum(({ tokens }) => tokens.output),
    reasoning: buckets.sum(({ tokens }) => tokens.reasoning),
  },
  costUsd: costOf(buckets),
  vendorCostUsd: buckets.sum(({ vendorCostUsd }) => vendorCostUsd),
  creditsUsd: buckets.sum(({ creditsUsd }) => creditsUsd),
  unpricedCalls: buckets.total(({ unpricedCalls }) => unpricedCalls),
  partialCalls: buckets.total(({ partialCalls }) => partialCalls),
});

export const totalsOf = (sessions: readonly Selected[]): Totals => ({
  sessions: sessions.length,
  ...usageIn(bucketsIn(sessions)),
});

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
  readonly sessions: number;
}

const emptyGroup = (key: string) => ({
  key,
  buckets: new Rows<BucketColumns>(),
  sessions: 0,
  last: null as Selected | null,
});

/** Periods in order of time; all else dearest first. */
export function groupsBy(history: History, sessions: readonly Selected[], by: Grouping): Group[] {
  const groups = new Map<string, ReturnType<typeof emptyGroup>>();
  const keyOf: KeyOf = KEYS[by];
  let group: ReturnType<typeof emptyGroup> | undefined;
  for (const session of sessions) {
    for (const bucket of session.buckets) {
      const key = keyOf(history, session, bucket);
      if (group?.key !== key) group = entryOf(groups, key, emptyGroup);
      if (group.last !== session) group.sessions++;
      group.last = session;
      group.buckets.add(session.columns.buckets.items, bucket);
    }
  }
  return Array.from(groups.values(), (group) => ({ group, rank: by in PERIOD_KEYS ? null : costOf(group.buckets) }))
    .sort((a, b) => descending(a.rank, b.rank) || compareText(a.group.key, b.group.key))
    .map(({ group }) => group);
}

export const rowOf = ({ key, buckets, sessions }: Group): SummaryRow => ({ key, sessions, ...usageIn(buckets) });

export const rowsBy = (history: History, sessions: readonly Selected[], by: Grouping): SummaryRow[] =>
  groupsBy(history, sessions, by).map(rowOf);

export interface SummaryRequest {
  readonly filter?: Filter;
  readonly by?: Grouping;
  /** Adds sessions per outcome and the pooled one-shot rate, to the totals and to each row. */
  readonly quality?: boolean;
}

export function summary(history: History, { filter, by = 'day', quality }: SummaryRequest): Summary {
  const { sessions } = select(history, filter);
  const [totals, rows] = [totalsOf(sessions), rowsBy(history, sessions, by)];
  if (!quality) return { totals, rows };
  const groups = splitBy(history, sessions, by);
  return {
    totals: { ...totals, ...qualityTotalsOf(history, sessions) },
    rows: rows.map((row) => ({ ...row, ...qualityTotalsOf(history, groups.get(row.key)!) })),
  };
}
