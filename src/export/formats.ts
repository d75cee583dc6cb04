// Each format lays out the same rows and lines in its own files.
import fs from 'node:fs';
import path from 'node:path';
import { BYTE_ORDER_MARK, toCsv } from '../format/csv';
import { memoized } from '../model/memo';
import { databaseWith } from './database';
import { LinesFile, PRIVATE_FILE, TextFile } from './lines-file';
import { FACTS_FILE, FACTS_TABLE, RecordWriter, SCHEMA_VERSION } from './records';
import type { RowSink } from './rows';
import { columnNames, PARQUET_TABLE_NAMES, TABLE_NAMES, type TableName } from './tables';

export type Fill = (sink: RowSink, records: RecordWriter) => Promise<void>;

async function jsonl(target: string, fill: Fill): Promise<void> {
  const file = new LinesFile(target);
  await fill({ rows: file.rows }, file.records);
  file.flush();
}

async function csv(target: string, fill: Fill): Promise<void> {
  fs.mkdirSync(target);
  const facts = new LinesFile(path.join(target, FACTS_FILE));
  const files = new Map(TABLE_NAMES.map((table) => [table, new TextFile(path.join(target, `${table}.csv`))]));
  const headerOf = memoized((table: TableName) => toCsv(columnNames(table), []));
  for (const [table, file] of files) file.write(BYTE_ORDER_MARK + headerOf(table));
  const rows: RowSink['rows'] = (table, cells) =>
    files.get(table)!.write(toCsv(columnNames(table), cells).slice(headerOf(table).length));
  await fill({ rows }, facts.records);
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
  const { ParquetFiles } = await import('./parquet');
  fs.mkdirSync(target);
  const facts = new LinesFile(path.join(target, FACTS_FILE));
  const fileOf = (table: string) => path.join(target, `${table}.parquet`);
  const files = new ParquetFiles(fileOf);
  await fill({ rows: files.rows, savings: files.savings }, facts.records);
  files.close();
  facts.flush();
  for (const table of PARQUET_TABLE_NAMES) fs.chmodSync(fileOf(table), PRIVATE_FILE);
}

export const FORMATS = { csv, jsonl, sqlite, parquet };

export type ExportFormat = keyof typeof FORMATS;
