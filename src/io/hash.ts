// Stored facts hold these hashes, so they can never change. They tell things apart, and guard nothing.

/** The upper bits of the last hash. Kept apart, since a number that holds all 53 has to be allocated. */
const upper = new Int32Array(1);

function finish(a: number, b: number): number {
  b = Math.imul(b ^ (b >>> 16), 0x85ebca6b);
  a = Math.imul((a ^ (a >>> 16)) + (b ^ (b >>> 13)), 0xc2b2ae35);
  a = Math.imul(a ^ (a >>> 15), 0x85ebca6b);
  a ^= a >>> 16;
  upper[0] = Math.imul(b ^ a, 0xc2b2ae35) >>> 11;
  return a;
}

const widened = (low: number): number => upper[0]! * 0x1_0000_0000 + (low >>> 0);

/** 32 bits, to tell contents apart. Two lanes, so that the processor can work on both at once. */
export function shortHash(view: DataView, start: number, end: number): number {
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

/** 53 bits, for ids. The lower 32 are the `shortHash`. */
export const hashBytes = (view: DataView, start: number, end: number): number => widened(shortHash(view, start, end));

/** One id from two whole numbers, in this order. */
export function combine(first: number, second: number): number {
  const low = finish(first | 0, ((first / 0x1_0000_0000) | 0) + 1);
  return widened(
    finish(
      low ^ Math.imul(second | 0, 0x2c1b3c6d),
      (Math.imul(upper[0]!, 0x297a2d39) + ((second / 0x1_0000_0000) | 0) + (low >> 9)) | 0,
    ),
  );
}

export const dataViewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

const SHORT_TEXT = 64;
const scratch = Buffer.allocUnsafeSlow(1 << 18);
const scratchView = dataViewOf(scratch);

/** A text as UTF-8, good until the next call. */
export function encodeToScratch(text: string): { view: DataView; length: number } {
  // Most texts are short names, for which a call into Node costs more than the copy.
  let ascii = 0;
  if (text.length <= SHORT_TEXT)
    for (; ascii < text.length && text.charCodeAt(ascii) < 0x80; ascii++) scratch[ascii] = text.charCodeAt(ascii);
  if (ascii === text.length) return { view: scratchView, length: ascii };
  if (text.length * 3 <= scratch.length) return { view: scratchView, length: scratch.write(text) };
  const bytes = Buffer.from(text);
  return { view: dataViewOf(bytes), length: bytes.length };
}

export function hashText(text: string): number {
  const { view, length } = encodeToScratch(text);
  return hashBytes(view, 0, length);
}

/** An id from its parts. Of one text, it is what the scanner's `id` gives. */
export function idOf(first: string | number, ...rest: (string | number)[]): number {
  let id = typeof first === 'string' ? hashText(first) : first;
  for (let i = 0; i < rest.length; i++) {
    const part = rest[i]!;
    id = combine(id, typeof part === 'string' ? hashText(part) : part);
  }
  return id;
}
