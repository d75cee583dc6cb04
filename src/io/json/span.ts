import { Address } from '../assembly/layout';
import { hashValue, newlinesIn, type Measured } from '../measure';
import { scratchFor, type Wasm } from '../wasm';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LETTER_N = 0x6e;
const LETTER_R = 0x72;
const LETTER_U = 0x75;

/** Where a text ends in the middle of an escape or a character. */
const CUT_SHORT = /(?<!\\)((?:\\\\)*)\\(?:u[\da-f]{0,3})?$|\ufffd$/;

/**
 * A JSON value that was measured but not decoded. It points into the scanner's buffer, so it is good only until the
 * next record. A text's bytes are escaped as `JSON.stringify` would, whatever the file did, and lack their quotes.
 */
export class Span implements Measured {
  constructor(
    private readonly buffer: Buffer,
    /** The instance whose memory the buffer is, if any. */
    private readonly wasm: Wasm | null,
    private readonly start: number,
    private readonly end: number,
    readonly isText: boolean,
    /** Of a text, as UTF-8. Of any other value, as JSON without spaces or escapes. */
    readonly bytes: number,
    private readonly newlines: number,
  ) {}

  static ofText(text: string): Span {
    const json = Buffer.from(JSON.stringify(text));
    return new Span(json, null, 1, json.length - 1, true, Buffer.byteLength(text), newlinesIn(text));
  }

  get hash(): number {
    if (!this.isText) return hashValue(this.value());
    const { wasm, start, end } = this.inWasm();
    return wasm!.shortHash(start, end);
  }

  get lines(): number {
    if (this.bytes === 0) return 0;
    return this.hasEscapeBefore(this.end, LETTER_N) ? this.newlines : this.newlines + 1;
  }

  value(): unknown {
    return this.isText ? this.text() : JSON.parse(this.raw(this.end));
  }

  /** A text decoded, or any other value as its JSON. */
  text(): string {
    const { buffer, start, end } = this;
    if (!this.isText || this.bytes === end - start) return this.raw(end);
    return JSON.parse(
      buffer[start - 1] === QUOTE ? buffer.toString(undefined, start - 1, end + 1) : `"${this.raw(end)}"`,
    ) as string;
  }

  /** The start of a text, from at most so many of the file's bytes. */
  head(bytes: number): string {
    if (!this.isText || this.start + bytes >= this.end) return this.text();
    const raw = this.raw(this.start + bytes);
    const mayBeCut = raw.includes('\\', raw.length - 5) || raw.endsWith('\ufffd');
    return JSON.parse(`"${mayBeCut ? raw.replace(CUT_SHORT, '$1') : raw}"`) as string;
  }

  /** The end of a text, from about so many of the file's bytes. Its first few characters can be garbled. */
  tail(bytes: number): string {
    let from = this.end - bytes;
    while (from > this.start && this.buffer[from - 1] === BACKSLASH) from--;
    if (!this.isText || from <= this.start) return this.text();
    return JSON.parse(`"${this.buffer.toString(undefined, from, this.end)}"`) as string;
  }

  /** `prefix` must be ASCII that needs no escape. */
  startsWith(prefix: string): boolean {
    return this.start + prefix.length <= this.end && this.has(prefix, this.start);
  }

  /** Calls `visit` for each line of a text, with its bounds as they stand in the file and without its ending. */
  eachLine(visit: (wasm: Wasm, start: number, end: number) => void): void {
    const span = this.inWasm();
    const wasm = span.wasm!;
    let { start } = span;
    for (let left = span.newlines; left > 0; left--) {
      const end = wasm.nextNewlineEscape(start, span.end);
      visit(wasm, start, span.hasEscapeBefore(end, LETTER_R) ? end - 2 : end);
      start = end + 2;
    }
    if (start < span.end) visit(wasm, start, span.end);
  }

  /**
   * Splits a text after the first line that equals `line`, not counting the text's own first line. The head is returned
   * still escaped. `line` must need no escape.
   */
  splitAfterLine(line: string): [escapedHead: string, rest: Span] | null {
    const { buffer, start, end } = this;
    let escapes = 0;
    let newlines = 0;
    let lineStart = -1;
    for (let at = start; at < end; at++) {
      if (buffer[at] !== BACKSLASH) continue;
      at++;
      const escaped = buffer[at];
      escapes += escaped === LETTER_U ? 5 : 1;
      if (escaped !== LETTER_N) continue;
      newlines++;
      if (at - 1 - lineStart === line.length && this.has(line, lineStart)) {
        at++;
        const bytes = this.bytes - (at - start - escapes);
        return [this.raw(at), new Span(buffer, this.wasm, at, end, true, bytes, this.newlines - newlines)];
      }
      lineStart = at + 1;
    }
    return null;
  }

  /** This span, or a copy of it in the scratch memory. */
  private inWasm(): Span {
    if (this.wasm !== null) return this;
    const wasm = scratchFor(this.end - this.start);
    const end = Address.Input + this.buffer.copy(wasm.bytes, Address.Input, this.start, this.end);
    return new Span(wasm.bytes, wasm, Address.Input, end, true, this.bytes, this.newlines);
  }

  /** Whether the escape with this letter ends at a position. A backslash before the letter may itself be escaped. */
  private hasEscapeBefore(end: number, letter: number): boolean {
    if (this.buffer[end - 1] !== letter) return false;
    let backslashes = 0;
    while (this.buffer[end - 2 - backslashes] === BACKSLASH) backslashes++;
    return backslashes % 2 === 1;
  }

  private has(ascii: string, at: number): boolean {
    for (let i = 0; i < ascii.length; i++) if (this.buffer[at + i] !== ascii.charCodeAt(i)) return false;
    return true;
  }

  private raw(end: number): string {
    return this.buffer.toString(undefined, this.start, end);
  }
}
