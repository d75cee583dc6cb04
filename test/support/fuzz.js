import fc from 'fast-check';
import { expect } from 'vitest';

const ODD_VALUES = [
  null,
  undefined,
  -1,
  0,
  0.5,
  1e300,
  -1e300,
  '',
  '-5',
  '__proto__',
  'constructor',
  '9999-99-99T00:00:00.000Z',
  true,
  [],
  [null],
  {},
];

/** Which fields get which odd values. */
export const mutations = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(...ODD_VALUES)), {
  minLength: 10,
  maxLength: 60,
});

const fieldsOf = (value) =>
  typeof value === 'object' && value !== null
    ? Object.keys(value).flatMap((key) => [[value, key], ...fieldsOf(value[key])])
    : [];

export function mutated(json, changes) {
  const copy = structuredClone(json);
  const fields = fieldsOf(copy);
  for (const [index, value] of changes) {
    const [holder, key] = fields[index % fields.length];
    holder[key] = structuredClone(value);
  }
  return copy;
}

/** Every query answers, and no figure is negative or not a number. */
export async function expectSaneFigures(home) {
  const engine = await home.engine({ store: null });
  const { sessions } = await engine.ask('sessions', {});
  const answers = [sessions];
  for (const name of ['summary', 'waste', 'context', 'doctor']) answers.push(await engine.ask(name, {}));
  for (const { key } of sessions.slice(0, 3)) answers.push(await engine.ask('diagnose', { session: key }));
  const insane = fieldsOf(answers).filter(
    ([holder, key]) => typeof holder[key] === 'number' && !(holder[key] >= -1e-9 && holder[key] < Infinity),
  );
  expect(insane.map(([holder, key]) => [key, holder[key]])).toEqual([]);
  // JSON turns NaN into null on its way into the store, where only a missing cost would show it.
  expect(
    sessions.filter(
      ({ cost, metrics }) =>
        cost.costUsd === null && cost.unpricedCalls + cost.partialCalls === 0 && metrics.assistantMessages > 0,
    ),
  ).toEqual([]);
}
