import fc from 'fast-check';
import { expect, test } from 'vitest';
import { asStored, decodeChunk, encodeChunk } from '../../../src/store/chunk-codec';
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

test('a fact as stored is what decoding gives, whatever a log put in its fields', () => {
  const odd = fc.constantFrom(undefined, null, NaN, -0, -1, 1.5, 2 ** 40, 1e16, true, '', '7', 'x'.repeat(2000));
  const spoiled = fc
    .tuple(fact, fc.array(fc.tuple(fc.nat(), odd)), fc.constantFrom(NaN, -1, 1.5, 1e13))
    .map(([sound, changes, time]) => {
      const fields = Object.entries(FACT_ENCODINGS[sound.type]);
      const changed = changes.map(([pick, value]) => {
        const [name, encoding] = fields[pick % fields.length];
        return [name, ['texts', 'hashes'].includes(encoding) ? [value] : value];
      });
      return { ...sound, time, ...Object.fromEntries(changed) };
    });
  fc.assert(
    fc.property(fc.array(fc.oneof(fact, spoiled), { maxLength: 40, size: 'max' }), (facts) => {
      const decoded = decodeChunk(encodeChunk(facts), 'log');
      expect(facts.map((one) => asStored(one.type, one, one, 'log'))).toStrictEqual(decoded);
    }),
  );
});
