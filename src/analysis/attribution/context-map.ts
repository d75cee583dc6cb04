// Lays a thread's artifacts over each call's measured context. The totals are measured, and the split is estimated.
import type { Artifact, Mark, Thread } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import { Estimates, hasKnownContext, MOST_GROWTH } from './estimates';
import { BASELINE, Stretch, UNLOGGED, type Piece } from './stretch';

const LEAST_GROWTH = 0.5;
const HELD_SHARE = 0.8;
const ROUNDING = 1e-6;
const NO_CUTS: readonly Mark[] = [];

const isCut = ({ fact: { kind } }: Mark) => kind === 'compaction' || kind === 'prune' || kind === 'rewind';

/** What a compaction replaces with its summary even if no call has seen it yet. */
const isWork = ({ kind, call }: Artifact) => kind === 'tool_result' || (call !== null && kind !== 'summary');

export class ContextMap {
  readonly estimates: Estimates;
  /** Per call: its context is the first `slots` of its stretch. Only steps have any. */
  readonly stretches: Stretch[] = [];
  readonly slots: number[] = [];
  /** The steps that follow a compaction, a prune or a rewind. */
  readonly afterCut = new Set<number>();
  /** The first step, or the number of calls if there is none. */
  readonly firstStep: number;
  /** Per artifact: its tokens when it entered the context. */
  readonly entered: Float64Array;
  private stretch = new Stretch();

  constructor(readonly thread: Thread) {
    const { calls, artifacts } = thread;
    this.estimates = new Estimates(thread);
    this.entered = new Float64Array(artifacts.length);
    this.firstStep = calls.length;
    const cuts = thread.marks.filter(isCut);
    let nextCut = 0;
    let nextArtifact = 0;
    for (let index = 0; index < calls.length; index++) {
      const call = calls[index]!;
      const counts = hasKnownContext(call);
      if (counts) {
        const from = nextArtifact;
        const fromCut = nextCut;
        while (nextArtifact < artifacts.length && artifacts[nextArtifact]!.seenBy <= index) nextArtifact++;
        while (nextCut < cuts.length && cuts[nextCut]!.afterCalls <= index) nextCut++;
        if (nextCut > fromCut) this.afterCut.add(index);
        this.firstStep = Math.min(this.firstStep, index);
        const before = nextCut > fromCut ? cuts.slice(fromCut, nextCut) : NO_CUTS;
        this.step(contextTokens(call.fact), from, nextArtifact, before, index === this.firstStep);
      }
      this.stretches.push(this.stretch);
      this.slots.push(counts ? this.stretch.pieces.length : 0);
    }
  }

  artifactOf(piece: Piece): Artifact | undefined {
    return piece < 0 ? undefined : this.thread.artifacts[piece];
  }

  piecesOfAtLeast(tokens: number): Piece[] {
    const pieces: Piece[] = [];
    for (let piece = 0; piece < this.entered.length; piece++) if (this.entered[piece]! >= tokens) pieces.push(piece);
    return pieces;
  }

  /** Instructions that the agent sends with every call, whatever else it drops. */
  isStanding(piece: Piece): boolean {
    const artifact = this.artifactOf(piece);
    if (artifact?.kind !== 'instructions') return piece === BASELINE;
    const { part, seenBy, inherited } = artifact;
    return part === 'file' || part === 'listing' || (part === null && !inherited && seenBy <= this.firstStep);
  }

  tokensAt(piece: Piece, call: number): number {
    const slot = this.stretches[call]?.pieces.indexOf(piece) ?? -1;
    return slot < 0 ? 0 : this.stretches[call]!.sizeOf(slot);
  }

  /** Whether the model could still see an earlier artifact at this call. */
  holds(piece: Piece, call: number): boolean {
    return this.entered[piece]! > 0 && this.tokensAt(piece, call) >= HELD_SHARE * this.entered[piece]!;
  }

  /** Fits the artifacts from `from` up to `to` into a context. */
  private step(context: number, from: number, to: number, cuts: readonly Mark[], isFirst: boolean): void {
    const { entered, estimates, thread } = this;
    const isGone = cuts.length > 0 ? this.goneWith(cuts, from, to) : null;
    if (isGone) this.stretch = this.stretch.without(isGone);
    let estimated = 0;
    for (let piece = from; piece < to; piece++) {
      if (isGone?.(piece)) continue;
      entered[piece] = estimates.tokensOf(thread.artifacts[piece]!);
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
  private goneWith(cuts: readonly Mark[], from: number, to: number): (piece: Piece) => boolean {
    const isCompacted = cuts.some(({ fact }) => fact.kind === 'compaction');
    const pruned = new Set(cuts.map(({ fact }) => (fact.kind === 'prune' ? fact.target : null)));
    const rewinds = cuts.filter(({ fact }) => fact.kind === 'rewind');
    const sentAgain = new Set(this.thread.artifacts.slice(from, to).flatMap(({ label }) => label ?? []));
    return (piece) => {
      const artifact = this.artifactOf(piece);
      if (isCompacted && piece >= from) return isWork(artifact!);
      if (this.isStanding(piece)) return isCompacted && sentAgain.has(artifact?.label ?? '');
      if (isCompacted || !artifact) return isCompacted;
      if (artifact.kind === 'tool_result' && artifact.toolCalls.some(({ fact }) => pruned.has(fact.id))) return true;
      return rewinds.some(({ fact, turn }) => artifact.turn <= turn && artifact.turn > turn - (fact.amount ?? 0));
    };
  }

  private makeRoom(room: number, cuts: readonly Mark[]): void {
    const ofKind = (kind: Artifact['kind']) => (piece: Piece) => this.artifactOf(piece)?.kind === kind;
    if (cuts.some(({ fact }) => fact.kind === 'prune' && fact.target === null))
      this.stretch = this.stretch.trimmedTo(room, ofKind('tool_result'));
    this.stretch = this.stretch
      .trimmedTo(room, ofKind('reasoning'))
      .squeezedTo(room, (piece) => !this.isStanding(piece))
      .squeezedTo(room + ROUNDING, (piece) => piece !== BASELINE)
      .squeezedTo(room + ROUNDING, () => true);
  }
}
