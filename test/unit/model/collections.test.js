import fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstInOrder } from '../../../src/model/collections';

test('the first in order are those of a stable sort', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(20), { maxLength: 300, size: 'max' }), fc.nat(12), (ranks, limit) => {
      const items = ranks.map((rank, index) => ({ rank, index }));
      const byRank = (a, b) => a.rank - b.rank;
      expect(firstInOrder(items, byRank, limit)).toEqual(items.toSorted(byRank).slice(0, limit));
    }),
  );
});
