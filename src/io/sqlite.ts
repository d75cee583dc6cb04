// Reads another program's SQLite database while it runs, without a lock, a copy or a write.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BindParams, Database as Connection, SqlJsStatic, Statement } from 'sql.js';
import { lazy } from '../model/memo';
import { reserveMemory } from './wasm';
import { withFile } from './log-file';
import { isMidTransaction, Snapshot, withFileIfThere } from './sqlite-snapshot';

const ATTEMPTS = 8;
const PAUSE_MS = 15;
const CACHE_KB = 8192;
/** File times advance in steps of up to this. */
const CLOCK_TICK_MS = 20;

export interface Database {
  /** One at a time, each by its columns' names. */
  rows<Row>(sql: string, params?: BindParams): Iterable<Row>;
  all<Row>(sql: string, params?: BindParams): Row[];
  /** Empty if there is no such table. */
  columns(table: string): string[];
}

/** sql.js finds its `.wasm` beside its own file. */
async function initialiseSqlite(): Promise<SqlJsStatic> {
  // Where `ulimit -v` leaves no room for its memory, sql.js 1.17 ends the whole process. This throws instead.
  reserveMemory(1);
  return (await import('sql.js')).default();
}

export const loadSqlite = lazy(initialiseSqlite);

interface Query {
  readonly statement: Statement;
  readonly names: readonly string[];
  /** Every row starts as a copy of it, and so has the same hidden class. */
  readonly blank: Readonly<Record<string, unknown>>;
}

function queryOf(statement: Statement): Query {
  const names = statement.getColumnNames();
  return { statement, names, blank: Object.fromEntries(names.map((name) => [name, null])) };
}

/** With `idle`, statements are kept there to be used again, until closing the connection frees them. */
export function databaseOf(connection: Connection, idle?: Map<string, Query>): Database {
  function* rows<Row>(sql: string, params: BindParams = []): Iterable<Row> {
    const query = idle?.get(sql) ?? queryOf(connection.prepare(sql));
    const { statement, names, blank } = query;
    idle?.delete(sql);
    try {
      statement.bind(params);
      while (statement.step()) {
        const row = { ...blank };
        const values = statement.get();
        for (let i = 0; i < values.length; i++) if (values[i] !== null) row[names[i]!] = values[i];
        yield row as Row;
      }
    } finally {
      if (idle) idle.set(sql, query);
      else statement.free();
    }
  }
  const all = <Row>(sql: string, params?: BindParams) => [...rows<Row>(sql, params)];
  const columns = (table: string) =>
    all<{ name: string }>('SELECT name FROM pragma_table_info(?)', [table]).map(({ name }) => name);
  return { rows, all, columns };
}

/** Reads a database a part at a time, so that little is in memory at once, and little is lost to a checkpoint. */
export interface Batches<T> {
  /** Sees one commit. If the owner checkpoints meanwhile, it is run again: so it should only gather and return. */
  gather(db: Database): T;
  /** Gets each batch once. Returns whether there is more to gather. */
  take(batch: T): boolean;
}

/** Null if the database changed under the query, which makes its result and its errors meaningless. */
function ifConsistent<T>(snapshot: Snapshot, query: () => T): { result: T } | null {
  try {
    const result = query();
    if (snapshot.failure) throw snapshot.failure;
    return snapshot.isConsistent() ? { result } : null;
  } catch (error) {
    if (snapshot.isConsistent()) throw snapshot.failure ?? error;
    return null;
  }
}

/** Takes batches for as long as the snapshot stays consistent. */
function takeFrom<T>(sqlite: SqlJsStatic, snapshot: Snapshot, batches: Batches<T>): 'none' | 'some' | 'all' {
  const connection = new sqlite.Database(snapshot as unknown as Uint8Array);
  try {
    // Outside a transaction, each statement would first look for a journal and read the header again.
    const setUp = `PRAGMA query_only = ON; PRAGMA cache_size = -${CACHE_KB}; BEGIN`;
    if (!ifConsistent(snapshot, () => connection.run(setUp))) return 'none';
    const db = databaseOf(connection, new Map());
    for (let taken: 'none' | 'some' = 'none'; ; taken = 'some') {
      const batch = ifConsistent(snapshot, () => batches.gather(db));
      if (!batch) return taken;
      if (!batches.take(batch.result)) return 'all';
    }
  } finally {
    connection.close();
  }
}

/** Each batch is of one commit, `-wal` included. A later batch may be of a later commit. */
export async function inBatches<T>(path: string, batches: Batches<T>): Promise<void> {
  const sqlite = await loadSqlite();
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (attempt > 0) await sleep(attempt * PAUSE_MS);
    const before = fs.statSync(path);
    // A write in the same tick as the last one would leave the file's times as they are.
    if (Math.abs(Date.now() - before.ctimeMs) < CLOCK_TICK_MS) await sleep(CLOCK_TICK_MS);
    if (isMidTransaction(path)) continue;
    const taken = withFile(path, (main) =>
      withFileIfThere(`${path}-wal`, (wal) => takeFrom(sqlite, new Snapshot(path, before, main, wal), batches)),
    );
    if (taken === 'all') return;
    if (taken === 'some') attempt = -1;
  }
  throw new Error('The database is in the middle of being written.');
}

/** The one batch that `gather` returns. */
export async function withDatabase<T>(path: string, gather: (db: Database) => T): Promise<T> {
  let result!: T;
  await inBatches(path, {
    gather,
    take(batch) {
      result = batch;
      return false;
    },
  });
  return result;
}
