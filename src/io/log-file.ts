import { constants } from 'node:buffer';
import fs from 'node:fs';
import { getHeapStatistics } from 'node:v8';
import { Decompress } from 'fzstd';
import { hashBytes } from './hash';
import { scanLines, type Pull } from './json/lines';
import { span } from './json/shape';
import type { Span } from './json/span';

const FINGERPRINT_BYTES = 1024;
const BLOCK_BYTES = 1 << 16;
/** A document's text takes up to twice its bytes, and what is parsed from it about as much again, and more. */
const HEAP_PER_DOCUMENT_BYTE = 5;

export const isCompressed = (path: string): boolean => path.endsWith('.zst');

/** Opens a file to read it and nothing else. A named pipe in its place can't make this wait. */
export function withFile<T>(path: string, use: (file: number) => T): T {
  const file = fs.openSync(path, fs.constants.O_RDONLY | (fs.constants.O_NONBLOCK ?? 0));
  try {
    return use(file);
  } finally {
    fs.closeSync(file);
  }
}

function plainPull(file: number, position: number): Pull {
  return (into, offset, length) => {
    const got = fs.readSync(file, into, offset, length, position);
    position += got;
    return got;
  };
}

function zstdPull(file: number, toSkip: number): Pull {
  const pullCompressed = plainPull(file, 0);
  const ready: Uint8Array[] = [];
  const decompressor = new Decompress((block) => {
    if (block.length > toSkip) ready.push(block.slice(toSkip));
    toSkip = Math.max(0, toSkip - block.length);
  });
  let ended = false;
  return (into, offset, length) => {
    while (ready.length === 0 && !ended) {
      const block = Buffer.allocUnsafeSlow(BLOCK_BYTES);
      const got = pullCompressed(block, 0, block.length);
      ended = got === 0;
      decompressor.push(new Uint8Array(block.buffer, 0, got), ended);
    }
    const block = ready.shift();
    if (!block) return 0;
    if (block.length > length) ready.unshift(block.subarray(length));
    into.set(block.subarray(0, length), offset);
    return Math.min(block.length, length);
  };
}

/** A log's text from `offset` on. A compressed log's offsets count its uncompressed bytes. */
export const pullFrom = (path: string, file: number, offset: number): Pull =>
  (isCompressed(path) ? zstdPull : plainPull)(file, offset);

const fingerprintBuffer = Buffer.alloc(2 * FINGERPRINT_BYTES);

/** A hash of a file's head and of the bytes before `offset`. If it changes, the file was rewritten. */
export function fingerprintOf(file: number, offset: number): number {
  const length = Math.min(offset, FINGERPRINT_BYTES);
  const head = fs.readSync(file, fingerprintBuffer, 0, length, 0);
  const tail = fs.readSync(file, fingerprintBuffer, head, length, offset - length);
  return hashBytes(fingerprintBuffer.subarray(0, head + tail));
}

type RecordVisitor = (record: unknown, offset: number) => void;

/** Visits the whole records of some lines, which start at `offset` in their log. */
export function recordsIn(lines: Buffer, offset: number, visit: RecordVisitor): void {
  let pulled = 0;
  const pull: Pull = (into, at, length) => {
    const got = lines.copy(into, at, pulled, pulled + length);
    pulled += got;
    return got;
  };
  scanLines(pull, offset, span, (found, at) => {
    visit(found.value(), at);
    return true;
  });
}

/** Reads from `first` until the line at `last` has ended. */
function recordsBetween(pull: Pull, first: number, last: number, visit: (found: Span, offset: number) => void): void {
  let offset = first;
  let ended = false;
  const pullToLast: Pull = (into, at, length) => {
    const got = ended ? 0 : pull(into, at, Math.min(length, BLOCK_BYTES));
    ended = into.subarray(at + Math.max(0, last - offset), at + got).includes('\n');
    offset += got;
    return got;
  };
  scanLines(pullToLast, first, span, (found, at) => {
    visit(found, at);
    return true;
  });
}

/** Visits the whole record at each offset where one starts. */
export function recordsAt(path: string, offsets: readonly number[], visit: RecordVisitor): void {
  const wanted = new Set(offsets);
  const sorted = offsets.toSorted((a, b) => a - b);
  // A compressed log can only be read from its start, so it is read once for all.
  const stretches = isCompressed(path) ? [sorted] : sorted.map((offset) => [offset]);
  withFile(path, (file) => {
    for (const [first, ...rest] of stretches) {
      if (first === undefined || !wanted.has(first)) continue;
      recordsBetween(pullFrom(path, file, first), first, rest.at(-1) ?? first, (found, at) => {
        if (wanted.delete(at)) visit(found.value(), at);
      });
    }
  });
}

/** The number of the line that holds an offset, counted from 1. */
export function lineNumberAt(path: string, offset: number): number {
  return withFile(path, (file) => {
    const pull = pullFrom(path, file, 0);
    const block = Buffer.allocUnsafeSlow(BLOCK_BYTES);
    let line = 1;
    while (offset > 0) {
      const got = pull(block, 0, Math.min(offset, block.length));
      if (got === 0) break;
      offset -= got;
      for (let at = block.indexOf('\n'); at >= 0 && at < got; at = block.indexOf('\n', at + 1)) line++;
    }
    return line;
  });
}

/** A whole file's text, without a byte-order mark. */
export const readText = (path: string): string =>
  withFile(path, (file) => {
    const { size } = fs.fstatSync(file);
    if (size > constants.MAX_STRING_LENGTH) throw new Error('It is one document of over 512 MB.');
    // Running out of memory can't be caught, and would end the whole process.
    if (size * HEAP_PER_DOCUMENT_BYTE > getHeapStatistics().total_available_size)
      throw new Error('It is one document, and too large for the memory that there is.');
    return new TextDecoder().decode(fs.readFileSync(file));
  });
