// The primitive values of a chunk. Texts stand once in a table at its end.
import { viewOf } from '../io/hash';

const LONGEST_TEXT = 1024;

export class ByteWriter {
  private bytes = new Uint8Array(1024);
  private view = viewOf(this.bytes);
  private length = 4;
  private readonly table = new Map<string, number>();

  /** Makes room for the values that follow. */
  reserve(bytes: number): void {
    if (this.length + bytes <= this.bytes.length) return;
    const grown = new Uint8Array(2 * (this.length + bytes));
    grown.set(this.bytes);
    this.view = viewOf((this.bytes = grown));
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
    this.count(value < 0 ? -2 * value - 1 : 2 * value);
  }

  hash(value: number): void {
    this.view.setInt32(this.length, value, true);
    this.length += 4;
  }

  real(value: number): void {
    this.view.setFloat64(this.length, value, true);
    this.length += 8;
  }

  text(value: string): void {
    let index = this.table.get(value);
    if (index === undefined) this.table.set(value, (index = this.table.size));
    this.count(index);
  }

  texts(values: readonly string[]): void {
    this.reserve(5 * values.length + 512);
    this.count(values.length);
    for (const value of values) this.text(String(value));
  }

  hashes(values: readonly number[]): void {
    this.reserve(4 * values.length + 512);
    this.count(values.length);
    for (const value of values) this.hash(value);
  }

  finish(): Uint8Array {
    const table = new TextEncoder().encode(
      JSON.stringify(Array.from(this.table.keys(), (text) => text.slice(0, LONGEST_TEXT))),
    );
    this.view.setUint32(0, this.length, true);
    const whole = new Uint8Array(this.length + table.length);
    whole.set(this.bytes.subarray(0, this.length));
    whole.set(table, this.length);
    return whole;
  }
}

export class ByteReader {
  private at = 4;
  private readonly end: number;
  private readonly view: DataView;
  private readonly table: string[];

  constructor(private readonly bytes: Uint8Array) {
    this.view = viewOf(bytes);
    this.end = this.view.getUint32(0, true);
    this.table = JSON.parse(
      Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('utf8', this.end),
    ) as string[];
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
      small |= ((byte = bytes[this.at++]!) & 127) << shift;
    }
    return small;
  }

  signed(): number {
    const value = this.count();
    if (value > 0x3fffffff) return value % 2 === 1 ? -(value + 1) / 2 : value / 2;
    return (value >> 1) ^ -(value & 1);
  }

  hash(): number {
    return this.view.getInt32((this.at += 4) - 4, true);
  }

  real(): number {
    return this.view.getFloat64((this.at += 8) - 8, true);
  }

  text(): string {
    return this.table[this.count()]!;
  }

  texts(): string[] {
    const values: string[] = [];
    for (let left = this.count(); left > 0; left--) values.push(this.text());
    return values;
  }

  hashes(): number[] {
    return Array.from({ length: this.count() }, () => this.hash());
  }
}
