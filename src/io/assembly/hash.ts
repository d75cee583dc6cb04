// Stored facts hold these hashes, so they can never change. They tell things apart, and guard nothing.

/** Mixes two lanes into 53 bits, which is as many as a JavaScript number holds. */
function finish(a: u32, b: u32): u64 {
  b = (b ^ (b >> 16)) * 0x85ebca6b;
  a = ((a ^ (a >> 16)) + (b ^ (b >> 13))) * 0xc2b2ae35;
  a = (a ^ (a >> 15)) * 0x85ebca6b;
  a ^= a >> 16;
  const upper: u32 = ((b ^ a) * 0xc2b2ae35) >> 11;
  return (u64(upper) << 32) | u64(a);
}

/** Two lanes, so that the processor can work on both at once. */
function hashOf(at: usize, end: usize): u64 {
  let a: u32 = 0x243f6a88 ^ (u32(end - at) * 0x85ebca6b);
  let b: u32 = 0x13198a2e;
  for (; at + 8 <= end; at += 8) {
    a = (a ^ load<u32>(at)) * 0x2c1b3c6d;
    b = (b ^ load<u32>(at + 4)) * 0x297a2d39;
    a ^= a >> 15;
    b ^= b >> 13;
  }
  if (at + 4 <= end) {
    a = (a ^ load<u32>(at)) * 0x2c1b3c6d;
    at += 4;
  }
  let rest: u32 = 0;
  for (; at < end; at++) rest = (rest << 8) | load<u8>(at);
  return finish(a, (b ^ rest) * 0x297a2d39);
}

/** 53 bits, for ids. */
export function longHash(start: usize, end: usize): f64 {
  return f64(i64(hashOf(start, end)));
}

/** Their lower 32, to tell contents apart. */
export function shortHash(start: usize, end: usize): i32 {
  return i32(hashOf(start, end));
}

/** One id from two, each given as its lower and upper 32 bits. */
export function combine(firstLow: u32, firstHigh: u32, secondLow: u32, secondHigh: u32): f64 {
  const first = finish(firstLow, firstHigh + 1);
  const a = u32(first) ^ (secondLow * 0x2c1b3c6d);
  const b = u32(first >> 32) * 0x297a2d39 + secondHigh + u32(i32(first) >> 9);
  return f64(i64(finish(a, b)));
}
