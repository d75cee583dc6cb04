import type { Fact, Id } from './facts';

/** Facts in order, found by type and id. A `Map` is slow to hash numbers as large as ids. */
export class FactIndex {
  readonly facts: Fact[] = [];
  /** Indexes into `facts`, at most half full. */
  private slots: (number | undefined)[];

  constructor(expected = 0) {
    this.slots = new Array<number>(2 ** (33 - Math.clz32(expected | 1)));
  }

  indexOf(type: Fact['type'], id: Id): number | undefined {
    return this.slots[this.slotOf(type, id)];
  }

  get({ type, id }: Pick<Fact, 'type' | 'id'>): Fact | undefined {
    const index = this.indexOf(type, id);
    return index === undefined ? undefined : this.facts[index];
  }

  /** From now on it is found in place of any earlier fact of its type and id. */
  add(fact: Fact): void {
    const { facts } = this;
    if (2 * facts.length >= this.slots.length) {
      this.slots = new Array<number>(2 * this.slots.length);
      facts.forEach(({ type, id }, index) => {
        this.slots[this.slotOf(type, id)] = index;
      });
    }
    this.slots[this.slotOf(fact.type, fact.id)] = facts.length;
    facts.push(fact);
  }

  private slotOf(type: Fact['type'], id: Id): number {
    const { slots, facts } = this;
    let slot = Math.imul(id ^ (id / 0x1_0000_0000), 0x9e3779b1) >>> (Math.clz32(slots.length) + 1);
    for (; ; slot = (slot + 1) & (slots.length - 1)) {
      const index = slots[slot];
      if (index === undefined || (facts[index]!.id === id && facts[index]!.type === type)) return slot;
    }
  }
}

export function indexFacts(facts: readonly Fact[]): FactIndex {
  const index = new FactIndex(facts.length);
  for (const fact of facts) index.add(fact);
  return index;
}
