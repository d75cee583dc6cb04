// Quick ways from a string's bytes to what a reader wants of it. The bytes hold no escapes.
import { hashBytes } from '../hash';

const LONGEST_INTERNED = 160;
const SLOTS = 2048;
const hashes = new Float64Array(SLOTS).fill(-1);
const interned = new Array<string>(SLOTS).fill('');

/** Types, names, folders and versions repeat on every line, and decoding costs far more than hashing. */
export function stringAt(bytes: Buffer, view: DataView, start: number, end: number): string {
  if (end - start > LONGEST_INTERNED) return bytes.toString('utf8', start, end);
  const hash = hashBytes(view, start, end);
  const slot = hash & (SLOTS - 1);
  if (hashes[slot] !== hash) {
    hashes[slot] = hash;
    interned[slot] = bytes.toString('utf8', start, end);
  }
  return interned[slot]!;
}

export function parseTime(text: string): number | undefined {
  const time = Date.parse(text);
  return Number.isNaN(time) ? undefined : time;
}

const MINUTE_LENGTH = '2026-11-03T14:05:'.length;
const TIME_LENGTH = '2026-11-03T14:05:09.123Z'.length;
const lastMinute = { hash: -1, time: NaN };

/** Neighbouring lines share their minute, so only the seconds need reading. */
export function timeAt(bytes: Buffer, view: DataView, start: number, end: number): number | undefined {
  const seconds = start + MINUTE_LENGTH;
  if (end - start === TIME_LENGTH && bytes[seconds + 2] === 0x2e && bytes[end - 1] === 0x5a) {
    let ms = 0;
    for (let at = seconds; at < end - 1; at += at === seconds + 1 ? 2 : 1) {
      const digit = bytes[at]! - 0x30;
      ms = digit >= 0 && digit <= 9 ? ms * 10 + digit : NaN;
    }
    const hash = hashBytes(view, start, seconds);
    if (hash !== lastMinute.hash) {
      lastMinute.hash = hash;
      lastMinute.time = Date.parse(`${bytes.toString('latin1', start, seconds)}00.000Z`);
    }
    if (ms < 60_000 && !Number.isNaN(lastMinute.time)) return lastMinute.time + ms;
  }
  return parseTime(bytes.toString('utf8', start, end));
}
