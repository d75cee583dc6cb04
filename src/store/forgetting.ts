// Forgetting leaves hashed ids behind, which keep a session out of history although its log, a fork's copy of it, or
// another copy of the store is still there.
import { idOf } from '../io/hash';
import { groupBy } from '../model/collections';
import type { Fact, Id, TotalFact } from '../model/facts';
import type { ParentTotals, ForgottenRelatives, Forgetting } from '../model/forgotten';
import { isImported } from '../model/imports';
import { toolCallIdOf, type SessionKey } from '../model/session';
import { noTokens } from '../model/tokens';
import { sumCall } from '../readers/shared/sum-call';
import { decodeChunk, encodeChunk } from './chunk-codec';
import { isKey, type Checkpoint, type ChunkLabel, type NewChunk, type Written } from './fact-packs';

/** The key that a session's own chunks hold, and those of any that links to it. */
export function linkTo(session: SessionKey): Id {
  const colon = session.indexOf(':');
  return idOf(session.slice(0, colon), session.slice(colon + 1));
}

/** The keys of a chunk with these facts of a session. */
export function keysFor(session: SessionKey, facts: readonly Fact[]): Float64Array {
  const shared = facts.filter((fact) => isKey(fact.type, fact));
  return Float64Array.from([linkTo(session), ...shared.map(({ id }) => id)]);
}

/** What stands for the path of a log that holds only forgotten sessions. */
export const hiddenPath = (path: string): string => `#${idOf(path).toString(36)}`;

export const isHiddenPath = (path: string): boolean => path.startsWith('#');

export const hidden = <C extends Checkpoint>(checkpoint: C): C => ({
  ...checkpoint,
  path: hiddenPath(checkpoint.path),
  cursor: null,
  unknown: {},
});

/** A session's link is also among its relatives' keys, so its tombstone is another number. */
const tombstoneOfLink = (link: Id) => idOf(link, 'forgotten');

export const tombstoneOf = (session: SessionKey): Id => tombstoneOfLink(linkTo(session));

/** For a title, a project, or the home of a person's imports. */
export const textTombstone = (text: string): Id => idOf(text, 'forgotten');

/** For a session as one shared file gave it. What other sources say of it stays. */
export const importTombstone = ({ source, session }: Pick<ChunkLabel, 'source' | 'session'>): Id =>
  idOf(source, session, 'forgotten');

/** Agents name a fork after its parent. */
const parentTitleIn = (title: string) => title.replace(/(\s*\((fork|branch)( \d+)?\))+$/i, '');

const isWork = (fact: Fact) => fact.type === 'prompt' || (fact.type === 'call' && fact.purpose !== 'sum');

/** Stands for what only a running total would have told, so that the session's cost shows as a lower bound. */
const unknownSpend = (total: TotalFact): Fact => ({
  ...sumCall({ ...total, ...noTokens(), cacheWrite1h: null, webSearches: null, loggedUsd: null, billed: false }),
  id: idOf(total.id, 'unknown'),
  partial: true,
});

type Dated = Written<ChunkLabel>;

/** All that history has forgotten. */
export class Forgotten {
  private readonly times = new Map<Id, number>();
  private readonly undated = new Set<Id>();
  private readonly removedImports = new Map<Id, number>();
  private readonly baselines: readonly ParentTotals[];

  constructor(forgettings: readonly Forgetting[]) {
    const latestFirst = forgettings.toSorted((a, b) => b.time - a.time);
    const keepLater = (times: Map<Id, number>, id: Id, time: number) =>
      times.set(id, Math.max(time, times.get(id) ?? 0));
    for (const { ids, time } of latestFirst.filter(({ isUndated }) => isUndated)) {
      for (const id of ids) {
        this.times.set(id, time);
        this.undated.add(id);
      }
    }
    for (const { ids, imports = [], time, isUndated } of latestFirst) {
      if (!isUndated) for (const id of ids) keepLater(this.times, id, time);
      for (const id of imports) keepLater(this.removedImports, id, time);
    }
    this.baselines = forgettings.flatMap(({ baselines = [] }) => baselines);
  }

  get isEmpty(): boolean {
    return this.times.size + this.removedImports.size === 0;
  }

  readonly has = (id: Id): boolean => this.times.has(id);

  /** Up to when a session is forgotten, if it is. */
  cutoffOf(session: SessionKey): number | undefined {
    return this.times.get(tombstoneOf(session));
  }

  /** When a person's imports were last removed, or 0. */
  removalOf(home: string): number {
    return this.removedImports.get(textTombstone(home)) ?? 0;
  }

  isRemovedImport(chunk: Dated): boolean {
    if (!isImported(chunk.home)) return false;
    return chunk.written <= Math.max(this.removalOf(chunk.home), this.removedImports.get(importTombstone(chunk)) ?? 0);
  }

