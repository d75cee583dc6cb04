// The tables as Parquet. Load this with `import()`, since it brings a library with it.
import type { History } from '../queries/history';
import type { Selection } from '../queries/selection';
import type { Privacy } from './disclosure';
import { ParquetFile } from './parquet-file';
import { fillTables, type RowSink } from './rows';
import { PARQUET_TABLE_NAMES, TABLE_NAMES, type Cell, type ParquetTableName, type RowContext } from './tables';

/** Where a table's file goes. Its folder must exist. */
type FileOf = (table: ParquetTableName) => string;

/** Writes a file for each table, even an empty one, with the rows that `fill` gives. */
export async function parquetWith(fileOf: FileOf, fill: (sink: RowSink) => Promise<void>): Promise<void> {
  const files = new Map(PARQUET_TABLE_NAMES.map((table) => [table, new ParquetFile(fileOf(table), table)]));
  function rows(table: ParquetTableName, cells: readonly Cell[][], { view }: RowContext): void {
    const file = files.get(table)!;
    for (const row of cells) file.add([...row, view.metrics.totalTokens ?? 0]);
  }
  await fill({ rows, savings: (cells, owner) => rows('savings', cells, owner) });
  for (const file of files.values()) file.close();
}

/** One selection's tables, without its facts. */
export const writeParquet = (
  history: History,
  selection: Selection,
  privacy: (home: string) => Privacy,
  fileOf: FileOf,
): Promise<void> =>
  parquetWith(fileOf, (sink) => fillTables(history, selection, { tables: TABLE_NAMES, privacy }, sink));
