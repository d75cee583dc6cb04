import { groupBy } from '../model/collections';
import type { Fact } from '../model/facts';
import { indexFacts } from '../model/fact-index';
import { absorb, mergeFacts } from '../model/merge-facts';
import { decodeChunk, encodeChunk } from '../store/chunk-codec';
import { bytesOf, keysOf, type NewChunk, type StoredChunk } from '../store/fact-packs';

/** What the log says now, and whatever has vanished from it, as that was billed all the same. */
function withVanished(before: Fact[], now: Fact[]): { facts: Fact[]; lossy: boolean } {
  const current = indexFacts(now);
  for (const fact of before) fact.position = null;
  if (before.some((fact) => !current.get(fact))) return { facts: mergeFacts([before, now]), lossy: true };
  for (const fact of before) {
    if (fact.type !== 'call') continue;
    // The line with a call's fullest usage can have vanished while another stays.
    const fullest = { ...fact };
    absorb(fullest, current.get(fact)!);
    Object.assign(current.get(fact)!, fullest);
  }
  return { facts: now, lossy: false };
}

/**
 * The chunks that stand for a source after it has been read again from its start. With `discard`, the old facts go:
 * the log is still whole, and a better reader has read it.
 */
export function replaceChunks(
  stored: readonly StoredChunk[],
  fresh: readonly NewChunk[],
  discard: boolean,
): { chunks: NewChunk[]; lossy: boolean } {
  const chunks = new Map(fresh.map((chunk) => [chunk.session, chunk]));
  let isLossy = false;
  for (const [session, old] of groupBy(stored, (chunk) => chunk.session)) {
    const { source, home } = old[0]!;
    const chunk = chunks.get(session);
    const now = chunk ? mergeFacts([decodeChunk(chunk.bytes, source)]) : [];
    const { facts, lossy } = withVanished(
      discard ? [] : mergeFacts(old.map((part) => decodeChunk(bytesOf(part), source))),
      now,
    );
    const keys = Float64Array.from(new Set([...old.flatMap((part) => [...keysOf(part)]), ...(chunk?.keys ?? [])]));
    chunks.set(session, { session, source, home, replaces: true, bytes: encodeChunk(facts), keys });
    isLossy ||= lossy;
  }
  return { chunks: [...chunks.values()], lossy: isLossy };
}
