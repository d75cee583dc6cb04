// A pack is an immutable file of named, checksummed sections, of which a query reads only those that it needs.
import fs from 'node:fs';
import path from 'node:path';
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';
import { isAbsent } from './folder';

const MAGIC = 'TMP2';
/** The magic word, the table's length and the table's checksum. */
const HEAD_BYTES = 12;

/** More than a section's three numbers take as JSON. */
const EXTENT_ROOM = 44;

const LARGE_STEPS = { chunkSize: 1 << 18 };

export type Extent = readonly [offset: number, length: number, checksum: number];

/** A pack can't be read: it is damaged, or another process has merged it away. */
export class PackError extends Error {
  constructor(
    readonly file: string,
    options?: ErrorOptions,
  ) {
    super(`The store's file ${file} can't be read.`, options);
  }
}

/** Null where `read` meets damage. */
export function unlessDamaged<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (error instanceof PackError) return null;
    throw error;
  }
}

export const checksumOf = (bytes: Uint8Array): number => crc32(bytes);

let lastTime = 0;

/** The time now, but later than any that was given before, and than these packs', whatever the clock did. */
export function timeAfter(packs: readonly Pack[]): number {
  const newest = packs.reduce((time, { name }) => Math.max(time, parseInt(name, 36)), lastTime);
  lastTime = Math.max(Date.now(), newest + 1);
  return lastTime;
}

/** A section is JSON text, which is stored deflated, or bytes in pieces. */
type Sections = Record<string, string | readonly Uint8Array[]>;

const lengthOf = (pieces: readonly Uint8Array[]) => pieces.reduce((sum, { length }) => sum + length, 0);

/** After the last section comes a spare copy of the pack's start, up to the end of the vital sections, and its length. */
function packBytes(vital: Sections, others: Sections): Buffer {
  const sections = Object.entries({ ...vital, ...others }).map(([name, content]) => ({
    name,
    pieces: typeof content === 'string' ? [deflateRawSync(content, { ...LARGE_STEPS, level: 1 })] : content,
  }));
  const vitalSections = sections.slice(0, Object.keys(vital).length);
  const tableRoom = sections.reduce((sum, { name }) => sum + name.length + EXTENT_ROOM, HEAD_BYTES + 2);
  const spareLength =
    vitalSections.length > 0 ? tableRoom + lengthOf(vitalSections.flatMap(({ pieces }) => pieces)) : 0;
  const bytes = Buffer.allocUnsafeSlow(
    tableRoom + lengthOf(sections.flatMap(({ pieces }) => pieces)) + spareLength + 4,
  );
  const table: Record<string, Extent> = {};
  let end = tableRoom;
  for (const { name, pieces } of sections) {
    const start = end;
    for (const piece of pieces) {
      bytes.set(piece, end);
      end += piece.length;
    }
    table[name] = [start - tableRoom, end - start, end > start ? crc32(bytes.subarray(start, end)) : 0];
  }
  bytes.write(JSON.stringify(table).padEnd(tableRoom - HEAD_BYTES), HEAD_BYTES);
  bytes.write(MAGIC);
  bytes.writeUInt32LE(tableRoom - HEAD_BYTES, 4);
  bytes.writeUInt32LE(crc32(bytes.subarray(HEAD_BYTES, tableRoom)), 8);
  bytes.copy(bytes, end, 0, spareLength);
  bytes.writeUInt32LE(spareLength, end + spareLength);
  return bytes;
}

export class Pack {
  private knownTable: { readonly start: number; readonly sections: Record<string, Extent> } | undefined;
  private readonly parsed = new Map<string, unknown>();

  /** Until it is saved, a pack is its `bytes`. Those that were read from a file are checked like the file's. */
  constructor(
    readonly name: string,
    readonly size: number,
    private place: { folder: string } | { bytes: Buffer; isFromFile?: boolean },
  ) {}

  /** Without its `vital` sections the rest is of no use, so they are stored twice. Names sort by `time`. */
  static of(extension: string, sections: Sections, { vital = {}, time = timeAfter([]) } = {}): Pack {
    const bytes = packBytes(vital, sections);
    const name = `${time.toString(36)}-${Math.random().toString(36).slice(2, 10)}.${extension}`;
    return new Pack(name, bytes.length, { bytes });
  }

