/* eslint-disable @typescript-eslint/no-unsafe-enum-comparison -- the enums only name bytes */
// Picks declared fields out of JSON bytes. `JSON.parse` spends most of its time building text that nobody reads, and no
// portable library does this. It accepts exactly what `JSON.parse` does, within one line and `MOST_DEPTH`.
import { dataViewOf, hashBytes, hashText } from '../hash';
import type { Key } from './keys';
import { ignored, OnString, type Shape } from './shape';
import { Span } from './span';

export const MOST_DEPTH = 500;

/** The buffer needs a newline after its last line, and so many bytes of room after that. */
export const PADDING = 64;

const enum Byte {
  Tab = 0x09,
  Return = 0x0d,
  Space = 0x20,
  Quote = 0x22,
  Plus = 0x2b,
  Comma = 0x2c,
  Minus = 0x2d,
  Dot = 0x2e,
  Slash = 0x2f,
  Zero = 0x30,
  Nine = 0x39,
  Colon = 0x3a,
  OpenArray = 0x5b,
  Backslash = 0x5c,
  CloseArray = 0x5d,
  E = 0x65,
  F = 0x66,
  N = 0x6e,
  U = 0x75,
  OpenObject = 0x7b,
  CloseObject = 0x7d,
}

/** Four bytes of each literal, little-endian. */
const enum Word {
  True = 0x65757274,
  Alse = 0x65736c61,
  Null = 0x6c6c756e,
}

/** What a step returns in place of a position: the input is no JSON, or a record of an unwanted type. */
export const enum Scan {
  Malformed = -1,
  Unwanted = -2,
}

/** 1 for each letter that can follow a backslash in what `JSON.stringify` writes, but `u`. 2 for a newline's. */
const ESCAPES = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte === Byte.N ? 2 : Number('"\\bfrt'.includes(String.fromCharCode(byte))),
);

let lastScanId = 0;

function nextScanId(): number {
  lastScanId += MOST_DEPTH + 1;
  return lastScanId;
}

/** Make a new one whenever the bytes change. That is also faster, since V8 writes to young objects more cheaply. */
export class Scanner {
  /** What the last step picked. */
  picked: unknown = undefined;
  private readonly view: DataView;
  private readonly slots: unknown[] = [];
  private top = 0;
  /** Identifies the buffer's present contents. Ids are so far apart that an id plus a depth is unique too. */
  private readonly scanId = nextScanId();
  /** Running counts. Spaces and escapes make the file longer than what it says by `slack` bytes. */
  private slack = 0;
  private newlines = 0;
  private oddEscapes = 0;

  constructor(private readonly bytes: Buffer) {
    this.view = dataViewOf(bytes);
  }

  /** Scans the value at `at`, and returns the position after it. */
  scan(at: number, shape: Shape<unknown>): number {
    this.top = 0;
    this.slack = 0;
    this.newlines = 0;
    this.oddEscapes = 0;
    return this.value(at, shape, 0);
  }

  spaces(at: number): number {
    const { bytes } = this;
    for (; bytes[at] === Byte.Space || bytes[at] === Byte.Tab || bytes[at] === Byte.Return; at++) this.slack++;
    return at;
  }

  private value(at: number, shape: Shape<unknown>, depth: number): number {
    const byte = this.bytes[at]!;
    if (byte === Byte.Quote) return shape === ignored ? this.stringEnd(at + 1) : this.string(at + 1, shape);
    const { slack } = this;
    let end: number;
    if (byte === Byte.OpenObject) end = depth < MOST_DEPTH ? this.object(at + 1, shape, depth + 1) : Scan.Malformed;
    else if (byte === Byte.OpenArray)
      end = depth < MOST_DEPTH ? this.array(at + 1, shape.item, depth + 1) : Scan.Malformed;
    else if (byte <= Byte.Nine) end = this.number(at, shape);
    else end = this.literal(at, shape);
    if (shape.span && this.picked === undefined && byte !== Byte.N) {
      this.picked = new Span(this.bytes, this.view, at, end, false, end - at - (this.slack - slack), 0);
    }
    return end;
  }

