// Waste findings claim charges. Here each claimed dollar is counted once.
import { entryOf } from '../../model/collections';
import { plus } from '../../model/tokens';
import type { Ledger } from './ledger';
import type { Piece } from './stretch';

/** All of a call's charges, those for its cache reads, or its charge to a cache rebuild. */
interface CallClaim {
  readonly of: 'call' | 'reads' | 'rebuild';
  readonly call: number;
  readonly usd: number | null;
}

/** A share of all that one piece paid. */
interface PieceClaim {
  readonly of: 'piece';
  readonly piece: Piece;
  readonly share: number;
}

export type Claim = CallClaim | PieceClaim;

export function claimedUsd(ledger: Ledger, claim: Claim): number | null {
  if (claim.of !== 'piece') return claim.usd;
  const usd = plus(ledger.carryUsd(claim.piece), ledger.outputUsd(claim.piece) || null);
  return usd === null ? null : usd * claim.share;
}

/** What each claim adds to the others. The largest claim on a charge stands, so calls go before pieces. */
export function settle(ledger: Ledger, claims: readonly Claim[]): Map<Claim, number | null> {
  const calls = new Map<number, Record<CallClaim['of'], number>>();
  const shares = new Map<Piece, number>();

  function settleCall({ of, call, usd }: CallClaim): number | null {
    const { costUsd, fact } = ledger.thread.calls[call]!;
    if (usd === null || costUsd === null) return null;
    const taken = entryOf(calls, call, () => ({ call: 0, reads: 0, rebuild: 0 }));
    const total = () => Math.min(costUsd, Math.max(taken.call, taken.reads + taken.rebuild));
    const before = total();
    // A vendor can have billed the reads for less than their list price.
    const prices = of === 'reads' && ledger.prices[call];
    taken[of] = Math.max(taken[of], prices ? Math.min(usd, (fact.cacheRead ?? 0) * prices.read) : usd);
    return total() - before;
  }

  function settlePiece({ piece, share }: PieceClaim): number | null {
    const before = shares.get(piece) ?? 0;
    shares.set(piece, Math.max(before, share));
    const output = ledger.outputUsd(piece);
    let usd = output === 0 ? null : calls.get(ledger.artifactOf(piece)!.call!)?.call ? 0 : output;
    ledger.eachCharge(piece, 0, (call, read, fresh) => {
      const taken = calls.get(call);
      usd = (usd ?? 0) + (taken?.call ? 0 : taken?.reads ? fresh : read + fresh);
    });
    return usd === null ? null : usd * Math.max(0, share - before);
  }

  const added = new Map<Claim, number | null>();
  for (const claim of claims) if (claim.of !== 'piece') added.set(claim, settleCall(claim));
  for (const claim of claims) if (claim.of === 'piece') added.set(claim, settlePiece(claim));
  return added;
}
