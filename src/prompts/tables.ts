import type { Database as Connection, SqlValue, Statement } from 'sql.js';
import { databaseOf, loadSqlite } from '../io/sqlite';
import { entryOf } from '../model/collections';
import { SCHEMA_STEPS } from './schema';

/** The file is no database, or not a whole one. */
export class DamagedTables extends Error {}

/** The analysis's database, in memory. */
export class Tables {
  private readonly statements = new Map<string, Statement>();
  private hasChanged = false;

  private constructor(private readonly connection: Connection) {}

  /** With null, a new one. */
  static async from(bytes: Uint8Array | null): Promise<Tables> {
    const tables = new Tables(new (await loadSqlite()).Database(bytes));
    try {
      tables.prepare();
      return tables;
    } catch (error) {
      tables.close();
      throw error;
    }
  }

  private prepare(): void {
    let version: number;
    try {
      version = this.all<{ user_version: number }>('PRAGMA user_version')[0]!.user_version;
      const [check] = version === 0 ? [] : this.all<{ quick_check: string }>('PRAGMA quick_check');
      if (check && check.quick_check !== 'ok') throw new Error(check.quick_check);
    } catch (error) {
      throw new DamagedTables((error as Error).message);
    }
    if (version > SCHEMA_STEPS.length)
      throw new Error('The prompt analysis was stored by a newer Turnmeter, and is left as it is. Update this one.');
    // Deleted words must not linger in the file's free pages.
    this.connection.exec('PRAGMA secure_delete = ON; BEGIN');
    if (version < SCHEMA_STEPS.length)
      this.connection.exec(`${SCHEMA_STEPS.slice(version).join('')} PRAGMA user_version = ${SCHEMA_STEPS.length}`);
  }

  all<Row>(sql: string, ...params: SqlValue[]): Row[] {
    return [...databaseOf(this.connection).rows<Row>(sql, params)];
  }

  run(sql: string, ...params: SqlValue[]): void {
    entryOf(this.statements, sql, () => this.connection.prepare(sql)).run(params);
    this.hasChanged ||= this.connection.getRowsModified() > 0;
  }

  /** The values are in the order of the table's columns. */
  put(table: string, ...values: SqlValue[]): void {
    this.run(`INSERT OR REPLACE INTO ${table} VALUES (${values.map(() => '?').join()})`, ...values);
  }

  /** The whole file, or null if nothing has changed. It can't be used after this. */
  changedBytes(): Uint8Array | null {
    return this.hasChanged ? this.connection.run('COMMIT').export() : null;
  }

  close(): void {
    this.connection.close();
  }
}
