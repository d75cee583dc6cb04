// Loads the WebAssembly module of assembly/, which scans JSON and measures text.
import { lazy } from '../model/memo';
import base64 from './assembly.wasm';
import { Address, Size } from './assembly/layout';

/** Node's types leave it out. */
declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number }) => { buffer: ArrayBuffer };
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Exports };
};

/** Each is explained where assembly/index.ts takes it from. Positions are addresses in the instance's memory. */
interface Exports {
  readonly shortHash: (start: number, end: number) => number;
  readonly longHash: (start: number, end: number) => number;
  readonly combine: (firstLow: number, firstHigh: number, secondLow: number, secondHigh: number) => number;
  readonly newlinesIn: (start: number, end: number) => number;
  readonly nextNewlineEscape: (start: number, end: number) => number;
  readonly addShape: (number: number, takes: number, fieldCount: number, entry: number, item: number) => number;
  readonly addName: (owner: number, length: number, index: number, shape: number) => void;
  readonly remember: (start: number, end: number) => number;
  readonly scan: (at: number, shape: number, tape: number) => number;
}

/** An instance of the module. */
export interface Wasm extends Exports {
  /** All of its memory. */
  readonly bytes: Buffer;
}

const PAGE_BYTES = 1 << 16;
const SCRATCH_BYTES = 1 << 20;

const compiled = lazy(() => new WebAssembly.Module(Buffer.from(base64, 'base64')));

/** WebAssembly reserves 10 GB of addresses for any memory, unless Node was started without its trap handler. */
export function reserveMemory(bytes: number): { buffer: ArrayBuffer } {
  const pages = Math.ceil(bytes / PAGE_BYTES);
  try {
    return new WebAssembly.Memory({ initial: pages, maximum: pages });
  } catch (cause) {
    throw new Error('There is not enough memory for WebAssembly. If `ulimit -v` is set, raise it.', { cause });
  }
}

/**
 * An instance with room for so many bytes from `Address.Input` on. A memory can't shrink, so none ever grows: large input
 * gets an instance of its own, which is garbage afterwards. Pages that were never written take no real memory.
 */
export function instantiate(room: number): Wasm {
  const memory = reserveMemory(Address.Input + room + Size.Padding);
  const bytes = Buffer.from(memory.buffer);
  const unescapeName = (start: number, end: number) =>
    bytes.write(JSON.parse(bytes.toString('utf8', start - 1, end + 1)) as string, Address.Name, Size.Name);
  return { bytes, ...new WebAssembly.Instance(compiled(), { env: { memory }, scan: { unescapeName } }).exports };
}

export const scratch = lazy(() => instantiate(SCRATCH_BYTES));

/** An instance to copy so many bytes into, at `Address.Input`. They are good until the next such copy. */
export const scratchFor = (length: number): Wasm => (length <= SCRATCH_BYTES ? scratch() : instantiate(length));
