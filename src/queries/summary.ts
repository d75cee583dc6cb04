import type { Totals } from '../model/totals';
import type { History, TotalsHistory } from './history';
import { type SummaryRow, type Grouping, groupKeyOf, rowsIn, splitBy } from './groups';
import { pullRequestRows, shippedIn, type PullRequestRow, type Shipped } from './pull-requests/rows';
import { select, type Filter } from './selection';
import { qualityTotalsOf, type QualityTotals } from './quality/quality';
import { totalsIn } from './totals';

export interface Summary {
  readonly totals: Totals & Partial<QualityTotals>;
  /** Periods in order of time; all else most expensive first. */
  readonly rows: (SummaryRow & Partial<QualityTotals & PullRequestRow>)[];
  /** By pull request only. */
  readonly shipped?: Shipped;
}

export interface SummaryRequest {
  readonly filter?: Filter;
  readonly by?: Grouping;
}

const BY_PROJECT: readonly Grouping[] = ['project', 'branch', 'pr'];

/** Joining projects takes a few milliseconds, which a plain summary from the command line would notice. */
const needsProjects = ({ project, folders, branch, pr }: Filter, by: Grouping) =>
  BY_PROJECT.includes(by) || (project ?? folders ?? branch ?? pr) !== undefined;

export function summary(history: TotalsHistory, { filter = {}, by = 'day' }: SummaryRequest): Summary {
  const rollups = needsProjects(filter, by) ? history.rollups : history.unjoinedRollups;
  const selection = select(history, filter, undefined, rollups);
  const totals = totalsIn(selection);
  if (by === 'pr') return { totals, rows: pullRequestRows(history, filter), shipped: shippedIn(history, filter) };
  return { totals, rows: rowsIn(history, selection, by) };
}

/** Adds sessions per outcome and the pooled one-shot rate, to the totals and to each row. */
export function summaryWithQuality(history: History, { filter, by = 'day' }: SummaryRequest): Summary {
  const { totals, rows, ...rest } = summary(history, { filter, by });
  const { sessions } = select(history, filter);
  const groups = splitBy(history, sessions, by);
  return {
    ...rest,
    totals: { ...totals, ...qualityTotalsOf(history, sessions) },
    rows: rows.map((row) => ({ ...row, ...qualityTotalsOf(history, groups.get(groupKeyOf(row)) ?? []) })),
  };
}
