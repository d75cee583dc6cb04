import { expect, test } from 'vitest';
import { priceSetMessage } from '../../../src/reports/prices';
import { scratchHome } from '../../support/home.js';

const price = (fields) => ({ model: 'own-1', input: 1, output: 5, ...fields });

async function engineWith(prices) {
  const { ask } = await scratchHome().engine();
  for (const each of prices) await ask('setPrice', price(each));
  return ask;
}

test.each([
  [[], {}, 'to all history.'],
  [[{ model: 'OWN-1' }, { model: 'own-2', from: '2026-11-01' }], {}, 'to all history.'],
  [
    [{ from: '2026-12-01' }, { from: '2026-11-01' }],
    {},
    'from the start to 2026-10-31. Your price from 2026-11-01 applies after that.',
  ],
  [[{ from: '2026-10-01' }], { from: '2026-11-01' }, 'from 2026-11-01 on.'],
  [[{ tier: 'priority' }], {}, 'to all history, except where your priority price does.'],
  [[{ from: '2026-11-01' }], { model: 'acme/own-1' }, 'to all history.'],
])('beside %j, the price %j applies %s', async (others, fields, reach) => {
  const [ask, set] = [await engineWith(others), price(fields)];
  expect(priceSetMessage(set, await ask('setPrice', set), false)).toBe(
    `Your price for ${set.model} now applies ${reach}`,
  );
});

test('billed credits are named as an exception', () => {
  expect(priceSetMessage(price(), { replacedOn: null, exceptTiers: [] }, true)).toMatch(
    /except to calls .* credits\.$/,
  );
});

test("a model's prices are listed with those of its plain name, and removed one at a time", async () => {
  const ask = await engineWith([{ from: '2026-11-01' }, { model: 'acme/own-1' }, { model: 'own-2' }]);
  const listed = await ask('ownPrices', { model: 'acme/own-1' });
  expect(listed).toEqual([price({ model: 'acme/own-1' }), price({ from: '2026-11-01' })]);
  await ask('removePrice', listed[1]);
  expect(await ask('ownPrices', {})).toEqual([price({ model: 'acme/own-1' }), price({ model: 'own-2' })]);
});

test('calls with no model can be given no price', async () => {
  await expect(engineWith([{ model: 'unknown' }])).rejects.toThrow('names no model');
});
