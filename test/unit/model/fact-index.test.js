import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FactIndex } from '../../../src/model/fact-index';

const id = fc.oneof(
  fc.integer({ min: -3, max: 20 }),
  fc.maxSafeNat(),
  fc.nat(40).map((high) => high * 2 ** 32),
  fc.double({ noNaN: true }),
);
const fact = fc.record({ type: fc.constantFrom('call', 'toolCall', 'toolResult'), id });

test('it finds the last fact of a type and id, however many were expected', () => {
  fc.assert(
    fc.property(
      fc.array(fact, { size: 'large', maxLength: 200 }),
      fc.array(fact),
      fc.nat(50),
      (facts, others, expected) => {
        const index = new FactIndex(expected);
        for (const added of facts) index.add(added);
        expect(index.facts).toEqual(facts);
        for (const { type, id } of [...facts, ...others]) {
          const last = facts.findLastIndex((added) => added.type === type && added.id === id);
          expect(index.indexOf(type, id) ?? -1).toBe(last);
          expect(index.get({ type, id })).toBe(facts[last]);
        }
      },
    ),
  );
});
