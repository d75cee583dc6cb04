import { InvalidArgumentError } from 'commander';
import type { Cell } from '../../export/tables';
import { cellText } from '../../reports/export';
import { answering, type Register } from '../command';
import { page, table } from '../table';

const MOST_SECONDS = 86_400;

function seconds(text: string): number {
  if (!(Number(text) > 0 && Number(text) <= MOST_SECONDS))
    throw new InvalidArgumentError(`It takes a number of seconds, up to ${MOST_SECONDS}.`);
  return Number(text);
}

export const sqlCommand: Register = (program) =>
  program
    .command('sql')
    .description('run a read-only query over sessions, calls, tool_calls and findings')
    .argument('<query>', "in SQLite's dialect")
    .option('--timeout <seconds>', 'stop the query after this many seconds (Ctrl+C stops it at any time)', seconds)
    .action(
      answering(async ({ ask, filter }, { timeout }: { timeout?: number }, query = '') => {
        const { runSql } = await import('../../export/run-sql');
        const signal = timeout === undefined ? undefined : AbortSignal.timeout(Math.ceil(timeout * 1000));
        const result = await runSql(ask, { filter, query }, { distFolder: __dirname, signal }).catch((error) => {
          throw signal?.aborted ? new Error(`The query was stopped after ${timeout} s.`) : error;
        });
        const { columns, rows } = result;
        const shown = columns.map((title, i) => ({
          title,
          show: (row: Cell[]) => cellText(row[i] ?? null),
          isText: rows.some((row) => typeof row[i] === 'string'),
          maxWidth: Infinity,
        }));
        return { json: result, csv: () => [columns, ...rows], text: () => page(table(shown, rows)) };
      }),
    );
