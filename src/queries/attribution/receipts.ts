import {
  isCatchAll,
  RECEIPT_GROUPINGS,
  CostsBySource,
  type ReceiptGrouping,
  type ReceiptRow,
} from '../../analysis/attribution/receipt';
import { entryOf } from '../../model/collections';
import { addCost, isExact, noCost, type Cost } from '../../model/cost';
import { isAbsolute } from '../../model/paths';
import type { History } from '../history';
import { RequestError } from '../../model/request-error';
import { breakdownsIn, selectionFor, type BreakdownRequest, type SelectedBreakdown } from '../breakdowns';
import type { Selected, Selection } from '../selection';
import { costIn } from '../rows';
import { bucketsIn, gapsAround, selectionCost } from '../totals';

export interface AttributionRequest extends BreakdownRequest {
  readonly by: ReceiptGrouping;
}

/** A turn's number means something only within its session, and a file's path only within its project. */
export function namerFor(
  history: History,
  by: ReceiptGrouping,
  parts: readonly SelectedBreakdown[],
): (source: string, session: Selected) => string {
  if (by === 'turn' && parts.length > 1)
    return (source, { key }) => (isCatchAll(source) ? source : `${source} of ${key}`);
  const isOneProject = parts.every(({ session }) => session.origin.project === parts[0]!.session.origin.project);
  if (by !== 'file' || isOneProject) return (source) => source;
  return (source, { origin: { project } }) =>
    project === null || isCatchAll(source) || isAbsolute(source) || source.startsWith('~')
      ? source
      : `${history.projects.labelOf(project)}/${source}`;
}

export function receiptOf(history: History, parts: readonly SelectedBreakdown[], by: ReceiptGrouping): ReceiptRow[] {
  const nameOf = namerFor(history, by, parts);
  const costs = new CostsBySource();
  for (const { session, columns, at } of parts)
    for (const { source, costUsd } of columns.receipt[by].at(at)) costs.add(nameOf(source, session), costUsd);
  return costs.mostExpensiveFirst();
}

export interface ReceiptFocus {
  readonly by: ReceiptGrouping;
  readonly source: string;
}

/** What each session adds to one row of a selection's receipt. Sessions that lack the row are left out. */
export async function partsOfRow(history: History, selection: Selection, { by, source }: ReceiptFocus) {
  const parts = await breakdownsIn(history, selection);
  const nameOf = namerFor(history, by, parts);
  return new Map(
    parts.flatMap(({ session, columns, at }) => {
      const row = columns.receipt[by].at(at).find((each) => nameOf(each.source, session) === source);
      return row ? [[session, row.costUsd] as const] : [];
    }),
  );
}

/** What the sessions that used each tool lack. A receipt has no row for a tool whose calls have no price, but its context has. */
function gapsByTool(parts: readonly SelectedBreakdown[]): Map<string, Cost> {
  const gaps = new Map<string, Cost>();
  for (const { session, columns, at } of parts) {
    const cost = costIn(bucketsIn([session]));
    if (isExact(cost)) continue;
    const sources = [...columns.receipt.tool.at(at), ...columns.context.at(at)].map(({ source }) => source);
    for (const source of new Set(sources)) addCost(entryOf(gaps, source, noCost), cost);
  }
  return gaps;
}

/**
 * Where a selection's dollars went, most expensive first. The rows add up to the total. A tool's row lacks what its own
 * sessions lack, and any other row what the total lacks, as an unpriced call could belong to it.
 */
export async function attribution(history: History, { by, ...request }: AttributionRequest) {
  if (!RECEIPT_GROUPINGS.includes(by)) throw new RequestError(`Group by one of ${RECEIPT_GROUPINGS.join(', ')}.`);
  const selection = selectionFor(history, request);
  const parts = await breakdownsIn(history, selection);
  const total = selectionCost(selection);
  const ofTools = by === 'tool' ? gapsByTool(parts) : null;
  const around = gapsAround(selection);
  const gapsOf = (source: string): Cost =>
    ofTools && !isCatchAll(source) ? { ...(ofTools.get(source) ?? noCost()), ...around } : total;
  const rows = receiptOf(history, parts, by);
  return { rows, rowsWithGaps: rows.map((row) => ({ ...gapsOf(row.source), ...row })), total };
}
