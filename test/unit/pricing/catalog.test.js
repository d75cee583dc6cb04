import { calcPrice, waitForUpdate } from '@pydantic/genai-prices';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { PriceCatalog } from '../../../src/pricing/catalog';
import { parseCatalog } from '../../../src/pricing/download-shape';
import { BUNDLED, priceListOf, SUPPLEMENT } from '../../../src/pricing/price-lists';
import supplement from '../../../src/pricing/supplement.json';
import { priced, spend } from './support.js';

// Uncached input, written for five minutes, written for an hour, read, output.
const tokens = ([input, short, cacheWrite1h, cacheRead, output]) => ({
  input,
  cacheWrite: short + cacheWrite1h,
  cacheWrite1h,
  cacheRead,
  output,
});

describe("a call costs its tokens times the vendor's rates", () => {
  test.each([
    ['claude-opus-4-6', 'anthropic', '2026-02-07', [10, 12_954, 0, 8096, 733], {}, 0.1033855],
    ['claude-opus-4-8[1m]', 'anthropic', '2026-07-01', [1000, 2000, 10_000, 300_000, 1500], { webSearches: 2 }, 0.325],
    [
      'claude-opus-5-5',
      'anthropic',
      '2026-11-02',
      [500, 0, 4000, 100_000, 2000],
      { tier: 'fast', region: 'us' },
      0.2068,
    ],
    ['claude-opus-5-5', 'anthropic', '2026-11-02', [500, 0, 4000, 100_000, 2000], {}, 0.094],
    ['claude-opus-5.5-fast', null, '2026-11-02', [500, 0, 4000, 100_000, 2000], {}, 0.188],
    ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 'aws', '2026-01-15', [5000, 10_000, 0, 90_000, 1000], {}, 0.10395],
    ['gpt-5.5', 'openai', '2026-07-01', [20_000, 0, 0, 280_000, 3000], {}, 0.615],
    ['gpt-5.6-sol', 'openai', '2026-07-23', [10_000, 0, 0, 90_000, 2000], {}, 0.155],
    ['gpt-5.6-sol', 'openai', '2026-10-20', [10_000, 0, 0, 90_000, 2000], { tier: 'priority' }, 0.232],
    ['gemini-2.5-pro', 'google', '2025-10-21', [30_000, 0, 0, 120_000, 2000], {}, 0.0725],
  ])('%s by %s on %s: %j %j', (model, provider, day, counts, rest, usd) => {
    const call = priced({ model, provider, day, ...tokens(counts), ...rest });
    expect(call.costUsd).toBeCloseTo(usd, 9);
    expect(call.costSource).toBe('catalog');
  });
});

test.each([
  'claude-opus-4-10',
  'claude-opus-4-50',
  'gemini-3.8-flash-lite',
  'gemini-2.5-pro-x',
  'gpt-5.7',
  '<synthetic>',
  'auto',
  'opus',
  null,
])("%s takes no similar name's price", (model) => {
  for (const provider of [null, 'anthropic', 'openai', 'google', 'github-copilot'])
    expect(priced({ model, provider, input: 1000 })).toMatchObject({ costUsd: null, costSource: null, rates: null });
});

test.each([
  ['claude-opus-5[1m]', 'claude-opus-5'],
  ['claude-fable-5.1', 'claude-fable-5-1'],
  ['openai/gpt-5.5', 'gpt-5.5'],
  ['copilot/claude-sonnet-4.5', 'claude-sonnet-4-5-20250929'],
  ['gemini-3.1-pro', 'gemini-3.1-pro-preview'],
  ['codex-mini-latest', 'codex-mini', 'openai'],
])('%s is priced as %s', (model, listed, providerId) => {
  const { total_price: usd } = calcPrice({ input_tokens: 1000 }, listed, {
    providerId,
    timestamp: new Date('2026-11-03'),
  });
  expect(priced({ model, provider: providerId ?? null, input: 1000 }).costUsd).toBeCloseTo(usd, 12);
});

test.each([
  ['gpt-5.6-sol', 'priority', 2],
  ['gpt-5.5', 'priority', 2.5],
  ['gpt-5.6-sol', 'flex', 0.5],
])("before its listed date, %s in the %s tier is estimated at %d times that day's rate", (model, tier, ratio) => {
  const call = { model, provider: 'openai', day: '2026-07-23', ...tokens([10_000, 0, 0, 90_000, 2000]) };
  expect(priced({ ...call, tier }).costUsd).toBeCloseTo(0.155 * ratio, 9);
  expect(priced({ ...call, tier }).costSource).toBe('estimate');
});

test('only a prompt above the threshold is long, and a sum of prompts never is', () => {
  const call = { model: 'gpt-5.5', day: '2026-07-01' };
  expect(priced({ ...call, input: 271_000 })).toMatchObject({ longContext: false, costUsd: expect.closeTo(1.355, 9) });
  expect(priced({ ...call, input: 273_000 })).toMatchObject({ longContext: true, costUsd: expect.closeTo(2.73, 9) });
  expect(priced({ ...call, input: 273_000, purpose: 'sum' }).costUsd).toBeCloseTo(1.365, 9);
});

