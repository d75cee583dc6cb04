// Tells from JSON's raw bytes where a phrase can't be, so that a search parses very little.
import { wordSource } from '../model/phrase';
import { MOST_LINE_BYTES, type Pull } from './json/lines';

const NEWLINE = 0x0a;
/** V8 makes a longer string in memory of its own, which takes several times as long. */
const BLOCK_BYTES = 1 << 16;
/** Runs without ASCII's punctuation and spaces, since JSON and shells each have several ways to write those. */
const WORD = /(?:ss|i\u0307|\w|[^\s\p{ASCII}]){1,16}/giu;
/** No spelling of such a word is longer. */
const MOST_WORD_BYTES = 1024;

const hex = (code: number, digits: number) => code.toString(16).padStart(digits, '0');

/** As UTF-8, and as `\u` escapes, whose backslashes double where JSON lies within JSON. */
function encodingsOf(spelling: string): string[] {
  const bytes = Array.from(Buffer.from(spelling), (byte) => `\\x${hex(byte, 2)}`).join('');
  const escapes = spelling.replace(/[^ -~]/g, (unit) => `\\\\{1,4}u${hex(unit.charCodeAt(0), 4)}`);
  return escapes === spelling ? [spelling] : [bytes, escapes];
}

/** Where a match starts, or -1. The pattern sees each byte as a character. */
function indexOf(pattern: RegExp, bytes: Buffer, from: number): number {
  for (let start = from; start < bytes.length; start += BLOCK_BYTES) {
    const found = bytes.toString('latin1', start, start + BLOCK_BYTES + MOST_WORD_BYTES).search(pattern);
    if (found >= 0) return start + found;
  }
  return -1;
}

export class Sieve {
  /** The longest first, as that is the rarest and the fastest to look for. */
  private readonly words: RegExp[];

  constructor(phrase: string) {
    const words = [...(phrase.normalize().match(WORD) ?? [''])].sort((a, b) => b.length - a.length);
    this.words = words.map((word) => new RegExp(wordSource(word, encodingsOf), 'i'));
  }

  passes(bytes: Buffer): boolean {
    return this.words.every((word) => indexOf(word, bytes, 0) >= 0);
  }

  /** Visits the lines of a stream that pass, each with its offset. A line's bytes last only for the visit. */
  eachLine(pull: Pull, visit: (line: Buffer, offset: number) => void): void {
    let window = Buffer.allocUnsafeSlow(4 * BLOCK_BYTES);
    let filled = 0;
    let offset = 0;
    for (let got = 1; got > 0;) {
      if (filled + BLOCK_BYTES > window.length) window = Buffer.concat([window], 4 * window.length);
      got = pull(window, filled, BLOCK_BYTES);
      const lastNewline = window.subarray(filled, filled + got).lastIndexOf(NEWLINE);
      const isCutOff = got === 0 || filled > MOST_LINE_BYTES;
      const end = lastNewline >= 0 ? filled + lastNewline + 1 : isCutOff ? filled : 0;
      filled += got;
      if (end === 0) continue;
      this.visitLines(window.subarray(0, end), offset, visit);
      window.copyWithin(0, end, filled);
      filled -= end;
      offset += end;
    }
  }

  private visitLines(lines: Buffer, offset: number, visit: (line: Buffer, offset: number) => void): void {
    const longest = this.words[0]!;
    for (let found = indexOf(longest, lines, 0); found >= 0;) {
      const start = lines.subarray(0, found).lastIndexOf(NEWLINE) + 1;
      const end = lines.indexOf(NEWLINE, found) + 1 || lines.length;
      const line = lines.subarray(start, end);
      if (this.passes(line)) visit(line, offset + start);
      found = indexOf(longest, lines, end);
    }
  }
}
