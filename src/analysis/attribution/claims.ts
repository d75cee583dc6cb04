// Waste findings claim charges. Here each claimed dollar is counted once.
import { entryOf } from '../../model/collections';
import type { Ledger } from './ledger';
import type { PieceIndex } from './stretch';

/** A call's charge to a cache rebuild, those for its cache reads, or all but the rebuild, which any call would have paid. */
interface CallClaim {
  readonly of: 'call' | 'reads' | 'rebuild';
  readonly call: number;
  readonly usd: number | null;
}

/** A share of all that one piece paid. */
interface PieceClaim {
  readonly of: 'piece';
  readonly piece: PieceIndex;
  readonly share: number;
}

export type Claim = CallClaim | PieceClaim;

/** Takes what a claim comes to in one call, and how much of that no other claim has taken. Null for no known price. */
export type Charge = (call: number, costUsd: number | null, wasteUsd: number | null) => void;

/** The largest claim on a charge stands, so calls go before pieces. */
export function settle(ledger: Ledger, claims: readonly (readonly [Claim, Charge])[]): void {
  const calls = new Map<number, Record<CallClaim['of'], number>>();
  const shares = new Map<PieceIndex, number>();

  function settleCall({ of, call, usd }: CallClaim, charge: Charge): void {
    const { costUsd, fact } = ledger.thread.calls[call]!;
    if (usd === null || costUsd === null) return charge(call, usd, null);
    const taken = entryOf(calls, call, () => ({ call: 0, reads: 0, rebuild: 0 }));
    const total = () => Math.min(costUsd, Math.max(taken.call, taken.reads) + taken.rebuild);
    const before = total();
    const prices = ledger.prices[call];
    const claimed = of === 'call' ? usd - (prices?.rebuildUsd ?? 0) : usd;
    // A vendor can have billed the reads for less than their list price.
    const most = of === 'reads' && prices ? (fact.cacheRead ?? 0) * prices.read : Infinity;
    taken[of] = Math.max(taken[of], Math.min(claimed, most));
    charge(call, claimed, total() - before);
  }

  function settlePiece({ piece, share }: PieceClaim, charge: Charge): void {
    const before = shares.get(piece) ?? 0;
    shares.set(piece, Math.max(before, share));
    const added = Math.max(0, share - before);
    const output = ledger.outputUsd(piece);
    if (output > 0) {
      const writer = ledger.contextPieceOf(piece)!.call!;
      charge(writer, output * share, calls.get(writer)?.call ? 0 : output * added);
    }
    function chargeCarry(call: number, read: number, fresh: number): void {
      const taken = calls.get(call);
      const untaken = taken?.call ? 0 : taken?.reads ? fresh : read + fresh;
      charge(call, (read + fresh) * share, untaken * added);
    }
    ledger.eachCharge(piece, 0, chargeCarry, (call) => charge(call, null, null));
  }

  for (const [claim, charge] of claims) if (claim.of !== 'piece') settleCall(claim, charge);
  for (const [claim, charge] of claims) if (claim.of === 'piece') settlePiece(claim, charge);
}
