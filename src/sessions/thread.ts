import { entryOf } from '../model/collections';
import { FactIndex } from '../model/fact-index';
import type {
  AboutFact,
  PieceKind,
  ChangeFact,
  ContentFact,
  Fact,
  Hash,
  Id,
  MarkFact,
  ToolCallFact,
  ToolResultFact,
} from '../model/facts';
import { maskSecrets } from '../model/secrets';
import {
  isBaseline,
  unpriced,
  type ContextPiece,
  type Call,
  type Mark,
  type Thread,
  type ToolCall,
  type Turn,
} from '../model/session';

type Mutable<T> = { -readonly [K in keyof T]: T[K] };

const UNKNOWN_TOOL = '(unknown)';
const NO_TOOL_CALLS: readonly ToolCall[] = [];
const NO_CHANGES: readonly ChangeFact[] = [];

const isOutput = (kind: PieceKind) => kind === 'assistant' || kind === 'reasoning' || kind === 'tool_call';

/** The best title: the latest of the highest rank, but the first of those made from prompts. */
export function titleIn(abouts: readonly AboutFact[]): string | null {
  let best: AboutFact | undefined;
  for (const about of abouts) {
    const rank = about.titleRank ?? 0;
    const bestRank = best?.titleRank ?? 0;
    if (about.title !== null && (rank > bestRank || (rank === bestRank && rank > 1))) best = about;
  }
  // A stored title was masked by the rules of the version that read it, which may have missed a secret.
  return best?.title ? maskSecrets(best.title) : null;
}

/** Turns one thread's facts, in their order, into calls, tool calls, turns and pieces. */
class ThreadBuilder {
  readonly abouts: AboutFact[] = [];
  readonly turns: Turn[] = [];
  readonly calls: Call[] = [];
  readonly toolCalls: Mutable<ToolCall>[] = [];
  readonly marks: Mark[] = [];
  contextPieces: ContextPiece[] = [];
  private readonly changes: ChangeFact[] = [];
  private readonly callIndex: FactIndex;
  private readonly toolCallIndex: FactIndex;
  /** For each tool call, a list of it alone, which its pieces share. */
  private readonly alone: (readonly [Mutable<ToolCall>])[] = [];
  /** Scripts, and a fork's copied tool calls: they name their results, and count for nothing. */
  private readonly wrappers = new Map<Id, { name: string; inside: ToolCall[]; call: number | null }>();
  /** How many prompts precede each call. */
  private readonly promptsBefore: number[] = [];
  private promptsSeen = 0;
  private turn = 0;
  private lastSeenBy = 0;
  private isOutOfOrder = false;

  /** Pieces are made only on a second pass, which is given the `known` tool calls of the first. */
  constructor(
    facts: readonly Fact[],
    private readonly known?: readonly Mutable<ToolCall>[],
  ) {
    this.callIndex = new FactIndex(facts.length >> 2);
    this.toolCallIndex = new FactIndex(facts.length >> 2);
    let prompts = 0;
    facts.forEach((fact) => {
      const { type } = fact;
      if (type === 'prompt' && !fact.inherited) prompts++;
      if (type !== 'call' || fact.inherited) return;
      this.callIndex.add(fact);
      this.promptsBefore.push(prompts);
    });
    facts.forEach((fact) => this.add(fact));
    this.changes.forEach((change) => {
      const toolCall = this.ownersOf(change.toolCall)?.[0];
      if (toolCall?.result?.status === 'ok') toolCall.changes = toolCall.changes.concat(change);
    });
    // A tool can answer before its call's usage is logged, and so stand out of order.
    if (this.isOutOfOrder) this.contextPieces.sort((a, b) => a.seenBy - b.seenBy);
  }

  private add(fact: Fact): void {
    if (this.turns.length === 0 && !fact.inherited && (fact.type === 'call' || fact.type === 'toolCall')) {
      this.turns.push({ prompt: null, startedAt: fact.time });
    }
    switch (fact.type) {
      case 'content':
        return this.addContent(fact);
      case 'toolCall':
        return this.addToolCall(fact);
      case 'toolResult':
        return this.addToolResult(fact);
      case 'call':
        if (!fact.inherited) this.calls.push(unpriced(fact, this.turn));
        return;
      case 'change':
        if (!this.known) this.changes.push(fact);
        return;
      case 'about':
        return void this.abouts.push(fact);
      case 'prompt':
        if (!fact.inherited) {
          this.turn = this.turns.length;
          this.turns.push({ prompt: fact, startedAt: fact.time });
          this.promptsSeen++;
        }
        return this.addPiece(fact, 'user', '', fact.bytes, fact.hash, null, NO_TOOL_CALLS);
      case 'mark':
        if (fact.kind === 'activity') break;
        if (!fact.inherited) this.addMark(fact);
        else if (fact.kind === 'compaction') this.contextPieces = this.contextPieces.filter(isBaseline);
    }
  }

  /** The call with this id or, with none, the next one if it is of the same turn. */
  private issuer(id: Id | null): number | null {
    if (id !== null) return this.callIndex.indexOf('call', id) ?? null;
    return this.promptsBefore[this.calls.length] === this.promptsSeen ? this.calls.length : null;
  }

