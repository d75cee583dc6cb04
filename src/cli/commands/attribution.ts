import { Option } from 'commander';
import { RECEIPT_GROUPINGS, type ReceiptGrouping, type ReceiptRow } from '../../engine/queries/attribution/receipts';
import { API_PRICES_NOTE, formatPercent, formatUsd, plural } from '../../format/units';
import { sumOf } from '../../model/tokens';
import type { Register } from '../command';
import { csvOf } from '../csv';
import { dim, NOTHING_FOUND, page, table, type Column } from '../table';

const MOST_ROWS = 40;

const costOf = (rows: readonly ReceiptRow[]) => sumOf(rows, ({ costUsd }) => costUsd);

function receiptText(rows: readonly ReceiptRow[]): string {
  const total = costOf(rows);
  const columns: Column<ReceiptRow>[] = [
    { title: 'Cost', show: ({ costUsd }) => formatUsd(costUsd) },
    { title: 'Share', show: ({ costUsd }) => formatPercent(costUsd !== null && total ? costUsd / total : null) },
    { title: 'Source', show: ({ source }) => source, isText: true, most: 120 },
  ];
  const rest = rows.slice(MOST_ROWS);
  const more = { source: `${plural(rest.length, 'more row')}, listed by --csv and --json`, costUsd: costOf(rest) };
  return page(
    table(columns, [...rows.slice(0, MOST_ROWS), ...(rest.length > 0 ? [more] : [])], {
      source: 'Total',
      costUsd: total,
    }),
    dim(`The total is measured and its split is estimated. ${API_PRICES_NOTE}`),
  );
}

export const attribution: Register = (program, answering) =>
  program
    .command('attribution')
    .description('where each dollar went')
    .argument('[session]', "a session's id, or its start (default: the whole selection)")
    .addOption(new Option('--by <grouping>', 'what each row stands for').choices(RECEIPT_GROUPINGS).default('tool'))
    .action(
      answering(async ({ ask, filter }, { by }: { by: ReceiptGrouping }, session) => {
        const { rows } = await ask('attribution', { filter, session, by });
        return {
          json: { rows },
          csv: csvOf(['source', 'costUsd'], rows),
          text: () => (rows.length === 0 ? NOTHING_FOUND : receiptText(rows)),
        };
      }),
    );
