// The primitive values of a chunk. Texts stand once in a table at its end.
import { packTexts, unpackTexts } from './text-table';

/**
 * An id's first byte. An id that was written recently, such as a tool call's when its result follows, needs only this
 * byte.
 */
const enum IdTag {
  /** Below this, the byte is the top 5 of its 53 bits. */
  Unusual = 32,
  Recent = 128,
}

const RECENT_IDS = 128;
const TWO_TO_32 = 0x1_0000_0000;

const dataViewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export class ByteWriter {
  private bytes = new Uint8Array(1024);
  private view = dataViewOf(this.bytes);
  private length = 4;
  private readonly table = new Map<string, number>();
  private readonly recent = new Array<number>(RECENT_IDS).fill(NaN);

  /** Makes room for the values that follow. */
  reserve(bytes: number): void {
    if (this.length + bytes > this.bytes.length) this.grow(bytes);
  }

  private grow(bytes: number): void {
    const grown = new Uint8Array(2 * (this.length + bytes));
    grown.set(this.bytes);
    this.bytes = grown;
    this.view = dataViewOf(grown);
  }

  count(value: number): void {
    const { bytes } = this;
    let at = this.length;
    for (; value > 0x7fffffff; value = Math.floor(value / 128)) bytes[at++] = (value % 128) | 128;
    let small = value | 0;
    for (; small > 127; small >>= 7) bytes[at++] = small | 128;
    bytes[at++] = small;
    this.length = at;
  }

  signed(value: number): void {
    this.count(2 * Math.abs(value) - (value < 0 ? 1 : 0));
  }

  hash(value: number): void {
    this.view.setInt32(this.length, value, true);
    this.length += 4;
  }

  real(value: number): void {
    this.view.setFloat64(this.length, value, true);
    this.length += 8;
  }

  id(value: number): void {
    const slot = value & (RECENT_IDS - 1);
    if (this.recent[slot] === value) {
      this.bytes[this.length++] = IdTag.Recent | slot;
      return;
    }
    this.recent[slot] = value;
    const high = (value / TWO_TO_32) & 0x1fffff;
    if (high * TWO_TO_32 + (value >>> 0) !== value) {
      this.bytes[this.length++] = IdTag.Unusual;
      return this.real(value);
    }
    this.view.setInt32(this.length, high << 8);
    this.length += 3;
    this.hash(value);
  }

  /** Anything but a text is null. */
  text(value: unknown): void {
    let index = typeof value === 'string' ? this.table.get(value) : 0;
    if (index === undefined) {
      index = this.table.size + 1;
      this.table.set(value as string, index);
    }
    this.count(index);
  }

  texts(values: readonly string[]): void {
    this.reserve(5 * values.length + 512);
    this.count(values.length);
    for (let i = 0; i < values.length; i++) this.text(String(values[i]));
  }

  hashes(values: readonly number[]): void {
    this.reserve(4 * values.length + 512);
    this.count(values.length);
    for (const value of values) this.hash(value);
  }

  finish(): Uint8Array {
    const table = packTexts(this.table.keys());
    this.view.setUint32(0, this.length, true);
    const whole = Buffer.allocUnsafeSlow(this.length + Buffer.byteLength(table));
    whole.set(this.bytes.subarray(0, this.length));
    whole.write(table, this.length);
    return whole;
  }
}

export class ByteReader {
  private at = 4;
  private readonly end: number;
  private readonly bytes: Buffer;
  private readonly view: DataView;
  private readonly table: (string | null)[];
  private readonly recent = new Array<number>(RECENT_IDS).fill(NaN);

  constructor({ buffer, byteOffset, length }: Uint8Array) {
    this.bytes = Buffer.from(buffer, byteOffset, length);
    this.view = dataViewOf(this.bytes);
    this.end = this.view.getUint32(0, true);
    this.table = [null, ...unpackTexts(this.bytes.toString('utf8', this.end))];
  }

  get hasMore(): boolean {
    return this.at < this.end;
  }

  count(): number {
    const { bytes } = this;
    let byte = bytes[this.at++]!;
    let small = byte & 127;
    for (let shift = 7; byte > 127; shift += 7) {
      if (shift === 28) return small + this.count() * 2 ** 28;
      byte = bytes[this.at++]!;
      small |= (byte & 127) << shift;
    }
    return small;
  }

  signed(): number {
    const value = this.count();
    if (value > 0x3fffffff) return value % 2 === 1 ? -(value + 1) / 2 : value / 2;
    return (value >> 1) ^ -(value & 1);
  }

  hash(): number {
    this.at += 4;
    return this.view.getInt32(this.at - 4, true);
  }

  real(): number {
    this.at += 8;
    return this.view.getFloat64(this.at - 8, true);
  }

  id(): number {
    const tag: IdTag = this.bytes[this.at++]!;
    if (tag >= IdTag.Recent) return this.recent[tag - IdTag.Recent]!;
    const value = tag === IdTag.Unusual ? this.real() : this.usualId();
    this.recent[value & (RECENT_IDS - 1)] = value;
    return value;
  }

  /** The tag and the two bytes after it are the upper 21 bits, and the lower 32 follow. */
  private usualId(): number {
    const high = this.view.getInt32(this.at - 1) >> 8;
    this.at += 2;
    return high * TWO_TO_32 + (this.hash() >>> 0);
  }

  text(): string | null {
    return this.table[this.count()] as string | null;
  }

  texts(): string[] {
    const values = new Array<string>(this.count());
    for (let i = 0; i < values.length; i++) values[i] = this.text()!;
    return values;
  }

  hashes(): number[] {
    const values: number[] = [];
    for (let left = this.count(); left > 0; left--) values.push(this.hash());
    return values;
  }
}
