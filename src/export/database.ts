import type { Database } from 'sql.js';
import { loadSqlite } from '../io/sqlite';
import type { History } from '../queries/history';
import { select, type Filter } from '../queries/selection';
import { fillTables, type RowSink } from './rows';
import { TABLE_NAMES, TABLES, type ColumnType } from './tables';

const sqliteType = (type: ColumnType) => (type === 'TIME' || type === 'DAY' ? 'TEXT' : type);

/** The bytes of a SQLite file with the documented tables, as `fill` leaves them. It is made in memory. */
export async function databaseWith(fill: (sink: RowSink, database: Database) => Promise<void>): Promise<Uint8Array> {
  const database = new (await loadSqlite()).Database();
  try {
    const inserts = new Map(
      TABLE_NAMES.map((table) => {
        const { columns } = TABLES[table];
        database.run(
          `CREATE TABLE ${table} (${columns.map(([name, type]) => `${name} ${sqliteType(type)}`).join(', ')})`,
        );
        return [table, database.prepare(`INSERT INTO ${table} VALUES (${columns.map(() => '?').join()})`)];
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

/** A database in which only the tables that the query names are filled. It is shared memory, which threads pass uncopied. */
export async function databaseFor(history: History, { filter, query }: SqlRequest): Promise<Uint8Array> {
  const selection = select(history, filter);
  const tables = TABLE_NAMES.filter((table) => new RegExp(`\\b${table}\\b`, 'i').test(query));
  const bytes = await databaseWith((sink) => fillTables(history, selection, { tables }, sink));
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  return shared;
}
