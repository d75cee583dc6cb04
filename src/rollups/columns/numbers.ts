// A column's numbers lie on disk as they do in memory, in the narrowest type that holds them all. The last byte names it.

export type Numbers = Uint8Array | Uint16Array | Float32Array | Float64Array;

/** By their size. More than four would slow every loop that meets them all. */
const TYPES = { 1: Uint8Array, 2: Uint16Array, 4: Float32Array, 8: Float64Array };

type Size = keyof typeof TYPES;

function narrowestSize(values: Float64Array): Size {
  let size: Size = 1;
  for (let i = 0; i < values.length; i++) {
    const value = values[i]!;
    if ((value & 0xff) === value) continue;
    if ((value & 0xffff) === value) size = size === 1 ? 2 : size;
    else if (Math.fround(value) === value || Number.isNaN(value)) size = 4;
    else return 8;
  }
  return size;
}

export function encodeNumbers(values: Float64Array): Uint8Array {
  const size = narrowestSize(values);
  const bytes = new Uint8Array(values.length * size + 1);
  new TYPES[size](bytes.buffer, 0, values.length).set(values);
  bytes[bytes.length - 1] = size;
  return bytes;
}

export function decodeNumbers(bytes: Uint8Array): Numbers {
  const size = bytes.at(-1) as Size;
  // Within a larger buffer they need not be aligned, and would keep all of it alive.
  const { buffer } = bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes);
  return new TYPES[size](buffer as ArrayBuffer, 0, (bytes.length - 1) / size);
}
