// The bit tricks.
//
// One SIMD instruction compares 16 bytes with a character, and `bitmask` gathers the answers into a *mask*: a number whose
// bit i says whether byte i matched. Questions about a block of text are then arithmetic, with no branch for each byte:
//
//   ctz(mask)            counts the zeros below the lowest set bit: the position of the first match
//   popcnt(mask)         counts the set bits: how many bytes match
//   mask << 1            the bytes that follow a match
//   mask & (mask - 1)    all matches but the first
//   mask ^ (mask - 1)    all bytes up to and with the first match, or all if there is none

export const enum Byte {
  Tab = 0x09,
  Newline = 0x0a,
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
  UpperT = 0x54,
  UpperZ = 0x5a,
  OpenArray = 0x5b,
  Backslash = 0x5c,
  CloseArray = 0x5d,
  A = 0x61,
  B = 0x62,
  E = 0x65,
  F = 0x66,
  N = 0x6e,
  R = 0x72,
  T = 0x74,
  U = 0x75,
  OpenObject = 0x7b,
  CloseObject = 0x7d,
}

/** What a step returns in place of the address after its value. */
export const MALFORMED: usize = 0;

export function byteAt(at: usize): Byte {
  return load<u8>(at);
}

export function isDigit(byte: Byte): bool {
  return u32(byte - Byte.Zero) <= 9;
}

/** Of a letter. ASCII's cases differ in one bit. */
export function lowerCase(byte: Byte): Byte {
  return byte | 0x20;
}

/** The mask of the 16 bytes at `at` that are `byte`. */
export function matches16(at: usize, byte: Byte): u32 {
  return i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(i8(byte))));
}

export function matches64(at: usize, byte: Byte): u64 {
  return joined(matches16(at, byte), matches16(at + 16, byte), matches16(at + 32, byte), matches16(at + 48, byte));
}

/** Quotes and control characters. Flipping one bit swaps a quote with a space, which puts it right above the others. */
export function enders16(at: usize): u32 {
  const flipped = v128.xor(v128.load(at), i8x16.splat(i8(Byte.Quote ^ Byte.Space)));
  return i8x16.bitmask(i8x16.le_u(flipped, i8x16.splat(i8(Byte.Space))));
}

export function enders64(at: usize): u64 {
  return joined(enders16(at), enders16(at + 16), enders16(at + 32), enders16(at + 48));
}

function joined(first: u64, second: u64, third: u64, fourth: u64): u64 {
  return first | (second << 16) | (third << 32) | (fourth << 48);
}

const EVEN_BITS: u64 = u64.MAX_VALUE / 3;

/**
 * Of a mask of backslashes, those that start an escape. In a run of backslashes these are the first, the third and so on:
 * the even bits of a run that starts on an even bit, and the odd bits of any other. Adding its first bit to a run clears
 * the whole run, as in 0111 + 1 = 1000, which tells the two sorts of runs apart.
 */
export function escapeStarts(backslashes: u64): u64 {
  const runStarts = backslashes & ~(backslashes << 1);
  const oddRuns = backslashes & (backslashes + (runStarts & EVEN_BITS));
  return backslashes & (oddRuns ^ EVEN_BITS);
}

export function sameBytes(a: usize, b: usize, length: usize): bool {
  let same: usize = 0;
  while (same < length) {
    const differences = ~i8x16.bitmask(i8x16.eq(v128.load(a + same), v128.load(b + same))) & 0xffff;
    if (differences !== 0) return same + ctz(differences) >= length;
    same += 16;
  }
  return true;
}
