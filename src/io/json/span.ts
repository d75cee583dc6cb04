import { dataViewOf, shortHash } from '../hash';
import { hashValue, newlinesIn, type Measured } from '../measure';

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LETTER_N = 0x6e;
const LETTER_R = 0x72;
const LETTER_U = 0x75;

/** Room for a read of four bytes at a text's last. */
const PADDING = '  ';

/** Where a text ends in the middle of an escape or a character. */
const CUT_SHORT = /(?<!\\)((?:\\\\)*)\\(?:u[\da-f]{0,3})?$|\ufffd$/;

/**
 * A JSON value that was measured but not decoded. It points into the scanner's buffer, so it is good only until the
 * next record. A text's bytes are escaped as `JSON.stringify` would, whatever the file did, and lack their quotes.
 */
export class Span implements Measured {
  constructor(
    private readonly buffer: Buffer,
    private readonly view: DataView,
    private readonly start: number,
    private readonly end: number,
    readonly isText: boolean,
    /** Of a text, as UTF-8. Of any other value, as JSON without spaces or escapes. */
    readonly bytes: number,
    private readonly newlines: number,
  ) {}

  static ofText(text: string): Span {
    const bytes = Buffer.from(JSON.stringify(text) + PADDING);
    const end = bytes.length - 1 - PADDING.length;
    return new Span(bytes, dataViewOf(bytes), 1, end, true, Buffer.byteLength(text), newlinesIn(text));
  }

  get hash(): number {
    return this.isText ? shortHash(this.view, this.start, this.end) : hashValue(this.value());
  }

  get lines(): number {
    if (this.bytes === 0) return 0;
    let backslashes = 0;
    while (this.buffer[this.end - 2 - backslashes] === BACKSLASH) backslashes++;
    return this.buffer[this.end - 1] === LETTER_N && backslashes % 2 === 1 ? this.newlines : this.newlines + 1;
  }

  value(): unknown {
    return this.isText ? this.text() : JSON.parse(this.raw(this.end));
  }

  /** A text decoded, or any other value as its JSON. */
  text(): string {
    const { buffer, start, end } = this;
    if (!this.isText || this.bytes === end - start) return this.raw(end);
    return JSON.parse(
      buffer[start - 1] === QUOTE ? buffer.toString('utf8', start - 1, end + 1) : `"${this.raw(end)}"`,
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
    return JSON.parse(`"${this.buffer.toString('utf8', from, this.end)}"`) as string;
  }

  /** `prefix` must be ASCII that needs no escape. */
  startsWith(prefix: string): boolean {
    return this.start + prefix.length <= this.end && this.has(prefix, this.start);
  }

  /** Calls `visit` for each line of a text, with its bounds as they stand in the file and without its ending. */
  eachLine(visit: (view: DataView, start: number, end: number) => void): void {
    const { buffer, view, end } = this;
    let { start } = this;
    let returnEnd = -2;
    for (let at = this.newlines === 0 ? end : this.nextEscape(start); at < end; at = this.nextEscape(at + 1)) {
      at++;
      const escaped = buffer[at];
      if (escaped === LETTER_R) returnEnd = at + 1;
      if (escaped !== LETTER_N) continue;
      visit(view, start, returnEnd === at - 1 ? at - 3 : at - 1);
      start = at + 1;
    }
    if (start < end) visit(view, start, end);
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
    for (let at = this.nextEscape(start); at < end; at = this.nextEscape(at + 1)) {
      at++;
      const escaped = buffer[at];
      escapes += escaped === LETTER_U ? 5 : 1;
      if (escaped !== LETTER_N) continue;
      newlines++;
      if (at - 1 - lineStart === line.length && this.has(line, lineStart)) {
        at++;
        const bytes = this.bytes - (at - start - escapes);
        return [this.raw(at), new Span(buffer, this.view, at, end, true, bytes, this.newlines - newlines)];
      }
      lineStart = at + 1;
    }
    return null;
  }

  /** The next backslash or, with none, a position at or after the end. It looks at four bytes at a time. */
  private nextEscape(at: number): number {
    const { view, end } = this;
    for (; at < end; at = (at + 4) | 0) {
      const word = view.getInt32(at, true) ^ 0x5c5c5c5c;
      const found = (word - 0x01010101) & ~word & -0x7f7f7f80;
      if (found !== 0) return at + ((31 - Math.clz32(found & -found)) >> 3);
    }
    return at;
  }

  private has(ascii: string, at: number): boolean {
    for (let i = 0; i < ascii.length; i++) if (this.buffer[at + i] !== ascii.charCodeAt(i)) return false;
    return true;
  }

  private raw(end: number): string {
    return this.buffer.toString('utf8', this.start, end);
  }
}
