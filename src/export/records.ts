// Every export holds a run of JSON lines: a head, any rows, each session's facts, and an end that vouches for them all.
import { crc32 } from 'node:zlib';

/** The version of the tables and of these lines. */
export const SCHEMA_VERSION = 1;

/** In a folder of CSV files, and in a SQLite file, the lines are kept under these names. */
export const FACTS_FILE = 'facts.jsonl';
export const FACTS_TABLE = 'facts';

/** How a line of this table begins. */
export const startOf = (table: string): string => `{"table":"${table}",`;

export const HEAD_START = `${startOf('export')}"format":"turnmeter",`;

/** Counts and sums lines. Line endings are left out, as a transfer may change them. */
export class LineChecksum {
  lines = 0;
  checksum = 0;

  add(line: string | Uint8Array): void {
    this.lines++;
    this.checksum = crc32(line, this.checksum);
  }
}

/** Some programs break lines at these, and PostgreSQL refuses a null character or half of a pair. */
const AWKWARD = /[\u2028\u2029]|\\(?:\\|u0000|ud[89a-f]..)/g;

export class RecordWriter {
  readonly sum = new LineChecksum();

  constructor(private readonly write: (line: string) => void) {}

  begin(about: object): void {
    this.add('export', { format: 'turnmeter', schemaVersion: SCHEMA_VERSION, ...about });
  }

  add(table: string, fields: object): void {
    const line = JSON.stringify({ table, ...fields }).replace(AWKWARD, (text) => (text === '\\\\' ? text : '\ufffd'));
    this.sum.add(line);
    this.write(line);
  }

  end(): void {
    this.add('end', { ...this.sum });
  }
}
