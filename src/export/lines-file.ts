// Writes an export as JSON Lines.
import fs from 'node:fs';
import { crc32 } from 'node:zlib';
import { memoized } from '../model/memo';
import { RecordWriter } from './records';
import type { RowSink } from './rows';
import { columnNames, type Cell, type TableName } from './tables';

const BUFFERED_CHARACTERS = 1 << 18;
const NEWLINE = 10;
export const PRIVATE_FILE = 0o600;

/** Some of a file's bytes. */
export interface Extent {
  readonly start: number;
  readonly length: number;
  readonly checksum: number;
}

export class TextFile {
  private waiting = '';
  private extent: Extent = { start: 0, length: 0, checksum: 0 };

  constructor(private readonly file: string) {}

  write(text: string): void {
    this.waiting += text;
    if (this.waiting.length > BUFFERED_CHARACTERS) this.flush();
  }

  writeBytes(bytes: Uint8Array): void {
    this.flush();
    this.append(bytes);
  }

  flush(): void {
    if (this.waiting !== '') this.append(Buffer.from(this.waiting));
    this.waiting = '';
  }

  /** All that was written since the last call. */
  endExtent(): Extent {
    this.flush();
    const ended = this.extent;
    this.extent = { start: ended.start + ended.length, length: 0, checksum: 0 };
    return ended;
  }

  private append(bytes: Uint8Array): void {
    fs.appendFileSync(this.file, bytes, { mode: PRIVATE_FILE });
    const { start, length, checksum } = this.extent;
    this.extent = { start, length: length + bytes.length, checksum: crc32(bytes, checksum) };
  }
}

export class LinesFile extends TextFile {
  readonly records = new RecordWriter((line) => this.write(`${line}\n`));

  /** One object serves all of a table's rows: one that grew field by field would be slow to write out. */
  private readonly blankOf = memoized((table: TableName) =>
    Object.fromEntries<Cell>(columnNames(table).map((name) => [name, null])),
  );

  readonly rows: RowSink['rows'] = (table, cells) => {
    const [names, fields] = [columnNames(table), this.blankOf(table)];
    for (const row of cells) {
      for (let i = 0; i < names.length; i++) fields[names[i]!] = row[i] as Cell;
      this.records.add(table, fields);
    }
  };

  /** Adds whole lines of another such file. */
  copy(lines: Buffer): void {
    this.writeBytes(lines);
    for (let start = 0; start < lines.length;) {
      const end = lines.indexOf(NEWLINE, start);
      this.records.sum.add(lines.subarray(start, end));
      start = end + 1;
    }
  }
}
