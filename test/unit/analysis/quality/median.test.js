import fc from 'fast-check';
import { expect, test } from 'vitest';
import { median } from '../../../../src/analysis/quality/comparison';

test('the median is the middle of the sorted values, also among many equal ones', () => {
  const value = fc.oneof(fc.nat(3), fc.double({ min: 0, max: 1e6, noNaN: true }));
  fc.assert(
    fc.property(fc.array(value, { minLength: 1, maxLength: 60, size: 'max' }), (values) => {
      const sorted = values.toSorted((a, b) => a - b);
      expect(median(Float64Array.from(values))).toBe(
        (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2,
      );
    }),
    { numRuns: 500 },
  );
  expect(median(Float64Array.of(10, 9, 1))).toBe(9);
  expect(median(Float64Array.of(10, 9, 1, 2))).toBe(5.5);
  expect(median(new Float64Array())).toBeNull();
});
