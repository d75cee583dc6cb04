// Lays a thread's pieces over each call's measured context. The totals are measured, and the split is estimated.
import type { ContextPiece, Mark, Thread } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import { Estimates, hasKnownContext, MOST_GROWTH } from './estimates';
import { BASELINE, Stretch, UNLOGGED, type PieceIndex } from './stretch';

const LEAST_GROWTH = 0.5;
const HELD_SHARE = 0.8;
const ROUNDING = 1e-6;
const NO_CUTS: readonly Mark[] = [];

const isCut = ({ fact: { kind } }: Mark) => kind === 'compaction' || kind === 'prune' || kind === 'rewind';

/** What a compaction replaces with its summary even if no call has seen it yet. */
const isWork = ({ kind, call }: ContextPiece) => kind === 'tool_result' || (call !== null && kind !== 'summary');

export class ContextMap {
  readonly estimates: Estimates;
  /** Per call: its context is the first `slots` of its stretch. Only steps have any. */
  readonly stretches: Stretch[] = [];
  readonly slots: number[] = [];
  /** The steps that follow a compaction, a prune or a rewind. */
  readonly afterCut = new Set<number>();
  /** The first step, or the number of calls if there is none. */
  readonly firstStep: number;
  /** Per piece: its tokens when it entered the context. */
  readonly entered: Float64Array;
  private stretch = new Stretch();

  constructor(readonly thread: Thread) {
    const { calls, contextPieces } = thread;
    this.estimates = new Estimates(thread);
    this.entered = new Float64Array(contextPieces.length);
    this.firstStep = calls.length;
    const cuts = thread.marks.filter(isCut);
    let nextCut = 0;
    let nextContextPiece = 0;
    for (let index = 0; index < calls.length; index++) {
      const call = calls[index]!;
      const counts = hasKnownContext(call);
      if (counts) {
        const from = nextContextPiece;
        const fromCut = nextCut;
        while (nextContextPiece < contextPieces.length && contextPieces[nextContextPiece]!.seenBy <= index)
          nextContextPiece++;
        while (nextCut < cuts.length && cuts[nextCut]!.afterCalls <= index) nextCut++;
        if (nextCut > fromCut) this.afterCut.add(index);
        this.firstStep = Math.min(this.firstStep, index);
        const before = nextCut > fromCut ? cuts.slice(fromCut, nextCut) : NO_CUTS;
        this.step(contextTokens(call.fact), from, nextContextPiece, before, index === this.firstStep);
      }
      this.stretches.push(this.stretch);
      this.slots.push(counts ? this.stretch.pieces.length : 0);
    }
  }

  contextPieceOf(piece: PieceIndex): ContextPiece | undefined {
    return piece < 0 ? undefined : this.thread.contextPieces[piece];
  }

  piecesOfAtLeast(tokens: number): PieceIndex[] {
    const pieces: PieceIndex[] = [];
    for (let piece = 0; piece < this.entered.length; piece++) if (this.entered[piece]! >= tokens) pieces.push(piece);
    return pieces;
  }

  /** Instructions that the agent sends with every call, whatever else it drops. */
  isStanding(piece: PieceIndex): boolean {
    const contextPiece = this.contextPieceOf(piece);
    if (contextPiece?.kind !== 'instructions') return piece === BASELINE;
    const { part, seenBy, inherited } = contextPiece;
    return part === 'file' || part === 'listing' || (part === null && !inherited && seenBy <= this.firstStep);
  }

  tokensAt(piece: PieceIndex, call: number): number {
    const slot = this.stretches[call]?.pieces.indexOf(piece) ?? -1;
    return slot < 0 ? 0 : this.stretches[call]!.sizeOf(slot);
  }

  /** Whether the model could still see an earlier piece at this call. */
  holds(piece: PieceIndex, call: number): boolean {
    return this.entered[piece]! > 0 && this.tokensAt(piece, call) >= HELD_SHARE * this.entered[piece]!;
  }

  /** Fits the pieces from `from` up to `to` into a context. */
  private step(context: number, from: number, to: number, cuts: readonly Mark[], isFirst: boolean): void {
    const { entered, estimates, thread } = this;
    const isGone = cuts.length > 0 ? this.goneWith(cuts, from, to) : null;
    if (isGone) this.stretch = this.stretch.without(isGone);
    let estimated = 0;
    for (let piece = from; piece < to; piece++) {
      if (isGone?.(piece)) continue;
      entered[piece] = estimates.tokensOf(thread.contextPieces[piece]!);
      estimated += entered[piece]!;
    }
    const growth = context - this.stretch.tokens;
    let scale = estimated && Math.min(MOST_GROWTH, growth / estimated);
    if (isFirst || growth < LEAST_GROWTH * estimated - ROUNDING) {
      scale = estimated && Math.min(1, context / estimated);
      const room = Math.max(0, context - estimated);
      if (isFirst) this.stretch.add(BASELINE, room);
      else this.makeRoom(room, cuts);
    }
    for (let piece = from; piece < to; piece++) {
      entered[piece]! *= Math.max(0, scale);
      this.stretch.add(piece, entered[piece]!);
    }
    if (context - this.stretch.tokens > ROUNDING) this.stretch.add(UNLOGGED, context - this.stretch.tokens);
  }

  /** Tells which pieces, old or new, the log says have left the context. */
  private goneWith(cuts: readonly Mark[], from: number, to: number): (piece: PieceIndex) => boolean {
    const isCompacted = cuts.some(({ fact }) => fact.kind === 'compaction');
    const pruned = new Set(cuts.map(({ fact }) => (fact.kind === 'prune' ? fact.target : null)));
    const rewinds = cuts.filter(({ fact }) => fact.kind === 'rewind');
    const sentAgain = new Set(this.thread.contextPieces.slice(from, to).flatMap(({ label }) => label ?? []));
    return (piece) => {
      const contextPiece = this.contextPieceOf(piece);
      if (isCompacted && piece >= from) return isWork(contextPiece!);
      if (this.isStanding(piece)) return isCompacted && sentAgain.has(contextPiece?.label ?? '');
      if (isCompacted || !contextPiece) return isCompacted;
      if (contextPiece.kind === 'tool_result' && contextPiece.toolCalls.some(({ fact }) => pruned.has(fact.id)))
        return true;
      return rewinds.some(
        ({ fact, turn }) => contextPiece.turn <= turn && contextPiece.turn > turn - (fact.amount ?? 0),
      );
    };
  }

  private makeRoom(room: number, cuts: readonly Mark[]): void {
    const ofKind = (kind: ContextPiece['kind']) => (piece: PieceIndex) => this.contextPieceOf(piece)?.kind === kind;
    if (cuts.some(({ fact }) => fact.kind === 'prune' && fact.target === null))
      this.stretch = this.stretch.trimmedTo(room, ofKind('tool_result'));
    this.stretch = this.stretch
      .trimmedTo(room, ofKind('reasoning'))
      .squeezedTo(room, (piece) => !this.isStanding(piece))
      .squeezedTo(room + ROUNDING, (piece) => piece !== BASELINE)
      .squeezedTo(room + ROUNDING, () => true);
  }
}