  get unsaved(): Buffer | null {
    return 'bytes' in this.place ? this.place.bytes : null;
  }

  savedIn(folder: string): void {
    this.place = { folder };
  }

  json<T>(section: string): T {
    if (!this.parsed.has(section))
      this.parsed.set(section, JSON.parse(inflateRawSync(this.bytes(section), LARGE_STEPS).toString()));
    return this.parsed.get(section) as T;
  }

  numbers(section: string): Float64Array {
    if (!this.parsed.has(section))
      this.parsed.set(section, new Float64Array(new Uint8Array(this.bytes(section)).buffer));
    return this.parsed.get(section) as Float64Array;
  }

  /** A whole section, or a part of it that has a checksum of its own. */
  bytes(section: string, part?: Extent): Buffer {
    const { start, sections } = this.table();
    const whole = sections[section];
    if (!whole) throw new PackError(this.name);
    return this.checked(start + whole[0] + (part?.[0] ?? 0), (part ?? whole)[1], (part ?? whole)[2]);
  }

  has(section: string): boolean {
    return section in this.table().sections;
  }

  /** A section's bytes, right or wrong. */
  unchecked(section: string): Buffer {
    const { start, sections } = this.table();
    return this.read(start + sections[section]![0], sections[section]![1]);
  }

  /** The same pack in memory, to be saved in place of a damaged copy. */
  loaded(): Pack {
    return new Pack(this.name, this.size, { bytes: this.read(0, this.size), isFromFile: true });
  }

  /** The same pack in memory, with the spare copy of its start in place of that start. */
  withSpareStart(): Pack {
    const bytes = Buffer.from(this.read(0, this.size));
    this.spare().copy(bytes);
    return new Pack(this.name, this.size, { bytes, isFromFile: true });
  }

  /** Reads all of it, and throws if any is damaged. */
  verify(): void {
    this.knownTable = this.readTable();
    const { start, sections } = this.knownTable;
    for (const section of Object.keys(sections)) this.bytes(section);
    const end = start + Math.max(...Object.values(sections).map(([offset, length]) => offset + length));
    // Format 1 had neither notes nor a spare copy.
    if (end === this.size && !this.has('notes')) return;
    const spare = this.spare();
    if (end + spare.length + 4 !== this.size || !spare.equals(this.read(0, spare.length)))
      throw new PackError(this.name);
  }

  private spare(): Buffer {
    const length = this.read(this.size - 4, 4).readUInt32LE();
    return this.read(this.size - 4 - length, length);
  }

  private table() {
    this.knownTable ??= this.readTable();
    return this.knownTable;
  }

  private readTable() {
    const head = this.read(0, HEAD_BYTES);
    if (head.toString('latin1', 0, 4) !== MAGIC) throw new PackError(this.name);
    const json = this.checked(HEAD_BYTES, head.readUInt32LE(4), head.readUInt32LE(8));
    return { start: HEAD_BYTES + json.length, sections: JSON.parse(json.toString()) as Record<string, Extent> };
  }

  private checked(offset: number, length: number, checksum: number): Buffer {
    const bytes = this.read(offset, length);
    const isTrusted = 'bytes' in this.place && !this.place.isFromFile;
    if (!isTrusted && length > 0 && crc32(bytes) !== checksum) throw new PackError(this.name);
    return bytes;
  }

  private read(offset: number, length: number): Buffer {
    if (offset < 0 || offset + length > this.size) throw new PackError(this.name);
    if ('bytes' in this.place) return this.place.bytes.subarray(offset, offset + length);
    let file: number | undefined;
    try {
      file = fs.openSync(path.join(this.place.folder, this.name), 'r');
      const bytes = Buffer.allocUnsafeSlow(length);
      if (fs.readSync(file, bytes, 0, length, offset) === length) return bytes;
    } catch (cause) {
      if (!isAbsent(cause)) throw cause;
    } finally {
      if (file !== undefined) fs.closeSync(file);
    }
    throw new PackError(this.name);
  }
}
