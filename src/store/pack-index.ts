// Most commits add one small pack to many large ones, so an index of them is not made anew, but brought up to date.
import { distinct, groupBy } from '../model/collections';
import { oncePer } from '../model/memo';
import type { Pack } from './pack';

interface Indexing<K, E, V> {
  readonly entriesOf: (pack: Pack) => readonly E[];
  readonly keyOf: (entry: E) => K;
  /** From all the entries with one key, in the order of their packs. Undefined leaves the key out. */
  readonly valueOf: (entries: E[]) => V | undefined;
  /** By key. Otherwise an index's order means nothing. */
  readonly isSorted?: boolean;
}

/**
 * Returns a function that indexes a list of packs. It starts from the index that it made last, and works out only the
 * keys of the packs that have come or gone since. An index never changes.
 */
export function packIndex<K extends string, E, V>({ entriesOf, keyOf, valueOf, isSorted }: Indexing<K, E, V>) {
  const byKey = oncePer((pack: Pack) => groupBy(entriesOf(pack), keyOf));
  let last: { packs: readonly Pack[]; index: ReadonlyMap<K, V> } = { packs: [], index: new Map() };

  /** `index` with the values of these keys, each of which comes with all its entries. */
  function withValues(index: Map<K, V>, changed: ReadonlyMap<K, E[]>): Map<K, V> {
    let hasGrown = false;
    changed.forEach((entries, key) => {
      const value = entries.length > 0 ? valueOf(entries) : undefined;
      hasGrown ||= value !== undefined && !index.has(key);
      if (value === undefined) index.delete(key);
      else index.set(key, value);
    });
    return isSorted && hasGrown ? new Map([...index.keys()].sort().map((key) => [key, index.get(key)!])) : index;
  }

  const anew = (packs: readonly Pack[]) => withValues(new Map(), groupBy(packs.flatMap(entriesOf), keyOf));

  function updated(packs: readonly Pack[], changed: readonly Pack[]): Map<K, V> {
    const keys = distinct(changed.flatMap(entriesOf).map(keyOf));
    const entriesWith = (key: K) => packs.flatMap((pack) => byKey(pack).get(key) ?? []);
    return withValues(new Map(last.index), new Map(keys.map((key) => [key, entriesWith(key)])));
  }

  return oncePer((packs: readonly Pack[]): ReadonlyMap<K, V> => {
    const kept = last.packs.filter((pack) => packs.includes(pack));
    const isInOrder = packs.filter((pack) => kept.includes(pack)).every((pack, i) => pack === kept[i]);
    const changed = [...last.packs, ...packs].filter((pack) => !kept.includes(pack));
    const count = (some: readonly Pack[]) => some.reduce((sum, pack) => sum + entriesOf(pack).length, 0);
    const isSmallChange = kept.length > 0 && isInOrder && count(changed) < count(kept);
    last = { packs, index: isSmallChange ? updated(packs, changed) : anew(packs) };
    return last.index;
  });
}
