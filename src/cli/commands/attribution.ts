import { Option } from 'commander';
import { RECEIPT_GROUPINGS, type ReceiptGrouping } from '../../analysis/attribution/receipt';
import { API_PRICES_NOTE, gapsCaveat } from '../../format/units';
import type { Cost } from '../../model/cost';
import type { Diagnosis } from '../../queries/diagnose';
import { RECEIPT_NOTE, receiptTable } from '../../reports/diagnosis-tables';
import { csvOf, answering, type Register } from '../command';
import { footnote, NOTHING_FOUND, page, table, textColumn, type Column } from '../table';

const MOST_ROWS = 40;

/** The figures lead, as a source can be a long path. */
const COLUMNS: Column<readonly string[]>[] = [
  { title: 'Cost', show: (row) => row[1]! },
  { title: 'Share', show: (row) => row[2]! },
  textColumn('Source', (row) => row[0]!, 120),
];

function receiptText(attribution: Diagnosis['attribution'], total: Cost): string {
  const { rows } = receiptTable(attribution, total, MOST_ROWS);
  const cut = attribution.length > MOST_ROWS && '--csv and --json list every row.';
  return page(
    table(COLUMNS, rows.slice(0, -1), rows.at(-1)),
    footnote(gapsCaveat(total), cut, RECEIPT_NOTE, API_PRICES_NOTE),
  );
}

export const attributionCommand: Register = (program) =>
  program
    .command('attribution')
    .description('where each dollar went')
    .argument('[session]', "a session's id, or its first characters (default: the whole selection)")
    .addOption(new Option('--by <grouping>', 'what each row stands for').choices(RECEIPT_GROUPINGS).default('tool'))
    .action(
      answering(async ({ ask, filter }, { by }: { by: ReceiptGrouping }, session) => {
        const { rows, rowsWithGaps, total } = await ask('attribution', { filter, session, by });
        return {
          json: { rows, total },
          csv: csvOf(['source', 'costUsd'], rows),
          text: () => (rows.length === 0 ? NOTHING_FOUND : receiptText(rowsWithGaps, total)),
        };
      }),
    );
