// Most sessions are one log with no relatives. The thread that read such a log makes its rollup at once, from facts that
// it still has. That is a guess until all logs are read, so `rollUpStale` checks each against the store.
import type { Fact } from '../model/facts';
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

/** One thread's, gathered into few packs. */
export class EarlyRollups {
  private readonly packs: EarlyPack[] = [];
  private entries: RollupEntry[] = [];
  private madeFrom: EarlyPack['madeFrom'][number][] = [];
  private factBytes = 0;

  constructor(private readonly analysis: EarlyAnalysis) {}

  async add(chunk: NewChunk, facts: Fact[]): Promise<void> {
    const { depth, prices } = this.analysis;
    const { session, source, home, readerVersion, isWhole, bytes } = chunk;
    const chunks = [{ session, source, home, readerVersion, isWhole, bytes, written: 0, facts }];
    const entries = await entriesFor({ keys: [session], chunks, prices, forgotten: null }, depth);
    // It has copies of another session.
    if (entries.length > 1) return;
    this.entries.push(...entries);
    this.madeFrom.push([session, source, checksumOf(bytes)]);
    this.factBytes += bytes.length;
    if (this.factBytes >= JOB_SIZE.factBytes || this.entries.length >= JOB_SIZE.families) this.closePack();
  }

  finish(): EarlyPack[] {
    if (this.entries.length > 0) this.closePack();
    return this.packs;
  }

  private closePack(): void {
    const { entries, madeFrom, analysis } = this;
    this.packs.push({ sections: encodeRollups(entries), pricesVersion: analysis.prices.version, madeFrom });
    this.entries = [];
    this.madeFrom = [];
    this.factBytes = 0;
  }
}
