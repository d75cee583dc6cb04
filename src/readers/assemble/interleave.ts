import type { Fact } from '../../model/facts';

/** Puts facts of one thread from another source among its own, each before the first that is later. */
export function interleave(facts: readonly Fact[], extras: readonly Fact[]): Fact[] {
  const waiting = extras.toSorted((a, b) => a.time - b.time).reverse();
  const merged: Fact[] = [];
  let afterThread = 0;
  for (const fact of facts) {
    while (waiting.at(-1)?.thread === fact.thread && waiting.at(-1)!.time < fact.time) merged.push(waiting.pop()!);
    merged.push(fact);
    if (fact.thread === extras[0]?.thread && fact.type !== 'total') afterThread = merged.length;
  }
  return [...merged.slice(0, afterThread), ...waiting.reverse(), ...merged.slice(afterThread)];
}
