import { firstFailing } from '../../model/collections';

/** An index into a thread's `contextPieces`, or one of the two below. */
export type PieceIndex = number;

/** The system prompt and tool definitions. */
export const BASELINE: PieceIndex = -1;
/** Growth that nothing in the log accounts for. */
export const UNLOGGED: PieceIndex = -2;

/** A context for as long as it only grows. Each of its calls saw some number of slots from the front. */
export class Stretch {
  readonly pieces: PieceIndex[] = [];
  /** Tokens from the front of the context to the end of each slot. */
  readonly ends: number[] = [];
  tokens = 0;

  add(piece: PieceIndex, tokens: number): void {
    if (tokens <= 0) return;
    this.pieces.push(piece);
    this.tokens += tokens;
    this.ends.push(this.tokens);
  }

  startOf(slot: number): number {
    return slot === 0 ? 0 : this.ends[slot - 1]!;
  }

  sizeOf(slot: number): number {
    return this.ends[slot]! - this.startOf(slot);
  }

  /** The slot that holds the token at `offset`, or the last of the first `slots`. */
  slotAt(offset: number, slots: number): number {
    return firstFailing(0, slots - 1, (slot) => this.ends[slot]! <= offset);
  }

  tokensWhere(test: (piece: PieceIndex) => boolean): number {
    return this.pieces.reduce((sum, piece, slot) => (test(piece) ? sum + this.sizeOf(slot) : sum), 0);
  }

  /** Crumbs of under a token go, which bounds the number of slots by the size of the context. */
  resized(sizeOf: (piece: PieceIndex, tokens: number) => number): Stretch {
    const next = new Stretch();
    this.pieces.forEach((piece, slot) => {
      const tokens = sizeOf(piece, this.sizeOf(slot));
      if (tokens >= 1) next.add(piece, tokens);
    });
    return next;
  }

  without(test: (piece: PieceIndex) => boolean): Stretch {
    return this.resized((piece, tokens) => (test(piece) ? 0 : tokens));
  }

  /** Takes from the pieces that pass the test, oldest first, until it fits in `room`. */
  trimmedTo(room: number, test: (piece: PieceIndex) => boolean): Stretch {
    let excess = this.tokens - room;
    if (excess <= 0) return this;
    return this.resized((piece, tokens) => {
      const taken = excess > 0 && test(piece) ? Math.min(excess, tokens) : 0;
      excess -= taken;
      return tokens - taken;
    });
  }

  /** Shrinks the pieces that pass the test, in proportion, until it fits in `room`. */
  squeezedTo(room: number, test: (piece: PieceIndex) => boolean): Stretch {
    const excess = this.tokens - room;
    if (excess <= 0) return this;
    const kept = Math.max(0, 1 - excess / this.tokensWhere(test));
    return this.resized((piece, tokens) => (test(piece) ? tokens * kept : tokens));
  }
}
