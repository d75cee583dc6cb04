import { compareText } from '../model/collections';
import type { SessionKey } from '../model/session';
import type { NewChunk, StoredChunk } from '../store/fact-packs';
import { checksumOf } from '../store/pack';
import type { EncodedRollup } from '../rollups/packs';
import type { PriceSettings } from '../settings/prices';

/** A session's logs are mostly read close together, so it is probably whole once so many others have come after it. */
const SETTLES_AFTER = 8;

/**
 * Analyses new sessions while other threads still read, on the guess that each is whole and has no relatives. A guess
 * is used only where it proves right, so no result depends on it.
 */
export class HeadStart {
  /** Longest untouched first. */
  private readonly waiting = new Map<SessionKey, NewChunk[]>();
  private readonly guesses = new Map<SessionKey, { checksums: number[]; rollups: EncodedRollup[] }>();

  constructor(
    private readonly stored: ReadonlyMap<SessionKey, unknown>,
    private readonly prices: PriceSettings,
  ) {}

  add(chunks: readonly NewChunk[]): void {
    for (const chunk of chunks) {
      const { session } = chunk;
      if (this.stored.has(session) || this.guesses.has(session)) continue;
      const earlier = this.waiting.get(session) ?? [];
      earlier.push(chunk);
      this.waiting.delete(session);
      this.waiting.set(session, earlier);
    }
  }

  /** Returns false if no session is ready. */
  readonly analyseNext = async (): Promise<boolean> => {
    const { analyse } = await import('../rollups/analyse');
    if (this.waiting.size <= SETTLES_AFTER) return false;
    const [session, parts] = this.waiting.entries().next().value!;
    this.waiting.delete(session);
    // In the order in which they will be stored.
    const chunks = parts.sort((a, b) => compareText(a.source, b.source)).map((chunk) => ({ ...chunk, written: 0 }));
    const rollups = await analyse({ chunks, prices: this.prices, forgotten: null });
    this.guesses.set(session, { checksums: chunks.map(({ bytes }) => checksumOf(bytes)), rollups });
    return true;
  };

  /** A family's rollups, if they were made from just these chunks. */
  rollupsOf(family: readonly StoredChunk[]): EncodedRollup[] | undefined {
    const guess = family[0] && this.guesses.get(family[0].session);
    const isRight =
      guess?.checksums.length === family.length && family.every(({ extent }, i) => extent[2] === guess.checksums[i]);
    return isRight ? guess.rollups : undefined;
  }
}