  /** Whether a chunk may hold something that is forgotten. */
  concerns(chunk: Dated, keys: Float64Array): boolean {
    return this.cutoffOf(chunk.session) !== undefined || this.isRemovedImport(chunk) || keys.some(this.has);
  }

  /** What assembly must know for a family with these keys. Null if none of its relatives is forgotten. */
  relativesAmong(keys: readonly Float64Array[]): ForgottenRelatives | null {
    if (!keys.some((some) => some.some(this.has))) return null;
    const all = keys.flatMap((some) => [...some]);
    const facts = new Set(all.filter(this.has));
    const cutoffs = new Map<Id, number>();
    for (const key of all) {
      const cutoff = facts.has(key) ? undefined : this.times.get(tombstoneOfLink(key));
      if (cutoff !== undefined) cutoffs.set(key, cutoff);
    }
    const baselines = this.baselines.filter(({ calls }) => calls.some((id) => facts.has(id)));
    return { facts, cutoffs, baselines };
  }

  /**
   * The chunks with nothing forgotten left in them. One that had nothing of the kind stays the same object.
   * `isKnown` tells whether history has other chunks of a session.
   */
  scrub<C extends Written<NewChunk>>(
    chunks: readonly C[],
    isKnown: (session: SessionKey) => boolean = () => false,
  ): C[] {
    if (this.isEmpty) return [...chunks];
    const kept = chunks.filter((chunk) => !this.isRemovedImport(chunk));
    return [...groupBy(kept, ({ session }) => session)].flatMap(([session, own]) => {
      if (!own.some((chunk) => this.concerns(chunk, chunk.keys))) return own;
      const cutoff = this.cutoffOf(session);
      const lists = own.map(({ bytes, source, keys }) => {
        const facts = decodeChunk(bytes, source);
        return cutoff === undefined ? this.withoutCopies(facts, keys) : this.laterThan(cutoff, facts);
      });
      const hasGoneOn = lists.some((facts) => facts.some(isWork));
      if (cutoff !== undefined && !hasGoneOn && !isKnown(session)) return [];
      return own.map((chunk, i) => {
        const bytes = encodeChunk(lists[i]!);
        return Buffer.compare(bytes, chunk.bytes) === 0 ? chunk : { ...chunk, bytes };
      });
    });
  }

  private hasFact(fact: Fact): boolean {
    return this.has(toolCallIdOf(fact) ?? fact.id);
  }

  /** What a forgotten session did after it was resumed, and where. Its titles and running totals tell of all of it. */
  private laterThan(cutoff: number, facts: readonly Fact[]): Fact[] {
    return facts.flatMap((fact): Fact | Fact[] => {
      if (fact.type === 'about')
        return fact.cwd ? { ...fact, time: 0, title: null, titleRank: null, branch: null, parent: null } : [];
      if (fact.time <= cutoff || this.hasFact(fact)) return [];
      return fact.type === 'total' && (fact.since ?? 0) <= cutoff ? unknownSpend(fact) : fact;
    });
  }

  /**
   * Format 1 forgot calls by ids that were a gateway's, which readers no longer trust. Their prompts' ids still hold, so
   * a turn whose prompt is forgotten and whose calls all seem not to be is such a copy.
   */
  private copiesUnderNewIds(facts: readonly Fact[]): Set<Fact> {
    const turns: Fact[][] = [];
    for (const fact of this.undated.size > 0 ? facts : []) {
      if (fact.type === 'prompt') turns.push([fact]);
      else if (fact.thread === turns.at(-1)?.[0]!.thread && fact.type !== 'total') turns.at(-1)!.push(fact);
    }
    const isCopy = ([prompt, ...rest]: Fact[]) =>
      this.undated.has(prompt!.id) && !rest.some(({ type, id }) => type === 'call' && this.has(id));
    return new Set(
      turns.filter(isCopy).flatMap((turn) => turn.filter(({ time }) => time <= this.times.get(turn[0]!.id)!)),
    );
  }

  /** A fork keeps the bare counts of the calls that it copied, since its running total holds them. */
  private withoutCopies(facts: readonly Fact[], keys: Float64Array): Fact[] {
    const renamed = this.copiesUnderNewIds(facts);
    return facts.flatMap((fact): Fact | Fact[] => {
      if (fact.type === 'about') {
        const titles = fact.title === null ? [] : [fact.title, parentTitleIn(fact.title)];
        const isParents = titles.some((title) => this.has(textTombstone(title)));
        const title = isParents ? { title: null, titleRank: null } : {};
        return { ...fact, ...title, parent: null };
      }
      // A total of one turn is linked to that turn's prompt.
      if (fact.type === 'total' && this.has(fact.checkpoint) && keys.includes(fact.checkpoint)) return [];
      if (!this.hasFact(fact) && !renamed.has(fact)) return fact;
      if (fact.type !== 'call') return [];
      return { ...fact, branch: null, madeIn: null, inherited: fact.inherited || renamed.has(fact) };
    });
  }
}
