// A pack is an immutable file of named, checksummed sections, of which a query reads only those that it needs.
import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';

const MAGIC = 'TMPK';
/** The magic word, the table's length and the table's checksum. */
const HEAD_BYTES = 12;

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

  /** A section is JSON text, or bytes in pieces. */
  static of(extension: string, sections: Record<string, string | readonly Uint8Array[]>): Pack {
    const table: Record<string, Extent> = {};
    let offset = 0;
    const body = Object.entries(sections).flatMap(([name, content]) => {
      const pieces = typeof content === 'string' ? [Buffer.from(content)] : content.filter(({ length }) => length > 0);
      const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
      table[name] = [offset, length, pieces.reduce((checksum, piece) => crc32(piece, checksum), 0)];
      offset += length;
      return pieces;
    });
    const json = Buffer.from(JSON.stringify(table));
    // Shared, so that handing its chunks to other threads copies nothing.
    const bytes = Buffer.from(new SharedArrayBuffer(HEAD_BYTES + json.length + offset));
    bytes.write(MAGIC);
    bytes.writeUInt32LE(json.length, 4);
    bytes.writeUInt32LE(crc32(json), 8);
    [json, ...body].reduce((at, piece) => (bytes.set(piece, at), at + piece.length), HEAD_BYTES);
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
    if (!this.parsed.has(section)) this.parsed.set(section, JSON.parse(this.bytes(section).toString()));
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
    } catch {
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
