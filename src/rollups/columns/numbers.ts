// A column's numbers lie on disk as they do in memory, in the narrowest type that holds them all. The last byte names it.
// A column that seldom changes, or is mostly unknown, lies there as runs: where each ends, and then their values.

export type Numbers = Uint8Array | Uint16Array | Float32Array | Float64Array;

/** By their size. More than four would slow every loop that meets them all. */
const TYPES = { 1: Uint8Array, 2: Uint16Array, 4: Float32Array, 8: Float64Array };

type Size = keyof typeof TYPES;

/** In the last byte, beside the size. */
const AS_RUNS = 16;
const END_BYTES = Uint32Array.BYTES_PER_ELEMENT;
const SHORTEST_MEAN_RUN = 16;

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

function plainBytes(values: Float64Array): Uint8Array {
  const size = narrowestSize(values);
  const bytes = new Uint8Array(values.length * size + 1);
  new TYPES[size](bytes.buffer, 0, values.length).set(values);
  bytes[bytes.length - 1] = size;
  return bytes;
}

/** Where each run of one value ends. Null if the runs are too short to be worth it. */
function runEnds(values: Float64Array): number[] | null {
  const ends: number[] = [];
  for (let end = 1; end <= values.length; end++) {
    if (Object.is(values[end - 1], values[end])) continue;
    ends.push(end);
    if (ends.length * SHORTEST_MEAN_RUN > values.length) return null;
  }
  return ends;
}

export function encodeNumbers(values: Float64Array): Uint8Array {
  const ends = runEnds(values);
  if (!ends?.length) return plainBytes(values);
  const ofRuns = plainBytes(Float64Array.from(ends, (end) => values[end - 1]!));
  const bytes = Buffer.concat([new Uint8Array(Uint32Array.from(ends).buffer), ofRuns]);
  bytes[bytes.length - 1]! |= AS_RUNS;
  return bytes;
}

/** Within a larger buffer they need not be aligned, and would keep all of it alive. */
const ownBuffer = (bytes: Uint8Array) =>
  (bytes.length === bytes.buffer.byteLength ? bytes : new Uint8Array(bytes)).buffer as ArrayBuffer;

export function decodeNumbers(bytes: Uint8Array): Numbers {
  const size = (bytes.at(-1)! & ~AS_RUNS) as Size;
  if (size === bytes.at(-1)) return new TYPES[size](ownBuffer(bytes), 0, (bytes.length - 1) / size);
  const runs = (bytes.length - 1) / (END_BYTES + size);
  const ends = new Uint32Array(ownBuffer(bytes), 0, runs);
  const ofRuns = new TYPES[size](ownBuffer(bytes.subarray(ends.byteLength)), 0, runs);
  const values = new TYPES[size](ends.at(-1)!);
  ends.forEach((end, run) => values.fill(ofRuns[run]!, ends[run - 1] ?? 0, end));
  return values;
}
