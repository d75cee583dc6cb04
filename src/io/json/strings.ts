// Quick ways from a string's bytes to what a reader wants of it. The bytes hold no escapes.

const LONGEST_INTERNED = 128;
const SLOT_BITS = 11;
const interned = new Array<string>(1 << SLOT_BITS).fill('');
const lengths = new Int32Array(1 << SLOT_BITS);
const words = new Int32Array((LONGEST_INTERNED / 4) << SLOT_BITS);

/** Types, names, folders and versions repeat on every line, and decoding costs far more than comparing. */
export function stringAt(bytes: Buffer, view: DataView, start: number, end: number): string {
  const length = end - start;
  if (length > LONGEST_INTERNED) return bytes.toString('utf8', start, end);
  if (length === 0) return '';
  // A short string's words take in the quotes around it.
  const last = length < 4 ? start : end - 4;
  const lastWord = view.getInt32(last, true);
  const slot =
    Math.imul(view.getInt32(start, true) + Math.imul(lastWord, 31) + length, 0x9e3779b1) >>> (32 - SLOT_BITS);
  const first = slot * (LONGEST_INTERNED / 4);
  let isSame = lengths[slot] === length;
  let word = first;
  for (let at = start; isSame && at < last; at += 4) isSame = words[word++] === view.getInt32(at, true);
  if (isSame && words[word] === lastWord) return interned[slot]!;
  word = first;
  for (let at = start; at < last; at += 4) words[word++] = view.getInt32(at, true);
  words[word] = lastWord;
  lengths[slot] = length;
  interned[slot] = bytes.toString('utf8', start, end);
  return interned[slot];
}

export function parseTime(text: string): number | undefined {
  const time = Date.parse(text);
  return Number.isNaN(time) ? undefined : time;
}

const MINUTE_LENGTH = '2026-11-03T14:05:'.length;
const TIME_LENGTH = '2026-11-03T14:05:09.123Z'.length;
const lastMinute = { words: new Int32Array(4), time: NaN };

/** Neighbouring lines share their minute, so only the seconds need reading. */
export function timeAt(bytes: Buffer, view: DataView, start: number, end: number): number | undefined {
  const seconds = start + MINUTE_LENGTH;
  if (
    end - start === TIME_LENGTH &&
    bytes[seconds - 1] === 0x3a &&
    bytes[seconds + 2] === 0x2e &&
    bytes[end - 1] === 0x5a
  ) {
    let ms = 0;
    for (let at = seconds; at < end - 1; at += at === seconds + 1 ? 2 : 1) {
      const digit = bytes[at]! - 0x30;
      ms = digit >= 0 && digit <= 9 ? ms * 10 + digit : 60_000;
    }
    let isSame = true;
    for (let i = 0; i < 4; i++) {
      const word = view.getInt32(start + 4 * i, true);
      if (word !== lastMinute.words[i]) isSame = false;
      lastMinute.words[i] = word;
    }
    if (!isSame) lastMinute.time = Date.parse(`${bytes.toString('latin1', start, seconds)}00.000Z`);
    if (ms < 60_000 && !Number.isNaN(lastMinute.time)) return lastMinute.time + ms;
  }
  return parseTime(bytes.toString('utf8', start, end));
}
