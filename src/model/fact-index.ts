import { entryOf } from './collections';
import type { Fact, Id } from './facts';

/** Facts in order, found by type and id. */
export class FactIndex {
  readonly facts: Fact[] = [];
  private readonly indexes = new Map<Fact['type'], Map<Id, number>>();

  indexOf(type: Fact['type'], id: Id): number | undefined {
    return this.indexes.get(type)?.get(id);
  }

  get({ type, id }: Pick<Fact, 'type' | 'id'>): Fact | undefined {
    const index = this.indexOf(type, id);
    return index === undefined ? undefined : this.facts[index];
  }

  /** From now on it is found in place of any earlier fact of its type and id. */
  add(fact: Fact): void {
    entryOf(this.indexes, fact.type, () => new Map<Id, number>()).set(fact.id, this.facts.length);
    this.facts.push(fact);
  }
}

export function indexFacts(facts: readonly Fact[]): FactIndex {
  const index = new FactIndex();
  for (const fact of facts) index.add(fact);
  return index;
}
