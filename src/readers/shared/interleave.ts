import { groupBy } from '../../model/collections';
import type { Fact } from '../../model/facts';

/** Puts facts from another source among those of their own thread, each before the first that is later. */
export function interleave(facts: readonly Fact[], extras: readonly Fact[]): Fact[] {
  const waiting = groupBy(extras, ({ thread }) => thread);
  for (const own of waiting.values()) own.sort((a, b) => a.time - b.time).reverse();
  const lasts = new Map<string, Fact>();
  const merged: Fact[] = [];
  facts.forEach((fact) => {
    const own = waiting.get(fact.thread);
    while (own?.length && own.at(-1)!.time < fact.time) merged.push(own.pop()!);
    merged.push(fact);
    if (own && fact.type !== 'total') lasts.set(fact.thread, fact);
  });
  // The rest follow their thread's last fact. A thread that has none comes first.
  const restOf = (thread: string) => waiting.get(thread)!.reverse();
  const newThreads = [...waiting.keys()].filter((thread) => !lasts.has(thread));
  const all = newThreads.reverse().flatMap(restOf);
  merged.forEach((fact) => {
    all.push(fact);
    if (lasts.get(fact.thread) === fact) for (const extra of restOf(fact.thread)) all.push(extra);
  });
  return all;
}
