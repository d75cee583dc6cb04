import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recordedThread } from '../../../src/analysis/savings/calls';
import { leverNamed } from '../../../src/analysis/savings/levers';
import { optionsOf, planFor, weighed } from '../../../src/analysis/savings/plan';
import { costOf, ordered, Replay, sumOfRanges } from '../../../src/analysis/savings/replay';
import { traceOf } from '../../../src/analysis/savings/trace';
import { spendOf } from '../../../src/model/session';
import { contextTokens } from '../../../src/model/tokens';
import { priceSession } from '../../../src/pricing';
import { PriceCatalog } from '../../../src/pricing/catalog';
import { settings as claudeCode } from '../../../src/readers/claude-code/settings';
import { settings as codex } from '../../../src/readers/codex/settings';
import { MINUTE, talk } from '../../support/conversation';

const RUNS = { numRuns: 150, seed: 17 };
const catalog = new PriceCatalog();
const prices = {
  tariffOf: (setup, time = Date.parse('2026-12-01')) => catalog.tariffFor({ ...setup, time }),
  models: ['claude-opus-5-5', 'claude-haiku-4-5'],
};

const size = fc.oneof(fc.nat(5000), fc.nat(90_000));
const step = (name, ...args) => fc.tuple(fc.constant(name), ...args);
const oddities = fc.record(
  {
    model: fc.constantFrom('claude-sonnet-4-5', 'house-model'),
    purpose: fc.constantFrom('compaction', 'side', 'sum'),
    partial: fc.boolean(),
    loggedUsd: fc.constantFrom(0.5, 3),
    tier: fc.constant('fast'),
    cacheRead: size,
    cacheWrite1h: size,
    input: size,
  },
  { requiredKeys: [] },
);
const usage = fc
  .tuple(fc.oneof({ weight: 5, arbitrary: fc.constant({}) }, oddities), fc.nat(3000))
  .map(([odd, output]) => ({ model: 'claude-opus-5', provider: null, region: null, output, ...odd }));
const steps = fc.oneof(
  { weight: 8, arbitrary: step('shell', fc.constant('ls'), size, fc.record({ usage })) },
  step('call', usage),
  step('prompt', size),
  step('wait', fc.constantFrom(10 * MINUTE, 120 * MINUTE)),
  step('compact'),
);

const histories = fc
  .tuple(fc.array(steps, { maxLength: 60, size: 'max' }), fc.constantFrom(claudeCode, codex))
  .map(([script, settings]) => {
    const conversation = talk(20_000).mark('tool-offered', { label: 'Workflow', amount: 8000 });
    for (const [name, ...args] of script) conversation[name](...args);
    const session = conversation.session({ branch: null });
    priceSession(session, { catalog });
    const threads = traceOf(session).threads.map((trace) => recordedThread(session.key, trace, prices));
    const use = {
      id: 'agent',
      settings,
      threads,
      latest: threads,
      files: [],
      variables: {},
      projectChanges: () => [],
      prices,
      unused: [],
    };
    return { session, use: { ...use, figures: settings.compaction.figures, bytesPerToken: () => null } };
  });

const picks = fc.shuffledSubarray([
  ['compact-at', 120_000],
  ['newer-model', 'claude-opus-5-5'],
  ['model', 'claude-haiku-4-5'],
  ['standard-tier', null],
  ['cache-life', '1h'],
  ['starting-context', ['tool:Workflow']],
  ['output-cap', 2000],
  ['compact-before-breaks', null],
]);

const optionsIn = (use, picked) => picked.flatMap(([name, value]) => optionsOf(leverNamed(name), [value], use));
const isOrdered = ({ low, usual, high }) => low <= usual && usual <= high;
const near = ({ low, usual, high }) => ({
  low: expect.closeTo(low, 8),
  usual: expect.closeTo(usual, 8),
  high: expect.closeTo(high, 8),
});

test('with no lever, a replay gives the recorded cost', () =>
  fc.assert(
    fc.property(histories, ({ session, use }) => {
      const recordedUsd = spendOf(session).reduce((sum, { costUsd }) => sum + (costUsd ?? 0), 0);
      expect(costOf(new Replay(use.threads).effectOf([], 'low').after)).toBeCloseTo(recordedUsd, 9);
    }),
    RUNS,
  ));

test('a cap that is never reached saves nothing', () =>
  fc.assert(
    fc.property(histories, fc.nat(1000), ({ use }, above) => {
      const options = optionsIn(use, [['compact-at', use.threads[0].peak + above]]);
      expect(new Replay(use.threads).savingOf(options)).toEqual({ low: 0, usual: 0, high: 0 });
    }),
    RUNS,
  ));

test('ranges are in order, and changes add up to the saving of all at once', () =>
  fc.assert(
    fc.property(histories, picks, ({ use }, picked) => {
      const options = optionsIn(use, picked);
      const savings = weighed(options, new Replay(use.threads), use).map(({ saving }) => saving);
      expect(savings.every(isOrdered)).toBe(true);
      expect(sumOfRanges(savings)).toEqual(near(ordered(new Replay(use.threads).savingOf(options.toReversed()))));
      expect(sumOfRanges(savings).high).toBeLessThanOrEqual(costOf(use.threads) + 1e-9);
    }),
    RUNS,
  ));

test('no lever makes a count negative, or loses a step', () => {
  let steps = 0;
  fc.assert(
    fc.property(histories, picks, fc.boolean(), ({ use }, picked, isOff) => {
      const levers = picked.map(([name, value]) => [name, isOff && name === 'compact-at' ? 'off' : value]);
      const { before, after } = new Replay(use.threads).effectOf(optionsIn(use, levers), 'low');
      const recordedSteps = ([{ calls }]) =>
        calls.filter(({ kind }) => kind === 'step').map(({ recorded }) => recorded);
      steps += recordedSteps(before).length;
      expect(recordedSteps(after)).toEqual(recordedSteps(before));
      for (const call of after[0].calls)
        expect(
          Math.min(call.input, call.cacheRead, call.cacheWrite, call.usd, contextTokens(call)),
        ).toBeGreaterThanOrEqual(0);
    }),
    RUNS,
  );
  expect(steps).toBeGreaterThan(0);
});

test('the plan proposes only what saves in every scenario, and usually 2% or more', () => {
  let proposed = 0;
  fc.assert(
    fc.property(histories, ({ use }) => {
      const costUsd = costOf(use.threads);
      for (const { saving, lever, value } of planFor(use, costUsd).changes) {
        proposed++;
        expect(isOrdered(saving) && saving.low > 0 && saving.usual >= 0.02 * costUsd - 1e-9).toBe(true);
        if (lever === 'compact-at') expect(value).toBeGreaterThanOrEqual(150_000);
      }
    }),
    RUNS,
  );
  expect(proposed).toBeGreaterThan(RUNS.numRuns / 2);
});
