import { ContextTable, isFileRow, type ContextRow } from '../../analysis/context';
import { breakdownsIn, selectionFor, type BreakdownRequest } from '../breakdowns';
import type { History } from '../history';
import { namerFor } from './receipts';

/** What filled the context of a selection. An instruction file has the name that the selection's receipt gives it. */
export async function context(history: History, request: BreakdownRequest): Promise<{ rows: ContextRow[] }> {
  const parts = await breakdownsIn(history, selectionFor(history, request));
  const fileName = namerFor(history, 'file', parts);
  const table = new ContextTable();
  for (const { session, columns, at } of parts)
    for (const row of columns.context.at(at))
      table.add(row.kind, isFileRow(row) ? fileName(row.source, session) : row.source, row.count, row.bytes);
  return { rows: table.rows() };
}
