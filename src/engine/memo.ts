import { entryOf } from '../model/collections';

export { oncePer } from '../model/memo';

/** Calls `make` once for each value, such as each of the few projects that many sessions have. */
export function memoized<K, V>(make: (key: K) => V): (key: K) => V {
  const made = new Map<K, V>();
  return (key) => entryOf(made, key, make);
}

/** Keeps the entries that were used last. */
export class Recent<K, V> {
  private readonly entries = new Map<K, V>();

  constructor(private readonly most: number) {}

  entryOf(key: K, make: () => V): V {
    const value = entryOf(this.entries, key, make);
    this.entries.delete(key);
    this.entries.set(key, value);
    if (this.entries.size > this.most) this.entries.delete(this.entries.keys().next().value!);
    return value;
  }
}
