// Writes one table as Parquet, with only one group of rows in memory.
import { parquetMetadata, type RowGroup } from 'hyparquet';
import { fileWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { DAY_MS } from '../model/calendar';
import { PARQUET_TABLES, type Cell, type Columns, type ColumnType, type ParquetTableName } from './tables';

const ROWS_IN_GROUP = 20_000;
/** A file starts with `PAR1`. */
const MAGIC_BYTES = 4;

/** Several machines can hold copies of a session. By the last column, a query takes each row from the fullest. */
export const parquetColumns = (table: ParquetTableName): Columns => [
  ...PARQUET_TABLES[table].columns,
  ['sessionTokens', 'INTEGER'],
];

interface Encoding {
  readonly element: Omit<SchemaElement, 'name'>;
  readonly valueOf: (cell: string | number) => unknown;
}

const ENCODINGS: Record<ColumnType, Encoding> = {
  TEXT: { element: { type: 'BYTE_ARRAY', converted_type: 'UTF8' }, valueOf: String },
  REAL: { element: { type: 'DOUBLE' }, valueOf: Number },
  INTEGER: {
    element: { type: 'INT64' },
    // Only a damaged log has a number that doesn't fit.
    valueOf: (cell) => (Math.abs(Number(cell)) < 2 ** 63 ? BigInt(Math.round(Number(cell))) : null),
  },
  TIME: {
    element: { type: 'INT64', converted_type: 'TIMESTAMP_MILLIS' },
    valueOf: (cell) => BigInt(Date.parse(String(cell))),
  },
  DAY: { element: { type: 'INT32', converted_type: 'DATE' }, valueOf: (cell) => Date.parse(String(cell)) / DAY_MS },
};

/** Neighbouring rows mostly agree, so a run of equal cells is converted once. */
function columnOf(rows: readonly Cell[][], index: number, { valueOf }: Encoding): unknown[] {
  let last: Cell = null;
  let value: unknown = null;
  return rows.map((row) => {
    const cell = row[index] as Cell;
    if (cell !== last) value = cell === null ? null : valueOf(cell);
    last = cell;
    return value;
  });
}

/** A group of rows, as it lies in a file. */
export interface WrittenGroup {
  readonly start: number;
  readonly bytes: Uint8Array;
  readonly metadata: RowGroup;
}

/** Only for a file that `ParquetFile` wrote, in which nothing lies between the groups. */
export function rowGroupsIn(file: Uint8Array): WrittenGroup[] {
  let end = MAGIC_BYTES;
  return parquetMetadata(file).row_groups.map((metadata) => {
    const start = end;
    end += Number(metadata.total_compressed_size);
    return { start, bytes: file.subarray(start, end), metadata };
  });
}

/** A group's metadata once it lies so many bytes further on. */
function moved(metadata: RowGroup, by: bigint): RowGroup {
  const columns = metadata.columns.map(({ file_offset, meta_data }) => {
    const { data_page_offset: data, dictionary_page_offset: dictionary } = meta_data!;
    const offsets = { data_page_offset: data + by, dictionary_page_offset: dictionary && dictionary + by };
    return { file_offset: file_offset && file_offset + by, meta_data: { ...meta_data!, ...offsets } };
  });
  return { ...metadata, columns };
}

export class ParquetFile {
  private readonly columns: Columns;
  private readonly writer: ParquetWriter;
  private waiting: Cell[][] = [];
  private endedGroups = 0;

  constructor(file: string, table: ParquetTableName) {
    const columns = parquetColumns(table);
    const schema: SchemaElement[] = [
      { name: 'root', num_children: columns.length },
      ...columns.map(([name, type]) => ({ name, repetition_type: 'OPTIONAL' as const, ...ENCODINGS[type].element })),
    ];
    this.columns = columns;
    this.writer = new ParquetWriter({ writer: fileWriter(file), schema });
  }

  add(row: Cell[]): void {
    this.waiting.push(row);
    if (this.waiting.length === ROWS_IN_GROUP) this.flush();
  }

  /** Adds groups of another file of the same table, without decoding them. */
  copy(groups: readonly WrittenGroup[]): void {
    this.flush();
    const { writer } = this;
    for (const { start, bytes, metadata } of groups) {
      writer.row_groups.push(moved(metadata, BigInt(writer.writer.offset - start)));
      writer.num_rows += metadata.num_rows;
      writer.writer.appendBytes(bytes);
    }
  }

  /** Tells which groups hold the rows since the last call. Later rows go into others. */
  endGroups(): [from: number, to: number] {
    this.flush();
    const from = this.endedGroups;
    this.endedGroups = this.writer.row_groups.length;
    return [from, this.endedGroups];
  }

  close(): void {
    this.flush();
    // With a file to write to, the library's methods return no promise.
    void this.writer.finish();
  }

  private flush(): void {
    const columnData = this.columns.map(([name, type], i) => ({
      name,
      data: columnOf(this.waiting, i, ENCODINGS[type]),
    }));
    void this.writer.write({ columnData, rowGroupSize: ROWS_IN_GROUP });
    this.waiting = [];
  }
}
