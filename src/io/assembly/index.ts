// This folder is AssemblyScript: TypeScript's syntax with WebAssembly's types, where a `usize` is an address in the
// module's memory. scripts/wasm.mjs compiles it, and ../wasm.ts loads it and gives the types of these exports.
export { combine, longHash, shortHash } from './hash';
export { addName, addShape, remember } from './tables';
export { scan } from './scan';
export { newlinesIn, nextNewlineEscape } from './text';
