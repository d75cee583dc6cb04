// A selection's cost by pull request, and how much of it led to one, or to a commit.
import { median } from '../../analysis/quality/comparison';
import { derivedCost, isLowerBound, sumOfCosts, type Cost } from '../../model/cost';
import { NO_PULL_REQUEST } from '../../model/pull-requests';
import { noUsage } from '../../model/totals';
import { bucketTest, cutTo } from '../../rollups';
import { rowsIn, splitBy, type SummaryRow } from '../groups';
import type { TotalsHistory } from '../history';
import { select, type Filter, type SelectedTotals, type Selection } from '../selection';
import { selectionCost } from '../totals';
import type { PullRequest } from '.';

export interface PullRequestRow extends SummaryRow {
  readonly commits: number;
  /** Always a well-formed https address. */
  readonly url: string | null;
  readonly branch: string | null;
  /** When it was opened or, where no log shows that, first linked to. In ISO 8601. */
  readonly openedAt: string | null;
}

export function commitsIn(sessions: readonly SelectedTotals[]): number {
  const commitsOf = (session: SelectedTotals) =>
    session.columns.commitBuckets.at(session.at).filter(bucketTest(session)).length;
  return sessions.reduce((sum, session) => sum + commitsOf(session), 0);
}

/** Those that a filter lets through, whether or not any cost belongs to them. */
function namedIn(history: TotalsHistory, filter: Filter): PullRequest[] {
  const { sessions, cut } = select(history, { ...filter, pr: undefined });
  const wanted = select(history, filter).cut.pr;
  const selected = new Set(sessions.map(({ key }) => key));
  return history.pullRequests.all.filter(
    ({ key, branch, mentions }) =>
      (wanted?.includes(key) ?? true) &&
      (cut.branch?.includes(branch ?? '') ?? true) &&
      mentions.some(({ session, time }) => selected.has(session.key) && time >= cut.from && time < cut.to),
  );
}

/** Most expensive first. They add up to the selection's total. */
export function pullRequestRows(history: TotalsHistory, filter: Filter = {}): PullRequestRow[] {
  const selection = select(history, filter);
  const sessionsOf = splitBy(history, selection.sessions, 'pr');
  const withoutCost = namedIn(history, filter).filter(({ key }) => !sessionsOf.has(key));
  const emptyRows = withoutCost.map(({ key }) => ({ key, sessions: 0, ...noUsage() }));
  return [...rowsIn(history, selection, 'pr'), ...emptyRows].map((row) => {
    const { url = null, branch = null, time = 0 } = history.pullRequests.get(row.key) ?? {};
    const openedAt = time > 0 ? new Date(time).toISOString() : null;
    return { ...row, commits: commitsIn(sessionsOf.get(row.key) ?? []), url, branch, openedAt };
  });
}

/** Those with any work that were opened within a filter's dates. Each has its whole cost, whatever the filter cuts off. */
export function openedIn(history: TotalsHistory, filter: Filter = {}): PullRequestRow[] {
  const { from, to } = select(history, filter).cut;
  const whole = new Map(rowsIn(history, select(history, { own: filter.own }), 'pr').map((row) => [row.key, row]));
  return pullRequestRows(history, { ...filter, since: undefined, until: undefined })
    .filter(({ openedAt }) => openedAt !== null && Date.parse(openedAt) >= from && Date.parse(openedAt) < to)
    .map((row) => ({ ...row, ...whole.get(row.key) }))
    .filter(({ calls, costUsd }) => calls > 0 || costUsd !== null);
}

/** One with no price counts as zero, since leaving it out could raise the median, which would then be no lower bound. */
export function medianCostOf(rows: readonly Cost[]): Cost {
  const sum = sumOfCosts(rows);
  const usd = median(Float64Array.from(rows, ({ costUsd }) => costUsd ?? 0));
  return derivedCost(sum, usd === 0 && isLowerBound(sum) ? null : usd);
}

function costWhere(selection: Selection<SelectedTotals>, test: (segment: number) => boolean): Cost {
  const sessions = selection.sessions.map((session) => {
    const { segment } = session.columns.buckets.items;
    return cutTo(
      session,
      session.buckets.filter((bucket) => test(segment.at(bucket))),
    );
  });
  const cost = selectionCost({ ...selection, sessions });
  const isEmpty = sessions.every(({ buckets }) => buckets.length === 0);
  return isEmpty && selectionCost(selection).costUsd !== null ? derivedCost(cost, 0) : cost;
}

export type Shipped = ReturnType<typeof shippedIn>;

export function shippedIn(history: TotalsHistory, filter: Filter = {}) {
  const { pullRequests } = history;
  const selection = select(history, filter);
  return {
    commits: commitsIn(selection.sessions),
    /** Of the pull requests that were opened within the filter's dates. */
    median: medianCostOf(openedIn(history, filter)),
    inPullRequests: costWhere(selection, (segment) => pullRequests.keyOf(segment) !== NO_PULL_REQUEST),
    /** It led to neither a commit nor a pull request, as far as the logs show. */
    withoutCommit: costWhere(selection, (segment) => !pullRequests.isCommitted(segment)),
  };
}
