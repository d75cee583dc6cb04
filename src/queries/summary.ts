import type { Totals } from '../model/totals';
import type { History } from './history';
import { type SummaryRow, type Grouping, rowsIn, splitBy } from './groups';
import { select, type Filter } from './selection';
import { qualityTotalsOf, type QualityTotals } from './quality/quality';
import { totalsIn } from './totals';

export interface Summary {
  readonly totals: Totals & Partial<QualityTotals>;
  /** Periods in order of time; all else most expensive first. */
  readonly rows: (SummaryRow & Partial<QualityTotals>)[];
}

export interface SummaryRequest {
  readonly filter?: Filter;
  readonly by?: Grouping;
  /** Adds sessions per outcome and the pooled one-shot rate, to the totals and to each row. */
  readonly quality?: boolean;
}

export function summary(history: History, { filter, by = 'day', quality }: SummaryRequest): Summary {
  const selection = select(history, filter);
  const { sessions } = selection;
  const [totals, rows] = [totalsIn(selection), rowsIn(history, selection, by)];
  if (!quality) return { totals, rows };
  const groups = splitBy(history, sessions, by);
  return {
    totals: { ...totals, ...qualityTotalsOf(history, sessions) },
    rows: rows.map((row) => ({ ...row, ...qualityTotalsOf(history, groups.get(row.key)!) })),
  };
}
