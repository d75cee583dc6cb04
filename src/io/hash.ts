// Ids and hashes of what is not in a scanner's memory. assembly/hash.ts has the arithmetic.
import { Address } from './assembly/layout';
import { scratch, scratchFor, type Wasm } from './wasm';

const TWO_TO_32 = 0x1_0000_0000;
const SHORT_TEXT = 64;
/** Below this, a text surely fits the usual scratch memory, and need not be measured first. */
const LONG_TEXT = 1 << 18;

/** One id from two whole numbers, in this order. */
export const combine = (first: number, second: number): number =>
  scratch().combine(first | 0, (first / TWO_TO_32) | 0, second | 0, (second / TWO_TO_32) | 0);

export const scratchForText = (text: string): Wasm =>
  text.length < LONG_TEXT ? scratch() : scratchFor(Buffer.byteLength(text));

/** Writes a text as UTF-8 at `Address.Input`, and returns the address after it. */
export function writeText({ bytes }: Wasm, text: string): number {
  // Most texts are short names, for which a call into Node costs more than the copy.
  let ascii = 0;
  if (text.length <= SHORT_TEXT)
    for (; ascii < text.length && text.charCodeAt(ascii) < 0x80; ascii++)
      bytes[Address.Input + ascii] = text.charCodeAt(ascii);
  return Address.Input + (ascii === text.length ? ascii : bytes.write(text, Address.Input));
}

export function hashText(text: string): number {
  const wasm = scratchForText(text);
  return wasm.longHash(Address.Input, writeText(wasm, text));
}

export function hashBytes(bytes: Uint8Array): number {
  const wasm = scratchFor(bytes.length);
  wasm.bytes.set(bytes, Address.Input);
  return wasm.longHash(Address.Input, Address.Input + bytes.length);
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
