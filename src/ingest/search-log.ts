import { Sieve } from '../io/sieve';
import type { Passage } from '../model/passage';
import { excerptOf, isSearched, patternOf } from '../model/phrase';
import { readerOf } from '../readers';
import type { Source } from './discovery';

export interface SearchJob {
  readonly source: Source;
  readonly text: string;
  /** Where to look. Null for a format that can `sift` the whole source. */
  readonly positions: readonly number[] | null;
}

export interface Hit {
  readonly position: number;
  readonly kind: 'prompt' | 'reply' | 'command';
  readonly excerpt: string;
  /** Its passage's. */
  readonly time?: number;
}

/** A hit for each passage that matches. Null if the log can't be read. */
export async function searchLog({ source, text, positions }: SearchJob): Promise<Hit[] | null> {
  const format = (await readerOf(source.agent)!.load()).formats[source.format]!;
  const pattern = patternOf(text);
  const hits: Hit[] = [];

  function search(position: number, passages: readonly Passage[]): void {
    for (const { kind, text: said, time } of passages.filter(isSearched)) {
      const excerpt = excerptOf(said, pattern);
      if (excerpt === null) continue;
      const hit: Hit = { position, kind: kind === 'prompt' || kind === 'reply' ? kind : 'command', excerpt, time };
      // A part of a string would keep the whole of it in memory.
      hits.push(structuredClone(hit));
    }
  }

  try {
    if (positions === null) format.sift?.(source.path, new Sieve(text), search);
    else (await format.quote?.(source.path, positions))?.forEach((passages, i) => search(positions[i]!, passages));
    return hits;
  } catch {
    return null;
  }
}
