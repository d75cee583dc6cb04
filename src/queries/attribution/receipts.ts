import {
  isCatchAll,
  RECEIPT_GROUPINGS,
  CostsBySource,
  type ReceiptGrouping,
  type ReceiptRow,
} from '../../analysis/attribution/receipt';
import type { Cost } from '../../model/cost';
import { baseName, isAbsolute } from '../../model/paths';
import type { History } from '../history';
import { memoized } from '../../model/memo';
import { RequestError } from '../../model/request-error';
import { breakdownsIn, selectionFor, type BreakdownRequest, type SelectedBreakdown } from '../breakdowns';
import type { Selected } from '../selection';
import { selectionCost } from '../totals';

export { RECEIPT_GROUPINGS, type ReceiptGrouping, type ReceiptRow };

export interface AttributionRequest extends BreakdownRequest {
  readonly by: ReceiptGrouping;
}

type Qualifier = (source: string) => string;

const asItIs: Qualifier = (source) => source;

const inProject = (project: string | null): Qualifier =>
  memoized((source) =>
    project === null || isCatchAll(source) || isAbsolute(source) || source.startsWith('~')
      ? source
      : `${baseName(project)}/${source}`,
  );

/** A turn's number means something only within its session, and a file's path only within its project. */
function qualifiers(by: ReceiptGrouping, parts: readonly SelectedBreakdown[]): (session: Selected) => Qualifier {
  if (by === 'turn' && parts.length > 1)
    return ({ key }) =>
      (source) =>
        isCatchAll(source) ? source : `${source} of ${key}`;
  if (by !== 'file' || parts.every(({ session }) => session.usage.project === parts[0]!.session.usage.project))
    return () => asItIs;
  const ofProject = memoized(inProject);
  return ({ usage }) => ofProject(usage.project);
}

export function receiptOf(parts: readonly SelectedBreakdown[], by: ReceiptGrouping): ReceiptRow[] {
  const qualifierOf = qualifiers(by, parts);
  const tally = new CostsBySource();
  for (const { session, columns, at } of parts) {
    const rows = columns.receipt[by];
    const { source, costUsd } = rows.items;
    const qualified = qualifierOf(session);
    for (let row = rows.start(at), end = rows.end(at); row < end; row++)
      tally.add(qualified(source.at(row)), costUsd.at(row));
  }
  return tally.mostExpensiveFirst();
}

/** Where a selection's dollars went, most expensive first. The rows add up to the total, and each lacks what that lacks. */
export async function attribution(
  history: History,
  { by, ...request }: AttributionRequest,
): Promise<{ rows: ReceiptRow[]; total: Cost }> {
  if (!RECEIPT_GROUPINGS.includes(by)) throw new RequestError(`Group by one of ${RECEIPT_GROUPINGS.join(', ')}.`);
  const selection = selectionFor(history, request);
  return { rows: receiptOf(await breakdownsIn(history, selection), by), total: selectionCost(selection) };
}
