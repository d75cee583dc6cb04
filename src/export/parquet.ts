// The tables as Parquet. Load this with `import()`, since it brings a library with it.
import { ParquetFile } from './parquet-file';
import type { RowSink } from './rows';
import { PARQUET_TABLE_NAMES, type Cell, type ParquetTableName, type RowContext } from './tables';

/** Writes a file for each table, even an empty one. */
export class ParquetFiles implements RowSink {
  private readonly files: ReadonlyMap<ParquetTableName, ParquetFile>;

  /** `fileOf` says where a table's file goes. Its folder must exist. */
  constructor(fileOf: (table: ParquetTableName) => string) {
    this.files = new Map(PARQUET_TABLE_NAMES.map((table) => [table, new ParquetFile(fileOf(table), table)]));
  }

  readonly rows = (table: ParquetTableName, cells: readonly Cell[][], { view }: RowContext): void => {
    for (const row of cells) this.of(table).add([...row, view.metrics.totalTokens ?? 0]);
  };

  readonly savings = (cells: readonly Cell[][], owner: RowContext): void => this.rows('savings', cells, owner);

  of(table: ParquetTableName): ParquetFile {
    return this.files.get(table)!;
  }

  close(): void {
    for (const file of this.files.values()) file.close();
  }
}
