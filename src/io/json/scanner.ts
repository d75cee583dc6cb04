// Picks declared fields out of JSON bytes. `JSON.parse` spends most of its time building text that nobody reads, and no
// portable library does this. ../assembly/scan.ts goes through the bytes, and this makes values of the tokens that it writes.
import { entryOf } from '../../model/collections';
import { Address, Most, Size, Token } from '../assembly/layout';
import { hashText } from '../hash';
import { instantiate, type Wasm } from '../wasm';
import type { Shape } from './shape';
import { Span } from './span';

export const MALFORMED = -1;

const WORDS_IN_TOKEN = Size.Token / 4;
const LONGEST_REMEMBERED = Size.RecentText - 2;

export class Scanner {
  /** The caller fills this with lines. It has one byte more than `size`, for the newline that must follow the last. */
  readonly input: Buffer;
  /** What the last scan picked. Undefined for a record of an unwanted type. */
  picked: unknown = undefined;

  private readonly wasm: Wasm;
  private readonly tape: Int32Array;
  private readonly tapeAsFloats: Float64Array;
  private readonly addresses = new Map<Shape<unknown>, number>();
  private readonly shapes: Shape<unknown>[] = [];
  /** By their slot in the module's table. */
  private readonly recentStrings = new Array<string>(Size.RecentSlots).fill('');

  constructor(readonly size: number) {
    const tapeStart = Address.Input + size + Size.Padding;
    this.wasm = instantiate(size + Size.Padding + (Most.Tokens + 1) * Size.Token);
    const { bytes } = this.wasm;
    this.input = bytes.subarray(Address.Input, Address.Input + size + 1);
    this.tape = new Int32Array(bytes.buffer, tapeStart);
    this.tapeAsFloats = new Float64Array(bytes.buffer, tapeStart);
  }

  /** Scans the value at a position of the input, and returns the position after it, or `MALFORMED`. */
  scan(at: number, shape: Shape<unknown>): number {
    const end = this.wasm.scan(Address.Input + at, this.addressOf(shape), this.tape.byteOffset);
    if (end === 0) return MALFORMED;
    this.picked = this.readTape();
    return end - Address.Input;
  }

  /** Where the module has this shape. It is told of each on first use. */
  private addressOf(shape: Shape<unknown> | null): number {
    return shape === null
      ? 0
      : (this.addresses.get(shape) ?? entryOf(this.addresses, shape, () => this.declare(shape)));
  }

  private declare(shape: Shape<unknown>): number {
    const { bytes, addShape, addName } = this.wasm;
    const { takes, fields, entry, item, unwanted } = shape;
    const number = this.shapes.push(shape) - 1;
    const address = addShape(number, takes, fields.length, this.addressOf(entry), this.addressOf(item));
    fields.forEach(([name, field], index) => {
      const fieldAddress = this.addressOf(field);
      addName(address, bytes.write(name, Address.Name), index, fieldAddress);
    });
    for (const name of unwanted) addName(address, bytes.write(name, Address.Name), 0, 0);
    return address;
  }

  private readTape(): unknown {
    const { tape } = this;
    const cells = new Array<unknown>(128);
    for (let at = 0; ; at += WORDS_IN_TOKEN) {
      const value = this.valueAt(at, cells);
      const cell = tape[at + 1]!;
      if (cell === 0) return value;
      cells[cell] = value;
    }
  }

  /** `Token` says what the operands of each kind are. */
  private valueAt(at: number, cells: unknown[]): unknown {
    const { tape, wasm } = this;
    const token: Token = tape[at]!;
    const start = tape[at + 2]!;
    const end = tape[at + 3]!;
    const size = tape[at + 4]!;
    switch (token) {
      case Token.Nothing:
        return undefined;
      case Token.Boolean:
        return start === 1;
      case Token.Integer:
        return start;
      case Token.Float:
        return this.tapeAsFloats[at / 2 + 1];
      case Token.String:
        return this.string(start, end, size);
      case Token.TextSpan:
        return new Span(wasm.bytes, wasm, start, end, true, size, tape[at + 5]!);
      case Token.ValueSpan:
        return new Span(wasm.bytes, wasm, start, end, false, size, 0);
      case Token.Object:
        return takeObject(cells, start, end, this.shapes[size]!);
      case Token.List:
        return takeList(cells, start, end);
      case Token.Entries:
        return takeEntries(cells, start, end);
      case Token.OddNumber:
        return Number(wasm.bytes.toString('latin1', start, end));
      case Token.OddId:
        return hashText(this.decode(start, end, size));
      case Token.OddTime: {
        const time = Date.parse(this.decode(start, end, size));
        return Number.isNaN(time) ? undefined : time;
      }
      case Token.OddTextSpan:
        return Span.ofText(this.decode(start, end, size));
    }
  }

  private string(start: number, end: number, size: number): string {
    if (end - start > LONGEST_REMEMBERED) return this.decode(start, end, size);
    const slot = this.wasm.remember(start - 1, end + 1);
    if (slot >= 0) return this.recentStrings[slot]!;
    const text = this.decode(start, end, size);
    this.recentStrings[~slot] = text;
    return text;
  }

  /** Only a string that has escapes needs parsing. */
  private decode(start: number, end: number, size: number): string {
    const { bytes } = this.wasm;
    if (size === end - start) return bytes.toString(undefined, start, end);
    return JSON.parse(bytes.toString(undefined, start - 1, end + 1)) as string;
  }
}

// These leave their cells empty, so that the next object there lacks the fields that its JSON lacks.

function takeObject(cells: unknown[], start: number, end: number, { make }: Shape<unknown>): object {
  const object = make!(cells, start);
  for (let cell = start; cell < end; cell++) cells[cell] = undefined;
  return object;
}

function takeList(cells: unknown[], start: number, end: number): unknown[] {
  const items: unknown[] = [];
  for (let cell = start; cell < end; cell++) {
    if (cells[cell] !== undefined) items.push(cells[cell]);
    cells[cell] = undefined;
  }
  return items;
}

function takeEntries(cells: unknown[], start: number, end: number): unknown[] {
  const entries: unknown[] = [];
  for (let cell = start; cell < end; cell += 2) {
    if (cells[cell + 1] !== undefined) entries.push([cells[cell], cells[cell + 1]]);
    cells[cell] = undefined;
    cells[cell + 1] = undefined;
  }
  return entries;
}
