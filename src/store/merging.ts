// Every commit adds packs, and leaves parts of older ones dead. This keeps their number and their size bounded.
import type { Pack } from './pack';
import { Liveness, withPack, type State } from './repacking';

const FEWEST_MERGED = 8;
/** A merge works in memory. */
const MOST_MERGED_BYTES = 32 << 20;
const SMALL_PACK_BYTES = 1 << 16;

/** The newest packs, back to one that is larger than they are together. Each byte is so rewritten only a few times. */
export function newestToMerge(packs: readonly Pack[], mostBytes: number): readonly Pack[] {
  let first = packs.length - 1;
  let bytes = packs[first]?.size ?? 0;
  for (; first > 0; first--) {
    const { size } = packs[first - 1]!;
    if (size > 2 * Math.max(bytes, SMALL_PACK_BYTES) || size + bytes > mostBytes) break;
    bytes += size;
  }
  return packs.length - first < FEWEST_MERGED ? [] : packs.slice(first);
}

/** A small pack waits for its merge. */
export const isWasteful = ({ size }: Pack, { live, dead }: { live: number; dead: number }) =>
  size > SMALL_PACK_BYTES && dead > live;

export function withMergedPacks(state: State): State {
  const newest = newestToMerge(state.facts, MOST_MERGED_BYTES);
  const liveness = new Liveness(state.facts);
  const wasteful = state.facts.filter((pack) => !newest.includes(pack) && isWasteful(pack, liveness.weigh(pack)));
  const groups = [...wasteful.map((pack) => [pack]), newest].filter((packs) => packs.length > 0);
  return groups.reduce((next, packs) => withPack(next, liveness.contentOf(packs), packs), state);
}
