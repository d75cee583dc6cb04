// A home's logs as plain values, to change them and write them again, whatever their format.
import fs from 'node:fs';
import path from 'node:path';
import { insert, runSql } from './sqlite.js';

/** JSON within a text is opened too, as `{ json }`. */
function opened(_, value) {
  return typeof value === 'string' && /^(\{"|\[\{)/.test(value) ? { json: JSON.parse(value, opened) } : value;
}
const closed = (_, value) => (value?.json === undefined ? value : JSON.stringify(value.json, closed));
const plain = (value) => JSON.parse(JSON.stringify(value ?? null, closed));

function databaseIn(file) {
  const schema = runSql(file, '.schema\n');
  const tables = [...schema.matchAll(/CREATE TABLE (?:IF NOT EXISTS )?(\w+)/g)].map(([, table]) => table);
  const rowsOf = (table) => JSON.parse(runSql(file, `.mode json\nSELECT * FROM ${table};`) || '[]', opened);
  return { name: file, schema, tables, value: tables.map(rowsOf) };
}

/** Each file with its `value`, or its `text` if it is neither JSON nor a database. */
export const logsIn = (home) =>
  fs
    .readdirSync(home.path, { recursive: true })
    .filter((name) => fs.statSync(path.join(home.path, name)).isFile() && !/-(wal|shm)$/.test(name))
    .sort()
    .map((name) => {
      const file = path.join(home.path, name);
      if (name.endsWith('.db')) return { ...databaseIn(file), name };
      const text = fs.readFileSync(file, 'utf8');
      if (name.endsWith('.json')) return { name, value: JSON.parse(text, opened) };
      if (!name.endsWith('.jsonl')) return { name, text };
      return { name, value: JSON.parse(`[${text.trim().replaceAll('\n', ',')}]`, opened) };
    });

const listOf = (value) => (Array.isArray(value) ? value : []);

/** `json` spells one record or document, and `file` the whole text. */
export function writeLogs(home, logs, { json = JSON.stringify, file = (text) => text } = {}) {
  for (const { name, text, schema, tables, value } of logs) {
    if (schema) {
      const rowsOf = (i) =>
        listOf(plain(value)?.[i]).filter(
          (row) => row && typeof row === 'object' && !Array.isArray(row) && Object.keys(row).length > 0,
        );
      // Without keys, a column takes a value of any type.
      const loose = schema.replaceAll('INTEGER PRIMARY KEY', '');
      runSql(path.join(home.path, name), loose + tables.map((table, i) => insert(table, ...rowsOf(i))).join(''));
    } else {
      const records = name.endsWith('.jsonl') ? listOf(plain(value)) : [plain(value)];
      home.write(name, file(text ?? records.map((record) => `${json(record)}\n`).join('')));
    }
  }
}