  private ownersOf(toolCall: Id) {
    const index = this.toolCallIndex.indexOf('toolCall', toolCall);
    return index === undefined ? undefined : this.alone[index];
  }

  private addPiece(
    fact: Fact,
    kind: PieceKind,
    toolName: string,
    bytes: number,
    hash: Hash | null,
    after: number | null,
    toolCalls: readonly ToolCall[],
  ) {
    if (!this.known) return;
    const content = fact.type === 'content' ? fact : null;
    const seenBy = Math.max(this.calls.length, after === null ? 0 : after + 1);
    this.isOutOfOrder ||= seenBy < this.lastSeenBy;
    this.lastSeenBy = seenBy;
    this.contextPieces.push({
      kind,
      toolName,
      bytes,
      hash,
      part: content?.part ?? null,
      label: content?.label ?? null,
      call: isOutput(kind) ? after : null,
      seenBy,
      turn: this.turn,
      toolCalls,
      givesUp: content?.givesUp ?? false,
      inherited: fact.inherited,
      at: fact,
    });
  }

  private addMark(fact: MarkFact): void {
    const call = fact.target === null ? null : (this.ownersOf(fact.target)?.[0].call ?? null);
    this.marks.push({ fact, afterCalls: this.calls.length, call, turn: this.turn });
  }

  private wrapperOf(id: Id) {
    return entryOf(this.wrappers, id, () => ({ name: UNKNOWN_TOOL, inside: [], call: null }));
  }

  private addContent(fact: ContentFact): void {
    const { kind, bytes, hash } = fact;
    const call = isOutput(kind) && !fact.inherited ? this.issuer(fact.call) : null;
    if (kind === 'tool_call' || kind === 'tool_result') {
      const wrapper = this.wrapperOf(fact.toolCall ?? fact.id);
      if (kind === 'tool_call') {
        wrapper.name = fact.label ?? UNKNOWN_TOOL;
        wrapper.call = call;
      }
      return this.addPiece(fact, kind, wrapper.name, bytes, hash, wrapper.call, wrapper.inside);
    }
    const owners = fact.toolCall === null ? undefined : this.ownersOf(fact.toolCall);
    this.addPiece(fact, kind, '', bytes, hash, call ?? owners?.[0].call ?? null, owners ?? NO_TOOL_CALLS);
  }

  private addToolCall(fact: ToolCallFact): void {
    if (fact.inherited) {
      this.wrapperOf(fact.id).name = fact.name;
      if (fact.bytes !== null) this.addPiece(fact, 'tool_call', fact.name, fact.bytes, fact.args, null, NO_TOOL_CALLS);
      return;
    }
    const wrapper = fact.wrapper === null ? undefined : this.wrapperOf(fact.wrapper);
    const call = wrapper ? wrapper.call : this.issuer(fact.call);
    const toolCall = this.known?.[this.toolCalls.length] ?? {
      fact,
      call,
      turn: this.turn,
      result: null,
      changes: NO_CHANGES,
    };
    this.toolCalls.push(toolCall);
    const owners = [toolCall] as const;
    this.alone.push(owners);
    this.toolCallIndex.add(fact);
    wrapper?.inside.push(toolCall);
    if (fact.bytes !== null) this.addPiece(fact, 'tool_call', fact.name, fact.bytes, fact.args, call, owners);
  }

  private addToolResult(fact: ToolResultFact): void {
    const owners = this.ownersOf(fact.id);
    if (!owners) {
      const name = this.wrappers.get(fact.id)?.name ?? UNKNOWN_TOOL;
      return this.addPiece(fact, 'tool_result', name, fact.bytes, fact.hash, null, NO_TOOL_CALLS);
    }
    const toolCall = owners[0];
    toolCall.result = fact;
    if (toolCall.fact.bytes !== null)
      this.addPiece(fact, 'tool_result', toolCall.fact.name, fact.bytes, fact.hash, toolCall.call, owners);
  }
}

/** Its pieces are a fifth of a long session's memory, and totals don't need them, so they are made on first use. */
export class AssembledThread implements Thread {
  role: string | null;
  readonly title: string | null;
  spawnedBy: Id | null;
  readonly turns: readonly Turn[];
  readonly calls: readonly Call[];
  readonly toolCalls: readonly ToolCall[];
  readonly marks: readonly Mark[];
  private pieces: readonly ContextPiece[] | undefined;

  constructor(
    readonly id: string,
    private readonly facts: readonly Fact[],
  ) {
    const { abouts, turns, calls, toolCalls, marks } = new ThreadBuilder(facts);
    this.role = abouts.findLast(({ role }) => role !== null)?.role ?? null;
    this.title = titleIn(abouts);
    this.spawnedBy = abouts.find(({ spawnedBy }) => spawnedBy !== null)?.spawnedBy ?? null;
    this.turns = turns;
    this.calls = calls;
    this.toolCalls = toolCalls;
    this.marks = marks;
  }

  get contextPieces(): readonly ContextPiece[] {
    this.pieces ??= new ThreadBuilder(this.facts, this.toolCalls).contextPieces;
    return this.pieces;
  }

  /** The log of its last piece. Most threads have only one log. */
  latestLog(): string | undefined {
    const first = this.calls[0]?.fact.source;
    return this.facts.every(({ source }) => source === first) ? first : this.contextPieces.at(-1)?.at.source;
  }
}
