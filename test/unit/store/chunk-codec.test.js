import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeChunk, encodeChunk } from '../../../src/store/chunk-codec';
import { FACT_ENCODINGS } from '../../../src/store/fact-encoding';

// Few enough to repeat, as the encoding leans on what came before.
const id = fc.oneof(fc.maxSafeNat(), fc.constantFrom(0, 5, 133, 2 ** 53 - 1, -7, 0.5));
const hash = fc.integer();
const text = fc.string({ unit: fc.constantFrom('/', '/work', 'a', 'é', '😀', '"'), maxLength: 6 });
const VALUES = {
  id,
  hash,
  text,
  count: fc.nat(1e15),
  integer: fc.integer({ min: -1e15, max: 1e15 }),
  real: fc.double({ min: 0, max: 1e15, noNaN: true }),
};
const NEVER_NULL = { flag: fc.boolean(), texts: fc.array(text), hashes: fc.array(hash) };

const valueOf = (field) =>
  NEVER_NULL[field] ?? (field.endsWith('!') ? VALUES[field.slice(0, -1)] : fc.option(VALUES[field], { freq: 2 }));

const fact = fc.oneof(
  ...Object.entries(FACT_ENCODINGS).map(([type, fields]) =>
    fc.record({
      type: fc.constant(type),
      id,
      thread: text,
      time: fc.nat(4e12),
      source: fc.constant('log'),
      position: fc.option(fc.nat(2 ** 40)),
      inherited: fc.boolean(),
      ...Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, valueOf(field)])),
    }),
  ),
);

test('facts come back from a chunk as they went in', () => {
  fc.assert(
    fc.property(fc.array(fact, { maxLength: 40, size: 'max' }), (facts) => {
      expect(decodeChunk(encodeChunk(facts), 'log')).toEqual(facts);
    }),
  );
});
