// Every commit adds packs, so small ones are merged now and then.
import { groupBy } from '../model/collections';
import { decodeChunk, encodeChunk } from './chunk-codec';
import { bytesOf, checkpointsIn, chunksIn, factPack, forgottenIn, keysOf, type StoredChunk } from './fact-packs';
import type { Pack } from './pack';

const FEWEST_MERGED = 8;
/** A merge works in memory, where a rollup's every value takes eight bytes. */
export const MOST_MERGED_BYTES = { facts: 32 << 20, rollups: 4 << 20 };

/** Merges the newest packs, back to one that is larger than they are together. Each byte is so rewritten only a few times. */
export function withNewestMerged(
  packs: readonly Pack[],
  merge: (packs: readonly Pack[]) => Pack,
  mostBytes: number,
): readonly Pack[] {
  let first = Math.max(0, packs.length - 1);
  let bytes = packs[first]?.size ?? 0;
  for (; first > 0; bytes += packs[--first]!.size) {
    const { size } = packs[first - 1]!;
    if (size > 2 * Math.max(bytes, 1 << 16) || size + bytes > mostBytes) break;
  }
  return packs.length - first < FEWEST_MERGED ? packs : [...packs.slice(0, first), merge(packs.slice(first))];
}

/** One source's chunks for one session, as one. */
function joined(chunks: readonly StoredChunk[]) {
  const last = chunks.at(-1)!;
  return {
    ...last,
    replaces: chunks[0]!.replaces,
    bytes:
      chunks.length === 1
        ? bytesOf(last)
        : encodeChunk(chunks.flatMap((chunk) => decodeChunk(bytesOf(chunk), chunk.source))),
    keys: Float64Array.from(new Set(chunks.flatMap((chunk) => [...keysOf(chunk)]))),
  };
}

export const mergedFacts = (packs: readonly Pack[]): Pack =>
  factPack(
    [...checkpointsIn(packs).values()],
    [...chunksIn(packs).values()].flatMap((chunks) =>
      [...groupBy(chunks, ({ source }) => source).values()].map(joined),
    ),
    [...forgottenIn(packs)],
  );
