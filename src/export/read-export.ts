// Reads an export of any format, and checks all of it before any of it is used.
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { BYTE_ORDER_MARK } from '../format/csv';
import { withFile } from '../io/log-file';
import { withDatabase } from '../io/sqlite';
import { sessionKey, type SessionKey } from '../model/session';
import { readerOf } from '../readers';
import { encodeChunk } from '../store/chunk-codec';
import { factFromJson } from './fact-json';
import { isPersonName } from './person';
import { FACTS_FILE, FACTS_TABLE, HEAD_START, SCHEMA_VERSION, startOf, LineChecksum } from './records';

const SQLITE_START = 'SQLite format 3\0';
const FOREIGN = "it isn't a Turnmeter export";
/** In either byte order, with or without its mark, as Windows PowerShell and Notepad write it. */
const UTF_16_START = /^(?:\xff\xfe|\xfe\xff|\{\0"\0|\0\{\0")/;

export interface ExportedSession {
  readonly key: SessionKey;
  readonly person: string;
  /** Of the reader that the exporter had. It is 0 in an export of 0.1.0, which doesn't say. */
  readonly readerVersion: number;
  /** Whether it is known that no filter left any of it out. */
  readonly isWhole: boolean;
  /** Its facts as a chunk, which takes a tenth of the memory. */
  readonly bytes: Uint8Array;
}

export interface Export {
  /** Its first line. */
  readonly head: Readonly<Record<string, unknown>>;
  readonly sessions: readonly ExportedSession[];
}

class Records {
  private head: Export['head'] = {};
  private readonly sessions: ExportedSession[] = [];
  private readonly sum = new LineChecksum();
  private isEnded = false;

  take(line: string): void {
    if (line === '') return;
    if (this.isEnded) throw new Error('something follows its end. Import each export as a file of its own');
    if (this.sum.lines === 0) this.takeHead(line);
    else if (line.startsWith(startOf(FACTS_TABLE))) this.takeSession(this.parse(line));
    else if (line.startsWith(startOf('end'))) this.takeEnd(this.parse(line));
    this.sum.add(line);
  }

  finish(): Export {
    if (!this.isEnded) throw new Error('it is cut short');
    return { head: this.head, sessions: this.sessions };
  }

  private damaged(): Error {
    return new Error(`line ${this.sum.lines + 1} is damaged or cut short`);
  }

  private parse(line: string): Record<string, unknown> {
    try {
      return JSON.parse(line) as Record<string, unknown>;
    } catch {
      throw this.damaged();
    }
  }

  private takeHead(line: string): void {
    if (!line.startsWith(HEAD_START)) throw new Error(FOREIGN);
    this.head = this.parse(line);
    const { schemaVersion } = this.head;
    if (schemaVersion !== SCHEMA_VERSION)
      throw new Error(`its schema is version ${String(schemaVersion)}, and this Turnmeter reads ${SCHEMA_VERSION}`);
  }

  private takeSession({ agent, id, person, readerVersion, isWhole, facts }: Record<string, unknown>): void {
    if (typeof agent !== 'string' || typeof id !== 'string' || !isPersonName(person) || !Array.isArray(facts))
      throw this.damaged();
    if (!readerOf(agent)) throw new Error(`it has sessions of "${agent}", an agent that this Turnmeter doesn't know`);
    const valid = facts.map(factFromJson).filter((fact) => fact !== null);
    if (valid.length < facts.length) throw this.damaged();
    this.sessions.push({
      key: sessionKey(agent, id),
      person,
      readerVersion: Number.isSafeInteger(readerVersion) ? (readerVersion as number) : 0,
      isWhole: isWhole === true,
      bytes: encodeChunk(valid),
    });
  }

  private takeEnd({ lines, checksum }: Record<string, unknown>): void {
    if (lines !== this.sum.lines || checksum !== this.sum.checksum)
      throw new Error("it was damaged or changed after it was written: its checksum doesn't match");
    this.isEnded = true;
  }
}

const fromDatabase = (file: string) =>
  withDatabase(file, (database) => {
    if (!database.columns(FACTS_TABLE).includes('line')) throw new Error(FOREIGN);
    const records = new Records();
    for (const { line } of database.rows<{ line: unknown }>(`SELECT line FROM ${FACTS_TABLE} ORDER BY rowid`))
      records.take(String(line));
    return records.finish();
  });

async function fromLines(file: string, start: number): Promise<Export> {
  const records = new Records();
  const input = fs.createReadStream(file, { start });
  try {
    for await (const line of readline.createInterface({ input, crlfDelay: Infinity })) records.take(line);
  } finally {
    input.destroy();
  }
  return records.finish();
}

/** Throws with the reason, as the end of a sentence. Any file of a CSV or Parquet export stands for its folder. */
export async function readExport(place: string): Promise<Export> {
  if (!fs.existsSync(place)) throw new Error('there is no such file');
  const folder = fs.statSync(place).isDirectory()
    ? place
    : /\.(csv|parquet)$/i.test(place)
      ? path.dirname(place)
      : null;
  const file = folder === null ? place : path.join(folder, FACTS_FILE);
  if (!fs.existsSync(file))
    throw new Error(`${FOREIGN}, whose CSV or Parquet files come in a folder with a ${FACTS_FILE}`);
  const head = Buffer.alloc(Buffer.byteLength(BYTE_ORDER_MARK + HEAD_START));
  withFile(file, (descriptor) => fs.readSync(descriptor, head));
  if (head.toString().startsWith(SQLITE_START)) return fromDatabase(file);
  if (UTF_16_START.test(head.toString('latin1')))
    throw new Error('it was saved as UTF-16, and an export is UTF-8. Save it as UTF-8, or export it again');
  const start = head.toString().startsWith(BYTE_ORDER_MARK) ? Buffer.byteLength(BYTE_ORDER_MARK) : 0;
  if (!head.toString('utf8', start).startsWith(HEAD_START)) throw new Error(FOREIGN);
  return fromLines(file, start);
}
