// Forgetting leaves hashed ids behind, which keep a session out of history although its log, or a fork's copy, is still there.
import { idOf } from '../io/hash';
import { groupBy } from '../model/collections';
import type { Fact, Id } from '../model/facts';
import type { SessionKey } from '../model/session';
import { ChunkWriter, decodeChunk } from './chunk-codec';
import { bytesOf, chunksIn, factPack, keysOf, type Checkpoint, type NewChunk } from './fact-packs';
import type { Pack } from './pack';

/** The key that a session's own chunks hold, and those of any that links to it. */
export function linkTo(session: SessionKey): Id {
  const colon = session.indexOf(':');
  return idOf(session.slice(0, colon), session.slice(colon + 1));
}

/** What stands for the path of a log that holds only forgotten sessions. */
export const hiddenPath = (path: string): string => `#${idOf(path).toString(36)}`;

/** A session's link is also among its relatives' keys, so its tombstone is another number. */
export const tombstoneOf = (session: SessionKey): Id => idOf(linkTo(session), 'forgotten');

export const promptTitleTombstone = (title: string): Id => idOf(title, 'forgotten');

function withoutCopies({ bytes, source, keys }: NewChunk, forgotten: ReadonlySet<Id>): Uint8Array {
  const writer = new ChunkWriter();
  const isForgotten = (fact: Fact) =>
    fact.type === 'about'
      ? fact.titleRank === 1 && forgotten.has(promptTitleTombstone(fact.title ?? ''))
      : forgotten.has(fact.type === 'change' ? fact.toolCall : fact.id) ||
        // A total of one turn is linked to that turn's prompt.
        (fact.type === 'total' && forgotten.has(fact.checkpoint) && keys.includes(fact.checkpoint));
  for (const fact of decodeChunk(bytes, source)) {
    if (!isForgotten(fact)) writer.add(fact.type, fact, fact.type === 'about' ? { ...fact, parent: null } : fact);
    // An empty copy still says that this is a fork, whose running total holds its parent's spend.
    else if (fact.type === 'call') writer.add('call', { ...fact, time: 0, inherited: true }, { id: fact.id });
  }
  return writer.finish();
}

/** Checkpoints and chunks with nothing of forgotten sessions left in them. A source in `shown` holds others too. */
export function withoutForgotten<Chunk extends NewChunk>(
  checkpoints: readonly Checkpoint[],
  chunks: readonly Chunk[],
  forgotten: ReadonlySet<Id>,
  shown: ReadonlyMap<string, unknown> = new Map(),
) {
  const isGone = ({ session }: Chunk) => forgotten.has(tombstoneOf(session));
  const bySource = groupBy(chunks, ({ source }) => source);
  return {
    checkpoints: checkpoints.map((checkpoint) =>
      !shown.has(checkpoint.path) && bySource.get(checkpoint.path)?.every(isGone) ? hidden(checkpoint) : checkpoint,
    ),
    chunks: chunks
      .filter((chunk) => !isGone(chunk))
      .map((chunk) =>
        chunk.keys.some((key) => forgotten.has(key)) ? { ...chunk, bytes: withoutCopies(chunk, forgotten) } : chunk,
      ),
  };
}

const hidden = (checkpoint: Checkpoint): Checkpoint => ({
  ...checkpoint,
  path: hiddenPath(checkpoint.path),
  cursor: null,
  unknown: {},
});

/** Every pack written anew, one at a time, without what is forgotten. */
export function scrubbed(packs: readonly Pack[], forgotten: ReadonlySet<Id>): Pack[] {
  const standing = [...chunksIn(packs).values()].flat();
  const byPack = groupBy(standing, ({ pack }) => pack);
  const bySource = groupBy(standing, ({ source }) => source);
  const isEmptied = (path: string) => bySource.get(path)?.every(({ session }) => forgotten.has(tombstoneOf(session)));
  return packs.map((pack, i) => {
    const own = (byPack.get(pack) ?? []).map((chunk) => ({ ...chunk, bytes: bytesOf(chunk), keys: keysOf(chunk) }));
    const checkpoints = pack
      .json<Checkpoint[]>('checkpoints')
      .map((checkpoint) => (isEmptied(checkpoint.path) ? hidden(checkpoint) : checkpoint));
    return factPack(checkpoints, withoutForgotten([], own, forgotten).chunks, i === 0 ? [...forgotten] : []);
  });
}
