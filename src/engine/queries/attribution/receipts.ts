import {
  isCatchAll,
  packReceipt,
  RECEIPT_GROUPINGS,
  Tally,
  unpackRows,
  type ReceiptGrouping,
  type ReceiptRow,
} from '../../../analysis/attribution/receipt';
import { baseName, isAbsolute } from '../../../model/paths';
import type { History } from '../../history';
import { RequestError } from '../../options';
import { select, type Filter, type Selected } from '../selection';
import { findSession } from '../sessions';
import { selectedParts } from './parts';

export { RECEIPT_GROUPINGS, type ReceiptGrouping, type ReceiptRow };

export interface AttributionRequest {
  readonly filter?: Filter;
  /** A key, an id or a unique start of one. */
  readonly session?: string;
  readonly by: ReceiptGrouping;
}

/** A turn's number means something only within its session, and a file's path only within its project. */
function qualifier(by: ReceiptGrouping, sessions: readonly Selected[]): (source: string, of: Selected) => string {
  if (by === 'turn' && sessions.length > 1) return (source, { key }) => `${source} of ${key}`;
  if (by !== 'file' || new Set(sessions.map(({ usage }) => usage.project)).size < 2) return (source) => source;
  return (source, { usage: { project } }) =>
    project === null || isAbsolute(source) || source.startsWith('~') ? source : `${baseName(project)}/${source}`;
}

/** Where a selection's dollars went, dearest first. The rows add up to its cost. */
export async function attribution(
  history: History,
  { filter, session, by }: AttributionRequest,
): Promise<{ rows: ReceiptRow[] }> {
  if (!RECEIPT_GROUPINGS.includes(by)) throw new RequestError(`Group by one of ${RECEIPT_GROUPINGS.join(', ')}.`);
  const only = session === undefined ? null : findSession(history, session);
  const selection = select(history, filter);
  const sessions = selection.sessions.filter(({ key }) => only === null || key === only);
  const receipts = await selectedParts(history, { ...selection, sessions }, 'receipt', async (cut, includes) => {
    const { attributionOf } = await import('../../../analysis/attribution');
    return packReceipt(attributionOf(cut, includes));
  });
  const qualified = qualifier(by, sessions);
  const tally = new Tally();
  for (const [selected, receipt] of receipts) {
    for (const { source, costUsd } of unpackRows(receipt[by]))
      tally.add(isCatchAll(source) ? source : qualified(source, selected), costUsd);
  }
  return { rows: tally.dearestFirst() };
}
