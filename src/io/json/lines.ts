import { lazy } from '../../model/memo';
import { MALFORMED, Scanner } from './scanner';
import type { Shape } from './shape';

const NEWLINE = 0x0a;
const OPEN_OBJECT = 0x7b;
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/** Small enough to stay in the processor's cache between the read and the scan. */
const READ_BYTES = 1 << 18;
/** A longer line gets a larger scanner, for the rest of its stream. */
const USUAL_LINE_BYTES = 1 << 21;

/** A longer line is skipped. Real ones reach 16 MB. */
export const MOST_LINE_BYTES = 1 << 27;

/** Fills part of a buffer, and returns how many bytes it gave: 0 at the end. */
export type Pull = (into: Buffer, offset: number, length: number) => number;

interface LinesRead {
  /** Where the next read starts. A last line that isn't whole yet lies after it. */
  readonly offset: number;
  readonly skipped: number;
}

const usualScanner = lazy(() => new Scanner(USUAL_LINE_BYTES));

const isBlank = (byte: number | undefined) => byte === NEWLINE || byte === 0x20 || byte === 0x0d || byte === 0x09;

/**
 * Hands `visit` each object of a JSON Lines stream, which `pull` gives from `offset` on. A record counts as soon as it
 * is whole, so a stream cut at any byte gives the same records. `visit` returns false to have its line counted as skipped.
 */
export function scanLines<T>(
  pull: Pull,
  offset: number,
  shape: Shape<T>,
  visit: (record: T, offset: number) => boolean,
): LinesRead {
  let scanner = usualScanner();
  let filled = 0;
  let skipped = 0;
  let overlong = 0;

  /** Returns where it stopped: at `end`, or at a last line that may yet become whole. */
  function scanUpTo(at: number, end: number, isLast: boolean): number {
    const bytes = scanner.input;
    if (offset + at === 0 && bytes.subarray(0, Math.min(3, end)).equals(BYTE_ORDER_MARK)) at = 3;
    while (at < end) {
      if (isBlank(bytes[at])) {
        at++;
        continue;
      }
      const after = bytes[at] === OPEN_OBJECT ? scanner.scan(at, shape) : MALFORMED;
      if (after === MALFORMED) {
        if (isLast) return at;
        skipped++;
        at = bytes.indexOf(NEWLINE, at);
      } else {
        if (scanner.picked !== undefined && !visit(scanner.picked as T, offset + at)) skipped++;
        at = after;
      }
    }
    return end;
  }

  for (;;) {
    const { size, input: bytes } = scanner;
    const got = pull(bytes, filled, Math.min(READ_BYTES, size - filled));
    if (got === 0) break;
    const from = filled;
    filled += got;
    const lastNewline = bytes.subarray(from, filled).lastIndexOf(NEWLINE);
    if (lastNewline >= 0) {
      const end = from + lastNewline + 1;
      if (overlong > 0) skipped++;
      scanUpTo(overlong > 0 ? bytes.indexOf(NEWLINE) : 0, end, false);
      overlong = 0;
      bytes.copyWithin(0, end, filled);
      filled -= end;
      offset += end;
    } else if (filled === size && size < MOST_LINE_BYTES) {
      scanner = new Scanner(size * 8);
      bytes.copy(scanner.input, 0, 0, filled);
    } else if (filled === size) {
      overlong += filled;
      offset += filled;
      filled = 0;
    }
  }
  if (overlong > 0) return { offset: offset - overlong, skipped };
  scanner.input[filled] = NEWLINE;
  const stop = scanUpTo(0, filled, true);
  return { offset: offset + stop, skipped };
}