  /** Finds the closing quote four bytes at a time, and returns the position after it. */
  private stringEnd(at: number): number {
    const { bytes, view } = this;
    let escapes = 0;
    let newlines = 0;
    for (;;) {
      // The lowest set bit marks the first quote, control character or backslash.
      let stops: number;
      for (; ; at = (at + 4) | 0) {
        const word = view.getInt32(at, true);
        stops = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & -0x7f7f7f80;
        if (stops !== 0) break;
      }
      at = (at + ((31 - Math.clz32(stops & -stops)) >> 3)) | 0;
      if (bytes[at] !== Byte.Backslash) break;
      do {
        const effect = ESCAPES[bytes[at + 1]!]!;
        escapes = (escapes + 1) | 0;
        newlines = (newlines + (effect >> 1)) | 0;
        at = (at + 2) | 0;
        if (effect === 0) {
          at = this.oddEscape(at);
          if (at === Scan.Malformed) return at;
        }
      } while (bytes[at] === Byte.Backslash);
    }
    this.slack += escapes;
    this.newlines += newlines;
    return bytes[at] === Byte.Quote ? at + 1 : Scan.Malformed;
  }

  private oddEscape(at: number): number {
    const escaped = this.bytes[at - 1];
    this.oddEscapes++;
    if (escaped === Byte.Slash) return at;
    const digits = this.bytes.toString('latin1', at, at + 4);
    if (escaped !== Byte.U || !/^[\da-f]{4}$/i.test(digits)) return Scan.Malformed;
    const code = parseInt(digits, 16);
    this.slack += code < 0x80 ? 4 : code < 0x800 || (code >= 0xd800 && code < 0xe000) ? 3 : 2;
    return at + 4;
  }

  /** The text between two quotes. Only one that has escapes needs parsing. */
  private decode(start: number, end: number, isPlain: boolean): string {
    const { bytes } = this;
    return isPlain
      ? bytes.toString('utf8', start, end)
      : (JSON.parse(bytes.toString('utf8', start - 1, end + 1)) as string);
  }

  private string(start: number, shape: Shape<unknown>): number {
    const { bytes, view, slack, newlines, oddEscapes } = this;
    const after = this.stringEnd(start);
    if (after === Scan.Malformed) return after;
    const end = after - 1;
    const isPlain = this.slack === slack;
    switch (shape.onString) {
      case OnString.Decode:
        this.picked = this.decode(start, end, isPlain);
        if (shape.unwanted?.has(this.picked as string)) return Scan.Unwanted;
        break;
      case OnString.Id:
        this.picked = isPlain ? hashBytes(view, start, end) : hashText(this.decode(start, end, isPlain));
        break;
      case OnString.Time: {
        const time = Date.parse(this.decode(start, end, isPlain));
        this.picked = Number.isNaN(time) ? undefined : time;
        break;
      }
      default: {
        const size = end - start - (this.slack - slack);
        if (!shape.span) this.picked = undefined;
        else if (this.oddEscapes !== oddEscapes) this.picked = Span.ofText(this.decode(start, end, isPlain));
        else this.picked = new Span(bytes, view, start, end, true, size, this.newlines - newlines);
      }
    }
    return after;
  }

