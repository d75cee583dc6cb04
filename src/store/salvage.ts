// What can be had from a pack of which every copy is damaged. Each chunk has a checksum, so a bad bit costs only its own.
import { bytesOf, chunksOf, forgettingsOf, notesOf, type Content, type Notes, type StoredChunk } from './fact-packs';
import { linkTo } from './forgetting';
import { forgettingsOfFormat1, isFormat1, upgradedChunk } from './format-1';
import { unlessDamaged, type Pack } from './pack';

export interface Salvage {
  /** Without checkpoints, so that its logs are read again. */
  readonly content: Content;
  readonly notes: Notes | null;
  /** Whether nothing of the pack was lost. */
  readonly isComplete: boolean;
}

/** Null if not even the list of its chunks can be read. */
export function salvage(copies: readonly Pack[]): Salvage | null {
  const attempts = copies.flatMap((copy) => [copy, unlessDamaged(() => copy.withSpareStart()) ?? []].flat());
  function firstWhole<T>(read: (pack: Pack) => T): T | null {
    for (const pack of attempts) {
      const result = unlessDamaged(() => read(pack));
      if (result !== null) return result;
    }
    return null;
  }

  const entries = firstWhole(chunksOf);
  if (entries === null) return null;
  const isOld = firstWhole(isFormat1);
  const notes = firstWhole(notesOf);
  const forgettings = firstWhole(isOld ? forgettingsOfFormat1 : forgettingsOf);
  // A wrong key at worst fails to tie two sessions together, which is better than having none.
  const keyBytes = firstWhole((pack) => pack.bytes('keys')) ?? firstWhole((pack) => pack.unchecked('keys'));
  const allKeys = new Float64Array(new Uint8Array(keyBytes ?? []).buffer);
  const recover = (entry: StoredChunk) => {
    const bytes = firstWhole((pack) => bytesOf({ ...entry, pack }));
    if (bytes === null) return [];
    const chunk = {
      ...entry,
      bytes,
      keys: Float64Array.from([linkTo(entry.session), ...allKeys.slice(...entry.keys)]),
    };
    return isOld ? upgradedChunk(chunk) : chunk;
  };
  const chunks = entries.flatMap(recover);
  return {
    content: { chunks, checkpoints: [], forgettings: forgettings ?? [], people: notes?.people ?? null },
    notes,
    isComplete: chunks.length === entries.length && forgettings !== null && (isOld || notes !== null),
  };
}
