import { FactIndex } from './fact-index';
import type { Fact } from './facts';

/** Any one line about a call may hold zeros or a partial count. */
const KEEP_LARGEST = new Set([
  'input',
  'cacheRead',
  'cacheWrite',
  'cacheWrite1h',
  'output',
  'reasoning',
  'webSearches',
  'loggedUsd',
]);
const KEEP_FIRST = new Set(['thread', 'time', 'source', 'position', 'inherited', 'madeIn']);

/** Adds what a later fact says about the same thing. */
export function absorb(fact: Fact, later: Fact): void {
  const fields = fact as unknown as Record<string, unknown>;
  for (const name in later) {
    const value = later[name as keyof Fact] as unknown;
    if (value === null || value === fields[name] || KEEP_FIRST.has(name)) continue;
    const isSmaller = fact.type === 'call' && KEEP_LARGEST.has(name) && (value as number) < (fields[name] as number);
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

/** Merges facts of the same type and id into the first of them, which is changed in place. */
export function mergeFacts(lists: readonly (readonly Fact[])[]): Fact[] {
  const merged = new FactIndex(lists.reduce((sum, { length }) => sum + length, 0));
  function merge(fact: Fact): void {
    const first = merged.get(fact);
    if (first) absorb(first, fact);
    else merged.add(fact);
  }
  for (const facts of lists) facts.forEach(merge);
  return merged.facts;
}

/** The earliest and the latest known time. Where there is none, every time is before the first and after the last. */
export function timeSpanOf(facts: readonly Fact[]): { first: number; last: number } {
  const times = facts.map(({ time }) => time).filter((time) => time > 0);
  return { first: times.reduce((a, b) => Math.min(a, b), Infinity), last: times.reduce((a, b) => Math.max(a, b), 0) };
}
