import { groupBy } from '../../model/collections';
import { findingsIn, wasteIn } from '../findings';
import { splitBy } from '../groups';
import type { History } from '../history';
import { periodsOf } from '../periods';
import { select, type Filter } from '../selection';
import { totalsIn } from '../totals';
import { medianCostOf, openedIn, pullRequestRows, shippedIn } from './rows';

/** A day has too few pull requests for a median, so all but short spans go by week or month. */
const MOST_BARS = 26;

export type PullRequestReport = ReturnType<typeof pullRequestReport>;

/** All that the panel shows of pull requests. */
export function pullRequestReport(history: History, { filter }: { filter?: Filter }) {
  const selection = select(history, filter);
  const sessionsOf = splitBy(history, selection.sessions, 'pr');
  const { unit, periods, keyOf } = periodsOf(history, selection, MOST_BARS);
  const opened = groupBy(openedIn(history, filter), ({ openedAt }) => keyOf(Date.parse(openedAt!)));
  return {
    totals: totalsIn(selection),
    shipped: shippedIn(history, filter),
    rows: pullRequestRows(history, filter).map((row) => ({
      ...row,
      openedOn: row.openedAt && history.calendar.dayOf(Date.parse(row.openedAt)),
      waste: wasteIn(findingsIn(history, { sessions: sessionsOf.get(row.key) ?? [] }), row),
    })),
    unit,
    periods,
    /** For each period, that of the pull requests opened in it. */
    medians: periods.map(({ key }) => medianCostOf(opened.get(key) ?? [])),
  };
}
