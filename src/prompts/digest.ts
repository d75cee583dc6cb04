import { blake2b } from '@noble/hashes/blake2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** BLAKE2b with an 8-byte digest, in hex, over the parts with a NUL between them. */
export const digestOf = (...parts: readonly string[]): string =>
  bytesToHex(blake2b(utf8ToBytes(parts.join('\0')), { dkLen: 8 }));
