import type { Database } from 'sql.js';
import { loadSqlite } from '../io/sqlite';
import type { History } from '../queries/history';
import { select, type Filter } from '../queries/selection';
import { fillTables, type Layouts, type RowSink } from './rows';
import { TABLE_NAMES, TABLES, type ColumnType } from './tables';

const sqliteType = (type: ColumnType) => (type === 'TIME' || type === 'DAY' ? 'TEXT' : type);

/**
 * The bytes of a SQLite file with the documented tables, as `fill` leaves them. It is made in memory. The sink takes rows
 * with the columns of `layouts`, and any others are null.
 */
export async function databaseWith(
  fill: (sink: RowSink, database: Database) => Promise<void>,
  layouts: Layouts = TABLES,
): Promise<Uint8Array> {
  const database = new (await loadSqlite()).Database();
  try {
    const inserts = new Map(
      TABLE_NAMES.map((table) => {
        const { columns } = TABLES[table];
        database.run(
          `CREATE TABLE ${table} (${columns.map(([name, type]) => `${name} ${sqliteType(type)}`).join(', ')})`,
        );
        const names = layouts[table].columns.map(([name]) => name);
        return [
          table,
          database.prepare(`INSERT INTO ${table} (${names.join()}) VALUES (${names.map(() => '?').join()})`),
        ];
      }),
    );
    database.run('PRAGMA journal_mode = OFF; BEGIN');
    await fill({ rows: (table, rows) => rows.forEach((row) => inserts.get(table)!.run(row)) }, database);
    database.run('COMMIT');
    return database.export();
  } finally {
    database.close();
  }
}

export interface SqlRequest {
  readonly filter?: Filter;
  readonly query: string;
}

/** How a query can use columns without naming them: by a star that isn't `count(*)`, a natural join, or `IN` a table. */
const USES_ALL_COLUMNS = /\*(?<!\bcount\(\*)|\bnatural\b|\bin\b\s*[^\s(]/i;

/**
 * A database in which only the tables and columns that the query names are filled. It is shared memory, which threads
 * pass uncopied.
 */
export async function databaseFor(history: History, { filter, query }: SqlRequest): Promise<Uint8Array> {
  const selection = select(history, filter);
  const isNamed = (name: string) => new RegExp(`\\b${name}\\b`, 'i').test(query);
  const tables = TABLE_NAMES.filter(isNamed);
  const isUsed = (column: string) => isNamed(column) || USES_ALL_COLUMNS.test(query);
  const layouts = Object.fromEntries(
    TABLE_NAMES.map((table) => [table, TABLES[table].only(isUsed)] as const),
  ) as unknown as Layouts;
  const bytes = await databaseWith((sink) => fillTables(history, selection, { tables, layouts }, sink), layouts);
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  return shared;
}
