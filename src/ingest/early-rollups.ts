// Most sessions are one log with no relatives, and the thread that read such a log also makes its rollup. That is a guess
// until all logs are read, so `rollUpStale` checks each against the store.
import type { SessionKey } from '../model/session';
import { entriesFor, JOB_SIZE } from '../rollups/analyse';
import { encodeRollups, type Depth, type RollupEntry } from '../rollups/packs';
import type { PriceSettings } from '../settings/prices';
import type { NewChunk } from '../store/fact-packs';
import { checksumOf } from '../store/pack';

export interface EarlyAnalysis {
  readonly depth: Depth;
  readonly prices: PriceSettings;
}

export interface EarlyPack {
  readonly sections: ReturnType<typeof encodeRollups>;
  readonly pricesVersion: PriceSettings['version'];
  /** For each of its sessions, the source and the checksum of the one chunk that it was made from. */
  readonly madeFrom: readonly (readonly [session: SessionKey, source: string, checksum: number])[];
}

/**
 * One thread's. It analyses many sessions in a row, and from their encoded facts. Taking turns between reading and analysing
 * is a quarter slower on small sessions, and keeping facts as objects costs more in garbage collection than decoding does.
 */
export class EarlyRollups {
  private readonly packs: EarlyPack[] = [];
  private readonly waiting: NewChunk[] = [];
  private factBytes = 0;

  constructor(private readonly analysis: EarlyAnalysis) {}

  async add(chunk: NewChunk): Promise<void> {
    this.waiting.push(chunk);
    this.factBytes += chunk.bytes.length;
    if (this.factBytes >= JOB_SIZE.factBytes || this.waiting.length >= JOB_SIZE.families) await this.makePack();
  }

  async finish(): Promise<EarlyPack[]> {
    await this.makePack();
    return this.packs;
  }

  private async makePack(): Promise<void> {
    const { depth, prices } = this.analysis;
    const entries: RollupEntry[] = [];
    const madeFrom: EarlyPack['madeFrom'][number][] = [];
    for (const chunk of this.waiting.splice(0)) {
      const family = { keys: [chunk.session], chunks: [{ written: 0, ...chunk }], prices, forgotten: null };
      const own = await entriesFor(family, depth);
      // It has copies of another session.
      if (own.length > 1) continue;
      entries.push(...own);
      madeFrom.push([chunk.session, chunk.source, checksumOf(chunk.bytes)]);
    }
    this.factBytes = 0;
    if (entries.length > 0)
      this.packs.push({ sections: encodeRollups(entries), pricesVersion: prices.version, madeFrom });
  }
}