  private object(at: number, { members, entry, keys }: Shape<unknown>, depth: number): number {
    const { bytes, slots, top } = this;
    const entries: [string, unknown][] | undefined = entry === null ? undefined : [];
    if (members !== null) {
      this.top += members.count;
      for (let slot = top; slot < this.top; slot++) slots[slot] = undefined;
    }
    if (bytes[at]! <= Byte.Space) at = this.spaces(at);
    for (let key = keys.start, more = bytes[at] !== Byte.CloseObject; more;) {
      const guess = key.likely.standsAt(this.view, at) ? key.likely : key.otherAt(this.view, at);
      if (guess !== undefined) {
        key = guess;
        at += key.length;
      } else {
        const { slack } = this;
        const end = bytes[at] === Byte.Quote ? this.stringEnd(at + 1) : Scan.Malformed;
        if (end < 0) return end;
        key = keys.after(key, this.decode(at + 1, end - 1, this.slack === slack));
        at = this.spaces(end);
        if (bytes[at++] !== Byte.Colon) return Scan.Malformed;
      }
      if (key.seenIn === this.scanId + depth && this.repeats(key, at)) {
        at += key.valueLength;
        this.slack += key.valueSlack;
      } else {
        const { slack } = this;
        const end = this.value(bytes[at]! <= Byte.Space ? this.spaces(at) : at, key.shape ?? entry ?? ignored, depth);
        if (end < 0) return end;
        key.seenIn = this.scanId + depth;
        key.valueAt = at;
        key.valueLength = end - at;
        key.valueSlack = this.slack - slack;
        key.picked = this.picked;
        at = end;
      }
      if (key.slot >= 0) slots[top + key.slot] = key.picked;
      else if (entries !== undefined && key.picked !== undefined) entries.push([key.name, key.picked]);
      if (bytes[at]! <= Byte.Space) at = this.spaces(at);
      more = bytes[at] === Byte.Comma;
      if (more && bytes[++at]! <= Byte.Space) at = this.spaces(at);
    }
    this.picked = members === null ? entries : members.make(slots, top);
    this.top = top;
    return bytes[at] === Byte.CloseObject ? at + 1 : Scan.Malformed;
  }

  /**
   * Whether the key's last value stands here again. The byte after the value is compared too, since one number can be
   * the start of another. A comparison may begin before the value, inside the key.
   */
  private repeats({ valueAt, valueLength }: Key<unknown>, at: number): boolean {
    const { view } = this;
    if (at + valueLength >= this.bytes.length) return false;
    let rest = valueLength + 1;
    // Eight bytes at a time, as floats. Different bytes give equal floats only for ±0, whose zero bytes no JSON holds.
    for (; rest >= 8; rest -= 8)
      if (view.getFloat64(at + rest - 8, true) !== view.getFloat64(valueAt + rest - 8, true)) return false;
    for (; rest > 0; rest -= 4)
      if (view.getInt32(at + rest - 4, true) !== view.getInt32(valueAt + rest - 4, true)) return false;
    return true;
  }

  private array(at: number, item: Shape<unknown> | null, depth: number): number {
    const { bytes } = this;
    const items: unknown[] | undefined = item === null ? undefined : [];
    at = this.spaces(at);
    for (let more = bytes[at] !== Byte.CloseArray; more;) {
      at = this.value(at, item ?? ignored, depth);
      if (at < 0) return at;
      if (items !== undefined && this.picked !== undefined) items.push(this.picked);
      at = this.spaces(at);
      more = bytes[at] === Byte.Comma;
      if (more) at = this.spaces(at + 1);
    }
    this.picked = items;
    return bytes[at] === Byte.CloseArray ? at + 1 : Scan.Malformed;
  }

  private digits(start: number): number {
    let at = start;
    while (this.bytes[at]! >= Byte.Zero && this.bytes[at]! <= Byte.Nine) at++;
    return at === start ? Scan.Malformed : at;
  }

  private number(start: number, shape: Shape<unknown>): number {
    const { bytes } = this;
    const first = bytes[start] === Byte.Minus ? start + 1 : start;
    let at = bytes[first] === Byte.Zero ? first + 1 : this.digits(first);
    if (at !== Scan.Malformed && bytes[at] === Byte.Dot) at = this.digits(at + 1);
    if (at !== Scan.Malformed && (bytes[at]! | 0x20) === Byte.E) {
      at = this.digits(bytes[at + 1] === Byte.Plus || bytes[at + 1] === Byte.Minus ? at + 2 : at + 1);
    }
    this.picked = shape.number && at !== Scan.Malformed ? Number(bytes.toString('latin1', start, at)) : undefined;
    return at;
  }

  private literal(at: number, shape: Shape<unknown>): number {
    const isFalse = this.bytes[at] === Byte.F;
    const word = this.view.getInt32(isFalse ? at + 1 : at, true);
    this.picked = shape.boolean && word !== Word.Null ? !isFalse : undefined;
    if (isFalse) return word === Word.Alse ? at + 5 : Scan.Malformed;
    return word === Word.True || word === Word.Null ? at + 4 : Scan.Malformed;
  }
}
