// Each format lays out the same rows and lines in its own files.
import fs from 'node:fs';
import path from 'node:path';
import { BYTE_ORDER_MARK, toCsv } from '../format/csv';
import { memoized } from '../model/memo';
import { databaseWith } from './database';
import { FACTS_FILE, FACTS_TABLE, RecordWriter, SCHEMA_VERSION } from './records';
import type { RowSink } from './rows';
import { columnNames, PARQUET_TABLE_NAMES, TABLE_NAMES, type Cell, type TableName } from './tables';

const BUFFERED_CHARACTERS = 1 << 18;
const PRIVATE_FILE = 0o600;

export type Fill = (sink: RowSink, records: RecordWriter) => Promise<void>;

class TextFile {
  private waiting = '';

  constructor(private readonly file: string) {}

  write(text: string): void {
    this.waiting += text;
    if (this.waiting.length > BUFFERED_CHARACTERS) this.flush();
  }

  flush(): void {
    fs.appendFileSync(this.file, this.waiting, { mode: PRIVATE_FILE });
    this.waiting = '';
  }
}

const recordsIn = (file: TextFile) => new RecordWriter((line) => file.write(`${line}\n`));

async function jsonl(target: string, fill: Fill): Promise<void> {
  const file = new TextFile(target);
  const records = recordsIn(file);
  // One object serves all of a table's rows: one that grew field by field would be slow to write out.
  const blankOf = memoized((table: TableName) =>
    Object.fromEntries<Cell>(columnNames(table).map((name) => [name, null])),
  );
  const rows: RowSink['rows'] = (table, cells) => {
    const [names, fields] = [columnNames(table), blankOf(table)];
    for (const row of cells) {
      for (let i = 0; i < names.length; i++) fields[names[i]!] = row[i] as Cell;
      records.add(table, fields);
    }
  };
  await fill({ rows }, records);
  file.flush();
}

async function csv(target: string, fill: Fill): Promise<void> {
  fs.mkdirSync(target);
  const facts = new TextFile(path.join(target, FACTS_FILE));
  const files = new Map(TABLE_NAMES.map((table) => [table, new TextFile(path.join(target, `${table}.csv`))]));
  const headerOf = memoized((table: TableName) => toCsv(columnNames(table), []));
  for (const [table, file] of files) file.write(BYTE_ORDER_MARK + headerOf(table));
  const rows: RowSink['rows'] = (table, cells) =>
    files.get(table)!.write(toCsv(columnNames(table), cells).slice(headerOf(table).length));
  await fill({ rows }, recordsIn(facts));
  for (const file of [...files.values(), facts]) file.flush();
}

async function sqlite(target: string, fill: Fill): Promise<void> {
  const bytes = await databaseWith((sink, database) => {
    database.run(`PRAGMA user_version = ${SCHEMA_VERSION}; CREATE TABLE ${FACTS_TABLE} (line TEXT)`);
    const insert = database.prepare(`INSERT INTO ${FACTS_TABLE} VALUES (?)`);
    return fill(sink, new RecordWriter((line) => insert.run([line])));
  });
  fs.writeFileSync(target, bytes, { mode: PRIVATE_FILE });
}

async function parquet(target: string, fill: Fill): Promise<void> {
  const { parquetWith } = await import('./parquet');
  fs.mkdirSync(target);
  const facts = new TextFile(path.join(target, FACTS_FILE));
  const fileOf = (table: string) => path.join(target, `${table}.parquet`);
  await parquetWith(fileOf, (sink) => fill(sink, recordsIn(facts)));
  facts.flush();
  for (const table of PARQUET_TABLE_NAMES) fs.chmodSync(fileOf(table), PRIVATE_FILE);
}

export const FORMATS = { csv, jsonl, sqlite, parquet };

export type ExportFormat = keyof typeof FORMATS;
