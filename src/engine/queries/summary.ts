import { weekOf } from '../../model/calendar';
import { compareText, descending, entryOf } from '../../model/collections';
import { addUsage, noUsage, type Bucket, type Totals } from '../../model/totals';
import type { History } from '../history';
import { select, type Filter, type Selected } from './selection';
import { qualityTotalsOf, type QualityTotals } from './signals/quality';

type KeyOf = (history: History, session: Selected, bucket: Bucket) => string;

/** Each key is also the value that filters for its row. */
const KEYS = {
  day: ({ calendar }, _, { time }) => calendar.dayOf(time),
  week: ({ calendar }, _, { time }) => weekOf(calendar.dayOf(time)),
  month: ({ calendar }, _, { time }) => calendar.dayOf(time).slice(0, 7),
  model: (_history, _session, { model }) => model,
  agent: (_, { usage }) => usage.agent,
  project: (_, { usage }) => usage.project ?? '',
  branch: (_history, _session, { branch }) => branch ?? '',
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

export function totalsOf(sessions: readonly Selected[]): Totals {
  const totals = { sessions: sessions.length, ...noUsage() };
  for (const { buckets } of sessions) for (const bucket of buckets) addUsage(totals, bucket);
  return totals;
}

/** The sessions again for each key, each with that key's buckets only. */
export function splitBy(history: History, sessions: readonly Selected[], by: Grouping): Map<string, Selected[]> {
  const groups = new Map<string, (Selected & { buckets: Bucket[] })[]>();
  for (const session of sessions) {
    for (const bucket of session.buckets) {
      const group = entryOf(groups, KEYS[by](history, session, bucket), () => []);
      if (group.at(-1)?.key === session.key) group.at(-1)!.buckets.push(bucket);
      else group.push({ key: session.key, usage: session.usage, buckets: [bucket], whole: false });
    }
  }
  return groups;
}

export function rowsBy(history: History, sessions: readonly Selected[], by: Grouping): SummaryRow[] {
  const isPeriod = by === 'day' || by === 'week' || by === 'month';
  const rows = new Map<string, { row: SummaryRow; last: Selected | null }>();
  const rowFor = (key: string) => ({ row: { key, sessions: 0, ...noUsage() }, last: null });
  const keyOf: KeyOf = KEYS[by];
  for (const session of sessions) {
    for (const bucket of session.buckets) {
      const entry = entryOf(rows, keyOf(history, session, bucket), rowFor);
      if (entry.last !== session) entry.row.sessions++;
      entry.last = session;
      addUsage(entry.row, bucket);
    }
  }
  return Array.from(rows.values(), ({ row }) => row).sort(
    (a, b) => (isPeriod ? 0 : descending(a.costUsd, b.costUsd)) || compareText(a.key, b.key),
  );
}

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
