// A pack is an immutable file of named, checksummed sections, of which a query reads only those that it needs.
import fs from 'node:fs';
import path from 'node:path';
import { crc32, deflateRawSync, inflateRawSync } from 'node:zlib';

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

export const checksumOf = (bytes: Uint8Array): number => crc32(bytes);

let lastMade = 0;

export class Pack {
  private table: { readonly start: number; readonly sections: Record<string, Extent> } | undefined;
  private readonly parsed = new Map<string, unknown>();

  /** Until it is saved, a pack is its `bytes`. */
  constructor(
    readonly name: string,
    readonly size: number,
    private place: { folder: string } | { bytes: Buffer },
  ) {}

  /** A section is JSON text, which is stored deflated, or bytes in pieces. */
  static of(extension: string, sections: Record<string, string | readonly Uint8Array[]>): Pack {
    const pieces = Object.values(sections).map((content) =>
      typeof content === 'string' ? [deflateRawSync(content, { ...LARGE_STEPS, level: 1 })] : content,
    );
    const tableRoom = HEAD_BYTES + Object.keys(sections).reduce((sum, name) => sum + name.length + EXTENT_ROOM, 2);
    const size = pieces.flat().reduce((sum, piece) => sum + piece.length, tableRoom);
    const bytes = Buffer.allocUnsafeSlow(size);
    let end = tableRoom;
    const table = Object.keys(sections).map((name, i) => {
      const start = end;
      for (const piece of pieces[i]!) {
        bytes.set(piece, end);
        end += piece.length;
      }
      return [name, [start - tableRoom, end - start, end > start ? crc32(bytes.subarray(start, end)) : 0]] as const;
    });
    bytes.write(JSON.stringify(Object.fromEntries(table)).padEnd(tableRoom - HEAD_BYTES), HEAD_BYTES);
    bytes.write(MAGIC);
    bytes.writeUInt32LE(tableRoom - HEAD_BYTES, 4);
    bytes.writeUInt32LE(crc32(bytes.subarray(HEAD_BYTES, tableRoom)), 8);
    // Names sort by age, in case the manifest is lost.
    lastMade = Math.max(Date.now(), lastMade + 1);
    const name = `${lastMade.toString(36)}-${Math.random().toString(36).slice(2, 10)}.${extension}`;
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
    const { start, sections } = (this.table ??= this.readTable());
    const whole = sections[section];
    if (!whole) throw new PackError(this.name);
    return this.checked(start + whole[0] + (part?.[0] ?? 0), (part ?? whole)[1], (part ?? whole)[2]);
  }

  /** Its copy in another folder, to be saved in its place. Null if that is damaged too. */
  restoredFrom(folder: string): Pack | null {
    try {
      const copy = new Pack(this.name, this.size, { folder });
      copy.verify();
      return new Pack(this.name, this.size, { bytes: copy.read(0, this.size) });
    } catch (error) {
      if (!(error instanceof PackError)) throw error;
      return null;
    }
  }

  /** Reads all of it, and throws if any is damaged. */
  verify(): void {
    for (const section of Object.keys((this.table = this.readTable()).sections)) this.bytes(section);
  }

  private readTable() {
    const head = this.read(0, HEAD_BYTES);
    if (head.toString('latin1', 0, 4) !== MAGIC) throw new PackError(this.name);
    const json = this.checked(HEAD_BYTES, head.readUInt32LE(4), head.readUInt32LE(8));
    return { start: HEAD_BYTES + json.length, sections: JSON.parse(json.toString()) as Record<string, Extent> };
  }

  private checked(offset: number, length: number, checksum: number): Buffer {
    const bytes = this.read(offset, length);
    if (!this.unsaved && length > 0 && crc32(bytes) !== checksum) throw new PackError(this.name);
    return bytes;
  }

  private read(offset: number, length: number): Buffer {
    if (offset + length > this.size) throw new PackError(this.name);
    if ('bytes' in this.place) return this.place.bytes.subarray(offset, offset + length);
    let file: number | undefined;
    try {
      file = fs.openSync(path.join(this.place.folder, this.name), 'r');
      const bytes = Buffer.allocUnsafeSlow(length);
      if (fs.readSync(file, bytes, 0, length, offset) === length) return bytes;
    } catch (cause) {
      if ((cause as NodeJS.ErrnoException).code !== 'ENOENT') throw cause;
    } finally {
      if (file !== undefined) fs.closeSync(file);
    }
    throw new PackError(this.name);
  }
}