test.each(['ollama', 'lmstudio', 'llama.cpp', 'vllm'])(
  "a model run by %s doesn't get a hosted copy's price",
  (provider) => {
    expect(priced({ model: 'gpt-5.4', provider: 'my-proxy', input: 100_000 }).costUsd).toBeCloseTo(0.25, 9);
    expect(priced({ model: 'gpt-5.4', provider, input: 100_000 }).costUsd).toBeNull();
  },
);

test("a subscription's zero is no price, and fast mode at an unknown rate has none", () => {
  expect(priced({ model: 'gpt-4.1', provider: 'github-copilot', input: 1e6 }).costUsd).toBeCloseTo(2, 9);
  expect(priced({ model: 'claude-sonnet-4-6', tier: 'fast', input: 1000 }).costUsd).toBeNull();
});

const MODELS = [
  ...['claude-opus-4-6', 'claude-sonnet-4-5', 'claude-haiku-4-5', 'claude-opus-5-5'].map((model) => [
    model,
    'anthropic',
  ]),
  ...['gpt-5.4', 'gpt-5.5', 'gpt-5.6-sol', 'gpt-5-codex', 'o3'].map((model) => [model, 'openai']),
  ...['gemini-2.5-pro', 'gemini-2.5-flash', 'claude-sonnet-4-5'].map((model) => [model, 'google']),
  ['us.anthropic.claude-sonnet-4-5-20250929-v1:0', 'aws'],
  ['deepseek-chat', 'deepseek'],
];
const count = fc.oneof(
  fc.constantFrom(0, 200_000, 200_001, 271_999, 272_000, 272_001),
  fc.constant(0),
  fc.nat(150_000),
);
const anyCall = fc
  .tuple(
    fc.constantFrom(...MODELS),
    fc.tuple(count, count, count, count, count),
    fc.integer({ min: Date.parse('2025-01-01'), max: Date.parse('2027-06-01') }),
    fc.nat(3),
    fc.constantFrom(null, 'priority', 'flex'),
  )
  .map(([[model, provider], counts, time, webSearches, tier]) => ({
    model,
    provider,
    time,
    webSearches,
    tier,
    ...tokens(counts),
  }));

test("rates that are resolved once give what the library's own arithmetic does", () => {
  const property = fc.property(anyCall, (call) => {
    const ours = priced(call);
    fc.pre(ours.costSource !== 'estimate');
    const usage = {
      input_tokens: call.input + call.cacheRead + call.cacheWrite,
      cache_read_tokens: call.cacheRead,
      cache_write_tokens: call.cacheWrite,
      cache_write_1h_tokens: call.cacheWrite1h,
      output_tokens: call.output,
      web_searches: call.webSearches,
    };
    const priceContext = call.tier ? { service_tier: call.tier } : undefined;
    const theirs = calcPrice(usage, call.model, {
      providerId: call.provider,
      timestamp: new Date(call.time),
      priceContext,
    });
    expect(ours.costUsd).toBeCloseTo(theirs.total_price, 9);
  });
  fc.assert(property, { numRuns: 1500 });
});

test("the library's own data passes as a download, and then prices alike", async () => {
  const providers = await waitForUpdate();
  const parsed = parseCatalog(JSON.stringify(providers));
  expect(parsed.flatMap(({ models }) => models)).toHaveLength(providers.flatMap(({ models }) => models).length);
  const [downloaded, bundled] = [new PriceCatalog([priceListOf(parsed)]), new PriceCatalog()];
  const property = fc.property(anyCall, fc.boolean(), (call, isNamed) => {
    const { fact } = spend({ ...call, provider: isNamed ? call.provider : null });
    expect(downloaded.tariffFor(fact)).toEqual(bundled.tariffFor(fact));
  });
  fc.assert(property, { numRuns: 300 });
});

test('a download without service tiers makes no call in a tier cheaper, or more expensive', async () => {
  const providers = await waitForUpdate();
  const openai = providers.find(({ id }) => id === 'openai');
  const models = [...openai.models, ...supplement.models.openai];
  const plain = models.map(({ id, match = { equals: id }, prices }) => ({ id, match, prices }));
  const downloaded = new PriceCatalog([priceListOf([{ ...openai, models: plain }]), BUNDLED, SUPPLEMENT]);
  const bundled = new PriceCatalog();
  const tiered = models.filter(({ id }) => /^(?:gpt|o\d)/.test(id));
  expect(tiered.length).toBeGreaterThan(50);
  for (const { id: model } of tiered) {
    for (const tier of ['priority', 'flex']) {
      const { fact } = spend({ model, provider: 'openai', tier });
      const rates = (catalog) =>
        catalog.tariffFor(fact)?.steps.map(({ rates }) => Object.values(rates).map((rate) => (rate * 1e6).toFixed(6)));
      expect.soft([model, tier, rates(downloaded)]).toEqual([model, tier, rates(bundled)]);
    }
  }
});

test('after a price cut in a download without tiers, a tier keeps its ratio, as an estimate', () => {
  const models = [{ id: 'gpt-5.5', match: { equals: 'gpt-5.5' }, prices: { input_mtok: 4, output_mtok: 20 } }];
  const catalog = new PriceCatalog([priceListOf([{ id: 'openai', models }]), BUNDLED]);
  const { steps, isEstimate } = catalog.tariffFor(
    spend({ model: 'gpt-5.5', provider: 'openai', tier: 'priority' }).fact,
  );
  expect([steps[0].rates.input * 1e6, isEstimate]).toEqual([expect.closeTo(10, 9), true]);
});
