import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packIndex } from '../../../src/store/pack-index';

const INDEXING = {
  entriesOf: (pack) => pack,
  keyOf: ({ key }) => key,
  valueOf: (entries) => (entries.at(-1).value === 0 ? undefined : entries.map(({ value }) => value)),
  isSorted: true,
};

const pack = fc.array(fc.record({ key: fc.constantFrom(...'abcdefgh'), value: fc.nat(9) }), { maxLength: 8 });
const lists = fc
  .array(pack, { minLength: 6, maxLength: 6 })
  .chain((packs) => fc.array(fc.oneof(fc.subarray(packs), fc.shuffledSubarray(packs)), { minLength: 8 }));

test('an index that follows packs as they come, go and move is the one made anew, and never changes', () => {
  fc.assert(
    fc.property(lists, (all) => {
      const followed = all.map(packIndex(INDEXING));
      expect(followed.map((index) => [...index])).toEqual(all.map((packs) => [...packIndex(INDEXING)(packs)]));
    }),
    { seed: 1 },
  );
});
