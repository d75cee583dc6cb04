// Adds up selected buckets, together with what they lack.
import type { Cost } from '../model/cost';
import type { Totals, Usage } from '../model/totals';
import type { BucketColumns } from '../rollups';
import { costIn, Rows } from './rows';
import type { SelectedTotals, Selection } from './selection';

export function bucketsIn(sessions: readonly SelectedTotals[]): Rows<BucketColumns> {
  const rows = new Rows<BucketColumns>();
  for (const { columns, buckets } of sessions) rows.addAll(columns.buckets.items, buckets);
  return rows;
}

export const usdIn = (buckets: Rows<BucketColumns>): number | null => buckets.sum(({ costUsd }) => costUsd);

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
  costUsd: usdIn(buckets),
  vendorCostUsd: buckets.sum(({ vendorCostUsd }) => vendorCostUsd),
  creditsUsd: buckets.sum(({ creditsUsd }) => creditsUsd),
  unpricedCalls: buckets.total(({ unpricedCalls }) => unpricedCalls),
  partialCalls: buckets.total(({ partialCalls }) => partialCalls),
  mismatchedCalls: buckets.total(({ mismatchedCalls }) => mismatchedCalls),
  missingLogs: buckets.total(({ missingLogs }) => missingLogs),
});

/** Of just these sessions. A selection can lack more than they do, which `totalsIn` tells. */
export const totalsOf = (sessions: readonly SelectedTotals[]): Totals => ({
  sessions: sessions.length,
  ...usageIn(bucketsIn(sessions)),
});

export type Lacking = Pick<Selection<SelectedTotals>, 'sessions' | 'unreadable' | 'unbranched'>;

export const callsIn = (sessions: readonly SelectedTotals[]) => bucketsIn(sessions).total(({ calls }) => calls);

/** What a selection lacks besides what its sessions do. */
export const gapsAround = ({ unreadable, unbranched }: Omit<Lacking, 'sessions'>) => ({
  unreadableLogs: unreadable.length,
  unbranchedCalls: callsIn(unbranched),
});

export const totalsIn = (selection: Lacking): Totals => ({ ...totalsOf(selection.sessions), ...gapsAround(selection) });

export const selectionCost = (selection: Lacking): Cost => ({
  ...costIn(bucketsIn(selection.sessions)),
  ...gapsAround(selection),
});
