// Test databases, written by the real `sqlite3` command.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const NOWHERE = process.platform === 'win32' ? 'NUL' : '/dev/null';

/** A value as SQL. Objects and lists become JSON text. */
export function literal(value) {
  if (value === null || value === undefined) return 'NULL';
  if (typeof value === 'number' || typeof value === 'boolean') return String(Number(value));
  return `'${(typeof value === 'string' ? value : JSON.stringify(value)).replaceAll("'", "''")}'`;
}

/** The statements that add rows, each an object by column, in place of any with the same key. */
export const insert = (table, ...rows) =>
  rows
    .map((row) => {
      const columns = Object.keys(row).map((name) => `"${name}"`);
      return `INSERT OR REPLACE INTO ${table} (${columns}) VALUES (${Object.values(row).map(literal)});\n`;
    })
    .join('');

/**
 * Runs SQL on a database, which is made if need be, and returns what it prints. With `wal`, the changes stay in the
 * `-wal` file, as they do while an agent runs.
 */
export function runSql(file, sql, { wal = false } = {}) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const keepInWal = '.dbconfig no_ckpt_on_close on\nPRAGMA journal_mode = WAL;\nPRAGMA wal_autocheckpoint = 0;\n';
  const input = `.output ${NOWHERE}\n${wal ? keepInWal : ''}PRAGMA synchronous = OFF;\n.output\n${sql}`;
  return execFileSync('sqlite3', ['-batch', '-bail', '-init', NOWHERE, file], { input, encoding: 'utf8' });
}
