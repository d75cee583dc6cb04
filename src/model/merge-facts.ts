import type { Fact, Id } from './facts';

/** Any one line about a call may hold zeros or a partial count. */
const LARGEST_STANDS = new Set([
  'input',
  'cacheRead',
  'cacheWrite',
  'cacheWrite1h',
  'output',
  'reasoning',
  'webSearches',
  'loggedUsd',
]);
const FIRST_STANDS = new Set(['thread', 'time', 'source', 'position', 'inherited', 'madeIn']);

/** Adds what a later fact says about the same thing. */
export function absorb(fact: Fact, later: Fact): void {
  const fields = fact as unknown as Record<string, unknown>;
  for (const name in later) {
    const value = later[name as keyof Fact] as unknown;
    if (value === null || value === fields[name] || FIRST_STANDS.has(name)) continue;
    const isSmaller = fact.type === 'call' && LARGEST_STANDS.has(name) && (value as number) < (fields[name] as number);
    if (!isSmaller) fields[name] = value;
  }
  // A log that was moved or rewritten is read after its earlier self.
  if (
    later.position !== null &&
    (fact.position === null || (fact.source !== later.source && fact.thread === later.thread))
  ) {
    fact.source = later.source;
    fact.position = later.position;
  }
}

/** Values by a fact's type and id. */
export class FactMap<V> {
  private readonly byType = new Map<Fact['type'], Map<Id, V>>();

  get({ type, id }: Pick<Fact, 'type' | 'id'>): V | undefined {
    return this.byType.get(type)?.get(id);
  }

  set({ type, id }: Fact, value: V): void {
    const byId = this.byType.get(type);
    if (byId) byId.set(id, value);
    else this.byType.set(type, new Map([[id, value]]));
  }
}

export function indexFacts(facts: readonly Fact[]): FactMap<Fact> {
  const index = new FactMap<Fact>();
  for (const fact of facts) index.set(fact, fact);
  return index;
}

/** One fact for each thing, where it was first told. It changes the facts that it is given. */
export function mergeFacts(lists: Iterable<readonly Fact[]>): Fact[] {
  const seen = new FactMap<Fact>();
  const merged: Fact[] = [];
  for (const facts of lists) {
    for (const fact of facts) {
      const first = seen.get(fact);
      if (first) absorb(first, fact);
      else {
        seen.set(fact, fact);
        merged.push(fact);
      }
    }
  }
  return merged;
}
