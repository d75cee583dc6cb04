// Reads another program's SQLite database while it runs, without a lock, a copy or a write.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BindParams, Database as Connection, SqlJsStatic, Statement } from 'sql.js';
import { withFile } from './log-file';
import { isMidTransaction, Snapshot, withFileIfThere } from './sqlite-snapshot';

const ATTEMPTS = 8;
const PAUSE_MS = 15;
const CACHE_KB = 16_384;
/** File times advance in steps of up to this. */
const CLOCK_TICK_MS = 20;

export interface Database {
  /** One at a time, each by its columns' names. */
  rows<Row>(sql: string, params?: BindParams): Iterable<Row>;
  /** Empty if there is no such table. */
  columns(table: string): string[];
}

let loading: Promise<SqlJsStatic> | undefined;

/** sql.js finds its `.wasm` beside its own file. */
export const loadSqlite = (): Promise<SqlJsStatic> =>
  (loading ??= import('sql.js').then(({ default: initialise }) => initialise()));

/** With `idle`, statements are kept there to be used again, until closing the connection frees them. */
export function databaseOf(connection: Connection, idle?: Map<string, Statement>): Database {
  function* rows<Row>(sql: string, params: BindParams = []): Iterable<Row> {
    const statement = idle?.get(sql) ?? connection.prepare(sql);
    idle?.delete(sql);
    try {
      statement.bind(params);
      const names = statement.getColumnNames();
      while (statement.step()) {
        const row: Record<string, unknown> = {};
        statement.get().forEach((value, index) => (row[names[index]!] = value));
        yield row as Row;
      }
    } finally {
      if (idle) idle.set(sql, statement);
      else statement.free();
    }
  }
  const columns = (table: string) =>
    Array.from(rows<{ name: string }>('SELECT name FROM pragma_table_info(?)', [table]), ({ name }) => name);
  return { rows, columns };
}

/** Null if the database changed under the query, which makes its result and its errors meaningless. */
function query<T>(sqlite: SqlJsStatic, snapshot: Snapshot, use: (db: Database) => T): { result: T } | null {
  const connection = new sqlite.Database(snapshot as unknown as Uint8Array);
  try {
    // Outside a transaction, each statement would first look for a journal and read the header again.
    connection.run(`PRAGMA query_only = ON; PRAGMA cache_size = -${CACHE_KB}; BEGIN`);
    const result = use(databaseOf(connection, new Map()));
    if (snapshot.failure) throw snapshot.failure;
    return snapshot.held() ? { result } : null;
  } catch (error) {
    if (snapshot.held()) throw snapshot.failure ?? error;
    return null;
  } finally {
    connection.close();
  }
}

/**
 * Runs `use` on the database as of one commit, `-wal` included. If its owner checkpoints meanwhile, `use` is run again:
 * so it should only gather and return, and leave facts and cursors to its caller.
 */
export async function withDatabase<T>(path: string, use: (db: Database) => T): Promise<T> {
  const sqlite = await loadSqlite();
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (attempt > 0) await sleep(attempt * PAUSE_MS);
    const before = fs.statSync(path);
    // A write in the same tick as the last one would leave the file's times as they are.
    if (Math.abs(Date.now() - before.ctimeMs) < CLOCK_TICK_MS) await sleep(CLOCK_TICK_MS);
    if (isMidTransaction(path)) continue;
    const done = withFile(path, (main) =>
      withFileIfThere(`${path}-wal`, (wal) => query(sqlite, new Snapshot(path, before, main, wal), use)),
    );
    if (done) return done.result;
  }
  throw new Error('The database is in the middle of being written.');
}
