// Stored facts hold these hashes, so they can never change. They tell things apart, and guard nothing.

const LOW_BITS = 2 ** 32;

function avalanche(hash: number): number {
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

function finish(a: number, b: number): number {
  const low = avalanche(a + avalanche(b));
  return (avalanche(b ^ low) >>> 11) * LOW_BITS + (low >>> 0);
}

/** 53 bits. Two lanes, so that the processor can work on both at once. */
export function hashBytes(view: DataView, start: number, end: number): number {
  let a = 0x243f6a88 ^ Math.imul(end - start, 0x85ebca6b);
  let b = 0x13198a2e;
  let at = start;
  for (; at + 8 <= end; at += 8) {
    a = Math.imul(a ^ view.getInt32(at, true), 0x2c1b3c6d);
    b = Math.imul(b ^ view.getInt32(at + 4, true), 0x297a2d39);
    a ^= a >>> 15;
    b ^= b >>> 13;
  }
  if (at + 4 <= end) {
    a = Math.imul(a ^ view.getInt32(at, true), 0x2c1b3c6d);
    at += 4;
  }
  let rest = 0;
  for (; at < end; at++) rest = (rest << 8) | view.getUint8(at);
  return finish(a, Math.imul(b ^ rest, 0x297a2d39));
}

/** One id from two whole numbers, in this order. */
export const combine = (first: number, second: number): number =>
  finish(
    avalanche(first | 0) ^ Math.imul((second / LOW_BITS) | 0, 0x2c1b3c6d),
    avalanche(second | 0) + Math.imul((first / LOW_BITS) | 0, 0x297a2d39) + 1,
  );

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

const scratch = Buffer.allocUnsafeSlow(1 << 18);
const scratchView = viewOf(scratch);

/** A text as UTF-8, good until the next call. */
export function encodeBriefly(text: string): { bytes: Buffer; view: DataView; length: number } {
  if (text.length * 3 <= scratch.length) return { bytes: scratch, view: scratchView, length: scratch.write(text) };
  const bytes = Buffer.from(text);
  return { bytes, view: viewOf(bytes), length: bytes.length };
}

export function hashText(text: string): number {
  const { view, length } = encodeBriefly(text);
  return hashBytes(view, 0, length);
}

/** An id from its parts. Of one text, it is what the scanner's `id` gives. */
export function idOf(first: string | number, ...rest: (string | number)[]): number {
  let id = typeof first === 'string' ? hashText(first) : first;
  for (const part of rest) id = combine(id, typeof part === 'string' ? hashText(part) : part);
  return id;
}
