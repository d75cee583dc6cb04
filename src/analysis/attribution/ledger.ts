// Prices a thread's context map. A charge is what one piece pays in one call. None is kept: each follows from a few numbers.
import { costAt, type Rates, type Session, type Spend, type Thread } from '../../model/session';
import { ContextMap } from './context-map';
import { rebuildsIn, type Rebuild } from './rebuilds';
import { UNLOGGED, type PieceIndex, type Stretch } from './stretch';

/** How a vendor's cost is split when the model has no price. */
const WEIGHTS: Rates = { input: 1, cacheRead: 0.1, cacheWrite: 1.25, cacheWrite1h: 1.25, output: 5, webSearch: 0 };

/** One call's dollars per token, scaled so that its charges add up to its cost. */
export interface CallPrices {
  readonly read: number;
  /** Its input and cache-write cost over those tokens. */
  readonly fresh: number;
  readonly output: number;
  readonly feesUsd: number;
  /** How many tokens from the front pay the read price: those read from the cache, and those that a rebuild lost. */
  cached: number;
  rebuildUsd: number;
}

function pricesOf({ fact, rates: known, costUsd }: Spend): CallPrices | null {
  if (costUsd === null) return null;
  const rates = known && costAt(known, fact) > 0 ? known : WEIGHTS;
  const listed = costAt(rates, fact);
  const scale = costUsd / listed;
  const cached = fact.cacheRead ?? 0;
  const fees = (fact.webSearches ?? 0) * rates.webSearch;
  const freshTokens = (fact.input ?? 0) + (fact.cacheWrite ?? 0);
  const freshCost = Math.max(0, listed - cached * rates.cacheRead - (fact.output ?? 0) * rates.output - fees);
  return {
    read: rates.cacheRead * scale,
    fresh: (freshTokens > 0 ? freshCost / freshTokens : rates.input) * scale,
    output: rates.output * scale,
    feesUsd: fees * scale,
    cached,
    rebuildUsd: 0,
  };
}

export class Ledger extends ContextMap {
  /** Per call. Null for one that is unpriced or no step. */
  readonly prices: readonly (CallPrices | null)[];
  readonly rebuilds: readonly Rebuild[];

  constructor(thread: Thread) {
    super(thread);
    this.prices = thread.calls.map((call, index) => (this.slots[index] ? pricesOf(call) : null));
    this.rebuilds = rebuildsIn(this);
    for (const { call, lost } of this.rebuilds) {
      const prices = this.prices[call];
      if (!prices || prices.fresh <= prices.read) continue;
      prices.cached += lost;
      prices.rebuildUsd = lost * (prices.fresh - prices.read);
    }
  }

  /** What it cost to write a reply or a tool call. */
  outputUsd(piece: PieceIndex): number {
    const { call, kind, bytes } = this.thread.contextPieces[piece]!;
    const prices = call === null || kind === 'reasoning' || bytes === 0 ? null : this.prices[call];
    if (!prices) return 0;
    const tokens = (this.thread.calls[call!]!.fact.output ?? 0) - this.estimates.reasoningTokens(call!);
    return (tokens * prices.output * bytes) / this.estimates.visibleBytes[call!]!;
  }

  /** Visits one piece's charges, each in its two parts, in the calls from `from` on. */
  eachCharge(
    piece: PieceIndex,
    from: number,
    visit: (call: number, readUsd: number, freshUsd: number) => void,
    visitUnpriced?: (call: number) => void,
  ): void {
    let stretch: Stretch | undefined;
    let slot = -1;
    for (let call = Math.max(from, this.contextPieceOf(piece)?.seenBy ?? 0); call < this.prices.length; call++) {
      const prices = this.prices[call];
      if (!prices && !(visitUnpriced && this.slots[call])) continue;
      if (stretch !== this.stretches[call]) {
        stretch = this.stretches[call]!;
        slot = stretch.pieces.indexOf(piece);
      }
      if (slot < 0) return;
      if (!prices) {
        visitUnpriced!(call);
        continue;
      }
      const tokens = stretch!.sizeOf(slot);
      const read = Math.max(0, Math.min(tokens, prices.cached - stretch!.startOf(slot)));
      visit(call, read * prices.read, (tokens - read) * prices.fresh);
    }
  }

  /** One piece's entry and carry. Null if no priced call held it. */
  entryAndCarryUsd(piece: PieceIndex, from = 0, includes?: (call: Spend) => boolean): number | null {
    let usd: number | null = null;
    this.eachCharge(piece, from, (call, read, fresh) => {
      if (!includes || includes(this.thread.calls[call]!)) usd = (usd ?? 0) + read + fresh;
    });
    return usd;
  }

  /**
   * Every piece's entry and carry over the calls that pass the test. A call only notes where along its stretch the
   * price changes, and one sweep over the stretch then adds up all its calls.
   */
  entryAndCarryByPiece(includes: (call: number) => boolean): (piece: PieceIndex) => number {
    const usd = new Float64Array(this.entered.length - UNLOGGED);
    for (let call = 0; call < this.prices.length;) {
      const stretch = this.stretches[call]!;
      const { pieces, ends } = stretch;
      const changes = new Array<number>(pieces.length + 1).fill(0);
      for (; call < this.prices.length && this.stretches[call] === stretch; call++) {
        const prices = this.prices[call];
        if (!prices || !includes(call)) continue;
        const { cached, read, fresh } = prices;
        const slots = this.slots[call]!;
        const edge = stretch.slotAt(cached, slots);
        const end = ends[edge]!;
        const split = Math.min(cached, end);
        usd[pieces[edge]! - UNLOGGED]! += (split - stretch.startOf(edge)) * read + (end - split) * fresh;
        changes[0]! += read;
        changes[edge]! -= read;
        changes[edge + 1]! += fresh;
        changes[slots]! -= fresh;
      }
      for (let slot = 0, price = 0; slot < pieces.length; slot++) {
        price += changes[slot]!;
        if (price > 0) usd[pieces[slot]! - UNLOGGED]! += price * stretch.sizeOf(slot);
      }
    }
    return (piece) => usd[piece - UNLOGGED]!;
  }
}

/** One for each thread, in the same order. */
export const ledgersOf = (session: Session): Ledger[] => session.threads.map((thread) => new Ledger(thread));
