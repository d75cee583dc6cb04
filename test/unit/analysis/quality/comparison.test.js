import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wilsonInterval } from '../../../../src/analysis/quality/comparison';
import { formatRepricing, MODEL_FIGURES } from '../../../../src/reports/comparison';
import { formatContest } from '../../../../src/reports/quality';
import { scratchHome } from '../../../support/home.js';
import { Story } from './support.js';

const [SONNET, HAIKU] = ['claude-sonnet-4-6', 'claude-haiku-4-5'];

/** Edit turns of 40,000 output tokens each: $0.60 on Sonnet, and $0.20 on Haiku. */
function editTurns(model, turns, oneShot) {
  const log = new Story(model, { model });
  for (let turn = 0; turn < turns; turn++) {
    log
      .prompt('add a feature')
      .change('a.ts', { input: 0, output: 1000, error: turn < oneShot ? undefined : 'No match.' });
    log.reply('Done.', { input: 0, output: 39_000 });
  }
  return log;
}

function compare(logs, request) {
  const home = scratchHome();
  for (const log of logs) log.saveIn(home);
  return home.ask('compare', request);
}

test('$12 for 15 one-shot turns is $0.80 each', async () => {
  const [row] = (await compare([editTurns(SONNET, 20, 15)])).models;
  expect(row).toMatchObject({ model: SONNET, turns: 20, oneShotRate: 0.75, callsPerTurn: 2, failureShare: 0.25 });
  expect([row.costUsd, row.medianCostUsd, row.costPerOneShotUsd]).toEqual(
    [12, 0.6, 0.8].map((usd) => expect.closeTo(usd, 9)),
  );
});

test('18 of 20 against 14 of 20 is no clear difference', async () => {
  const { contests } = await compare([editTurns(SONNET, 20, 18), editTurns(HAIKU, 20, 14)]);
  expect(contests.map(formatContest)).toEqual([
    `Feature: no clear difference. One-shot turns: ${SONNET} 18 of 20 (70–97%), ${HAIKU} 14 of 20 (48–85%).`,
  ]);
});

test('a model is called better only with 20 edit turns each, and intervals apart', async () => {
  const { contests } = await compare([editTurns(SONNET, 20, 8), editTurns(HAIKU, 20, 19)]);
  expect(contests.map(({ first, isClear }) => [first.model, isClear])).toEqual([[HAIKU, true]]);
  expect((await compare([editTurns(SONNET, 19, 0), editTurns(HAIKU, 20, 20)])).contests).toEqual([]);
});

test('a turn belongs to the model with 80% of its output, else to no one', async () => {
  const turn = (log, output) => log.prompt().bash('ls', { model: HAIKU, output }).reply('Done.', { output: 800 });
  const { models } = await compare([turn(turn(new Story(), 200), 201)]);
  expect(models.map(({ model, turns }) => [model, turns])).toEqual([
    [SONNET, 1],
    [HAIKU, 0],
    [null, 1],
  ]);
});

test("a model's cost is the same in its row, in a summary, under its filter and in its sessions", async () => {
  const home = scratchHome();
  const turn = (log, output) => log.prompt().bash('ls', { model: HAIKU, output }).reply('Done.', { output: 800 });
  turn(turn(new Story(), 100), 900).saveIn(home);
  const { rows } = await home.ask('summary', { by: 'model' });
  expect(rows).toHaveLength(2);
  for (const { key: model, costUsd } of rows) {
    const shownUnder = async (filter) =>
      MODEL_FIGURES.costUsd.value((await home.ask('compare', { filter })).models.find((row) => row.model === model));
    const { totals } = await home.ask('sessionPage', { filter: { model } });
    for (const usd of [await shownUnder({}), await shownUnder({ model }), totals.costUsd])
      expect(usd).toBeCloseTo(costUsd, 9);
  }
});

test("repricing puts the same tokens at another model's prices", async () => {
  const opus = 'claude-opus-4-6';
  const log = new Story('s', { model: opus });
  for (let turn = 0; turn < 10; turn++) log.prompt().reply('Done.', { input: 100_000, output: 100_000 });
  const [row] = (await compare([log], { repriceAs: SONNET, acrossAgents: true })).models;
  expect(formatRepricing(row, SONNET)).toBe(
    `$30.00 on ${opus} would be $18.00 on ${SONNET}, if it needed the same tokens.`,
  );
  await expect(compare([log], { repriceAs: 'no-such-model' })).rejects.toThrow('no known price');
});

test('a model with no price has no cost per turn', async () => {
  const [row] = (await compare([editTurns('no-such-model', 2, 2)], { repriceAs: HAIKU })).models;
  expect(row).toMatchObject({ costUsd: null, medianCostUsd: null, meanCostUsd: null, costPerOneShotUsd: null });
  expect(row.repriced).toEqual({ hereUsd: null, unpricedCalls: 4, thereUsd: expect.closeTo(0.4, 9) });
});

test('an interval holds its rate, and lies between 0 and 1', () => {
  fc.assert(
    fc.property(fc.nat(500), fc.nat(500), (successes, failures) => {
      fc.pre(successes + failures > 0);
      const rate = successes / (successes + failures);
      const [low, high] = wilsonInterval(successes, successes + failures);
      expect([low >= 0, low <= rate + 1e-12, rate <= high + 1e-12, high <= 1]).not.toContain(false);
    }),
  );
});
