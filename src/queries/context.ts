import { ContextTally, type ContextRow } from '../analysis/context';
import type { History } from './history';
import { breakdownsFor, type BreakdownRequest } from './breakdowns';

export async function context(history: History, request: BreakdownRequest): Promise<{ rows: ContextRow[] }> {
  const tally = new ContextTally();
  for (const { columns, at } of await breakdownsFor(history, request)) {
    const { kind, source, count, bytes } = columns.context.items;
    for (let row = columns.context.start(at), end = columns.context.end(at); row < end; row++)
      tally.add(kind.at(row), source.at(row), count.at(row), bytes.at(row));
  }
  return { rows: tally.rows() };
}
