// Finds the end of a JSON string, and measures it on the way. bytes.ts explains the masks.
import {
  Byte,
  byteAt,
  enders16,
  enders64,
  escapeStarts,
  isDigit,
  lowerCase,
  MALFORMED,
  matches16,
  matches64,
} from './bytes';

/** Of the last string: by how many bytes its escapes are longer than the UTF-8 that they stand for. */
export let escapeBytes: usize = 0;
export let newlines: usize = 0;
/** Whether it has an escape that not all writers use: `\/` or `\u`. */
export let hasOddEscapes = false;

/** Takes the address after a string's opening quote, and returns that after its closing one. */
export function stringEnd(at: usize): usize {
  escapeBytes = 0;
  newlines = 0;
  hasOddEscapes = false;
  let stops = enders16(at) | matches16(at, Byte.Backslash);
  while (stops === 0) {
    at += 16;
    stops = enders16(at) | matches16(at, Byte.Backslash);
  }
  at += ctz(stops);
  return byteAt(at) === Byte.Quote ? at + 1 : escapedStringEnd(at);
}

/** Prose and code have an escape every few words, so they go 64 bytes a step, whatever these hold. */
function escapedStringEnd(at: usize): usize {
  let escapeCount: u64 = 0;
  let newlineCount: u64 = 0;
  /** 1 if the last block ended in the middle of an escape. */
  let carry: u64 = 0;
  let stops: u64 = 0;
  for (; ; at += 64) {
    const backslashes = matches64(at, Byte.Backslash);
    const starts = escapeStarts(backslashes & ~carry);
    const escaped = (starts << 1) | carry;
    carry = starts >> 63;

    const quotes = matches64(at, Byte.Quote);
    stops = enders64(at) & ~(quotes & escaped);
    const escapedInString = escaped & (stops ^ (stops - 1));
    const letterNs = matches64(at, Byte.N);
    escapeCount += popcnt(escapedInString);
    newlineCount += popcnt(escapedInString & letterNs);
    for (let rare = escapedInString & ~(letterNs | quotes | backslashes); rare !== 0; rare &= rare - 1) {
      if (!takeRareEscape(at + usize(ctz(rare)))) return MALFORMED;
    }
    if (stops !== 0) break;
  }
  escapeBytes += usize(escapeCount);
  newlines = usize(newlineCount);
  at += usize(ctz(stops));
  return byteAt(at) === Byte.Quote ? at + 1 : MALFORMED;
}

/** Takes the address after a backslash, and returns whether JSON has such an escape. */
function takeRareEscape(at: usize): bool {
  const letter = byteAt(at);
  if (letter === Byte.T || letter === Byte.R || letter === Byte.B || letter === Byte.F) return true;
  hasOddEscapes = true;
  if (letter !== Byte.U) return letter === Byte.Slash;
  const code = (hexAt(at + 1) << 12) | (hexAt(at + 2) << 8) | (hexAt(at + 3) << 4) | hexAt(at + 4);
  const isHalfOfPair = code >= 0xd800 && code < 0xe000;
  const utf8Bytes = code < 0x80 ? 1 : code < 0x800 || isHalfOfPair ? 2 : 3;
  // It is written in six bytes, and one was counted as for any escape.
  escapeBytes += 5 - utf8Bytes;
  return code >= 0;
}

/** -1 if it is no hexadecimal digit. */
function hexAt(at: usize): i32 {
  if (isDigit(byteAt(at))) return byteAt(at) - Byte.Zero;
  const letter = lowerCase(byteAt(at));
  return letter >= Byte.A && letter <= Byte.F ? letter - Byte.A + 10 : -1;
}

/** Where the next `\n` of a JSON string starts, or `end` if it has none. */
export function nextNewlineEscape(at: usize, end: usize): usize {
  while (at < end) {
    const backslashes = matches16(at, Byte.Backslash);
    at += backslashes === 0 ? 16 : ctz(backslashes);
    if (backslashes === 0) continue;
    if (byteAt(at + 1) === Byte.N) break;
    at += 2;
  }
  return min(at, end);
}

/** Of plain text, which has no escapes. */
export function newlinesIn(at: usize, end: usize): u32 {
  let count: u32 = 0;
  for (; at + 16 <= end; at += 16) count += popcnt(matches16(at, Byte.Newline));
  return count + popcnt(matches16(at, Byte.Newline) & ((1 << u32(end - at)) - 1));
}
