// The tables as Parquet. Load this with `import()`, since it brings a library with it.
import type { History } from '../queries/history';
import type { Selection } from '../queries/selection';
import type { Privacy } from './disclosure';
import { ParquetFile } from './parquet-file';
import { fillTables, type RowSink } from './rows';
import { PARQUET_TABLE_NAMES, PARQUET_TABLES, TABLE_NAMES, type Cell, type ParquetTableName } from './tables';

export interface ParquetTarget {
  /** Where a table's file goes. Its folder must exist. */
  readonly fileOf: (table: ParquetTableName) => string;
  /** In ISO 8601. Each row has it, for a query to choose among the copies of a row in several files. */
  readonly exportedAt: string;
}

/** Writes a file for each table, even an empty one, with the rows that `fill` gives. */
export async function parquetWith({ fileOf, exportedAt }: ParquetTarget, fill: (sink: RowSink) => Promise<void>) {
  const files = new Map(
    PARQUET_TABLE_NAMES.map((table) => [
      table,
      new ParquetFile(fileOf(table), [...PARQUET_TABLES[table].columns, ['exportedAt', 'TIME']]),
    ]),
  );
  function rows(table: ParquetTableName, cells: readonly Cell[][]): void {
    const file = files.get(table)!;
    for (const row of cells) file.add([...row, exportedAt]);
  }
  await fill({ rows, savings: (cells) => rows('savings', cells) });
  for (const file of files.values()) file.close();
}

/** One selection's tables, without its facts. */
export const writeParquet = (
  history: History,
  selection: Selection,
  privacy: (home: string) => Privacy,
  fileOf: ParquetTarget['fileOf'],
): Promise<void> =>
  parquetWith({ fileOf, exportedAt: new Date(history.now()).toISOString() }, (sink) =>
    fillTables(history, selection, { tables: TABLE_NAMES, privacy }, sink),
  );
