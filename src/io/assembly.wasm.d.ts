/** The folder `assembly/`, which scripts/wasm.mjs compiles wherever this is imported. */
declare const base64: string;
export default base64;
