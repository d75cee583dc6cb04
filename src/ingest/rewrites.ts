import { groupBy } from '../model/collections';
import { mergeFacts } from '../model/merge-facts';
import { decodeChunk, encodeChunk } from '../store/chunk-codec';
import { isKey, loadChunk, type NewChunk, type StoredChunk } from '../store/fact-packs';
import { accountOf } from '../store/source-chunks';
import type { SourceRead } from './read-source';

const NO_FACTS = encodeChunk([]);

/** Whether the read tells of all of a session's calls and prompts, but under other sessions. */
function hasMoved(old: readonly NewChunk[], read: SourceRead): boolean {
  const facts = old.flatMap(({ bytes, source }) => decodeChunk(bytes, source));
  const steps = facts.filter((fact) => isKey(fact.type, fact));
  return steps.length > 0 && steps.every(({ id }) => read.chunks.some(({ keys }) => keys.includes(id)));
}

/** What to store for a source that has been read again from its start: a chunk for each session that has changed. */
export function rereadChunks(stored: readonly StoredChunk[], read: SourceRead, readerVersion: number): NewChunk[] {
  const chunks = new Map(read.chunks.map((chunk) => [chunk.session, chunk]));
  const notNewer = stored.filter((chunk) => chunk.readerVersion <= readerVersion);
  for (const [session, own] of groupBy(notNewer, (chunk) => chunk.session)) {
    const old = own.map(loadChunk);
    const fresh = chunks.get(session) ?? { ...old[0]!, readerVersion, isWhole: true, bytes: NO_FACTS };
    const isSeen = read.isIntact || (!chunks.has(session) && hasMoved(old, read));
    const bytes = encodeChunk(mergeFacts(accountOf([...old, fresh], isSeen)));
    const isCurrent = old.every((chunk) => chunk.readerVersion === readerVersion);
    const keys = Float64Array.from(new Set([...old, fresh].flatMap((chunk) => [...chunk.keys])));
    if (isCurrent && Buffer.compare(bytes, encodeChunk(mergeFacts(accountOf(old)))) === 0) chunks.delete(session);
    else chunks.set(session, { ...fresh, bytes, keys });
  }
  return [...chunks.values()];
}
