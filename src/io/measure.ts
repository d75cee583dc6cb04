import { Address } from './assembly/layout';
import { combine, hashText, scratchForText, writeText } from './hash';

/** What is kept of a text. Hashes can be compared among texts that were measured the same way. */
export interface Measured {
  /** As UTF-8. */
  readonly bytes: number;
  readonly hash: number;
  readonly lines: number;
}

export function newlinesIn(text: string): number {
  const wasm = scratchForText(text);
  return wasm.newlinesIn(Address.Input, writeText(wasm, text));
}

export function measureText(text: string): Measured {
  const wasm = scratchForText(text);
  const end = writeText(wasm, text);
  const lines = wasm.newlinesIn(Address.Input, end) + (text === '' || text.endsWith('\n') ? 0 : 1);
  return { bytes: end - Address.Input, hash: wasm.shortHash(Address.Input, end), lines };
}

export function measureAll(parts: readonly Measured[]): Measured {
  if (parts.length === 1) return parts[0]!;
  const sum = { bytes: 0, hash: 0, lines: 0 };
  for (const { bytes, hash, lines } of parts) {
    sum.bytes += bytes;
    sum.hash = combine(sum.hash, hash) | 0;
    sum.lines += lines;
  }
  return sum;
}

export const hashMember = (key: string, valueHash: number): number => combine(hashText(key), valueHash) | 0;

/** Equal for equal JSON values, whatever the order of their keys. */
export function hashValue(value: unknown): number {
  if (typeof value === 'string') return hashText(value) | 0;
  if (typeof value !== 'object' || value === null) return ~hashText(String(value));
  if (Array.isArray(value)) return value.reduce<number>((hash, item) => combine(hash, hashValue(item)) | 0, 1);
  let sum = 2;
  for (const [key, member] of Object.entries(value)) sum = (sum + hashMember(key, hashValue(member))) | 0;
  return sum;
}

/** The size of a JSON value without spaces or escapes. */
export function sizeOfValue(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value) + 2;
  if (typeof value !== 'object' || value === null) return String(value).length;
  const sizes = Array.isArray(value)
    ? value.map(sizeOfValue)
    : Object.entries(value).map(([key, member]) => sizeOfValue(key) + 1 + sizeOfValue(member));
  return sizes.reduce((sum, size) => sum + size + 1, sizes.length === 0 ? 2 : 1);
}
