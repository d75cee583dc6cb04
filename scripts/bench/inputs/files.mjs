import fs from 'node:fs';
import path from 'node:path';
import { runSql } from '../../../test/support/sqlite.js';
import { pastTime, Random, someIncidents, story, Totals } from './stories.mjs';

const TRANSACTION_CHARACTERS = 32 << 20;

export const filesUnder = (folder) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));

export const bytesUnder = (folder) => filesUnder(folder).reduce((sum, file) => sum + fs.statSync(file).size, 0);

/** Returns the file's new size. */
export function appendLines(file, records) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.appendFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  return fs.statSync(file).size;
}

/** Adds sessions until the database has so many bytes. `sqlOf(random, session)` gives one's statements. */
export function fillDatabase(file, bytes, schema, sqlOf) {
  const random = new Random(1);
  const totals = new Totals();
  runSql(file, schema);
  for (let size; (size = fs.statSync(file).size) < bytes;) {
    let sql = '';
    while (sql.length < Math.min(TRANSACTION_CHARACTERS, bytes - size)) {
      const startedAt = pastTime((size + sql.length) / bytes);
      const session = story(random, { incidents: someIncidents(random, 1, 9), startedAt });
      totals.add(session.beats);
      sql += sqlOf(random, session);
    }
    runSql(file, `BEGIN;\n${sql}COMMIT;`);
  }
  runSql(file, 'PRAGMA journal_mode = WAL;');
  return totals;
}
