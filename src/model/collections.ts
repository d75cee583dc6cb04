/** The map's entry for `key`, made on first use. */
export function entryOf<K, V>(map: Map<K, V>, key: K, make: (key: K) => V): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make(key);
    map.set(key, value);
  }
  return value;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) entryOf(groups, keyOf(item), () => []).push(item);
  return groups;
}

export const distinct = <T>(items: Iterable<T>): T[] => [...new Set(items)];

/** Orders by code unit, so that no result depends on the display language. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** Largest first, unknown last. */
export const descending = (a: number | null, b: number | null): number =>
  a === b ? 0 : a === null ? 1 : b === null ? -1 : b - a;

/** As `flatMap`, which takes many times as long in Node 20. */
export function joined<T, U>(items: readonly T[], listOf: (item: T) => readonly U[]): readonly U[] {
  if (items.length === 1) return listOf(items[0]!);
  const all: U[] = [];
  const add = (part: U) => all.push(part);
  items.forEach((item) => listOf(item).forEach(add));
  return all;
}

/** The first index in a range that fails the test, or the range's end. All that pass must come first. */
export function firstFailing(from: number, to: number, test: (index: number) => boolean): number {
  while (from < to) {
    const middle = (from + to - 1) >> 1;
    if (test(middle)) from = middle + 1;
    else to = middle;
  }
  return from;
}

/** Adds an item, and drops the oldest once there are more than `most`. */
export function pushBounded<T>(list: T[], item: T, most: number): void {
  list.push(item);
  if (list.length > most) list.shift();
}
