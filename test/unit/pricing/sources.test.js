import { describe, expect, test } from 'vitest';
import { priceAll, priced, spend } from './support.js';

const OWN = { model: 'claude-sonnet-4-6', input: 1, output: 2 };
const costOf = ({ costUsd, costSource }) => [costUsd === null ? null : Number(costUsd.toFixed(9)), costSource];

describe('the order of cost sources', () => {
  test.each([
    ['credits go before all', { loggedUsd: 7, billed: true }, [OWN], [7, 'credits']],
    ["the user's price goes before the agent's estimate", { loggedUsd: 7 }, [OWN], [0.1, 'user']],
    ["the agent's estimate goes before the catalog", { loggedUsd: 7 }, [], [7, 'agent']],
    ['the catalog comes last', {}, [], [0.3, 'catalog']],
    [
      'a price is no use without tokens',
      { input: null, cacheRead: null, cacheWrite: null, output: null, loggedUsd: 7 },
      [OWN],
      [7, 'agent'],
    ],
    [
      'no tokens and no figure is unknown',
      { input: null, cacheRead: null, cacheWrite: null, output: null },
      [],
      [null, null],
    ],
  ])('%s', (_, fields, user, expected) =>
    expect(costOf(priced({ input: 100_000, ...fields }, user))).toEqual(expected),
  );

  function billed(bill, user, model = 'claude-sonnet-4-6') {
    const covers = [spend({ model, input: 50_000 }), spend({ model, output: 30_000 })];
    return priceAll(covers, { user, bills: [{ usd: 8, billed: false, covers, ...bill }] }).map(costOf);
  }

  test('a running total is spread by catalog cost, else by tokens', () => {
    expect(billed({}).flat()).toEqual([2, 'agent', 6, 'agent']);
    expect(billed({}, [], 'mystery').flat()).toEqual([5, 'agent', 3, 'agent']);
  });

  test("the user's price overrides an agent's total, and never billed credits", () => {
    expect(billed({}, [OWN]).flat()).toEqual([0.05, 'user', 0.06, 'user']);
    expect(billed({ billed: true, usd: 11 }, [OWN]).flat()).toEqual([5, 'credits', 6, 'credits']);
  });
});

describe("a user's prices", () => {
  const usd = (fields, user) => costOf(priced({ input: 100_000, ...fields }, user))[0];

  test('hold from their start dates, and earlier calls keep the earlier price', () => {
    const user = [
      { ...OWN, from: '2026-11-01', input: 20 },
      { ...OWN, from: '2026-10-01' },
    ];
    const times = ['2026-09-30T23:59:59Z', '2026-10-01T00:00:00Z', '2026-10-31T23:59:59Z', '2026-11-01T00:00:00Z'];
    expect(times.map((time) => usd({ time: Date.parse(time) }, user))).toEqual([0.3, 0.1, 0.1, 2]);
  });

  test('cover the dated and prefixed ids of a plain name, and no similar name', () => {
    const user = [
      { ...OWN, model: 'Nova-1.5' },
      { ...OWN, model: 'nova-1.5-20260101', input: 5 },
    ];
    const models = ['nova-1.5', 'acme/nova-1-5-20260202', 'nova-1.5-20260101', 'nova-1.5-mini', 'nova-1'];
    expect(models.map((model) => usd({ model }, user))).toEqual([0.1, 0.1, 0.5, null, null]);
  });

  test('can be for one tier', () => {
    const user = [{ ...OWN, tier: 'priority', input: 4 }, OWN];
    expect([null, 'priority', 'flex'].map((tier) => usd({ tier }, user))).toEqual([0.1, 0.4, 0.1]);
  });

  test('price the cache as input, unless they say otherwise', () => {
    const call = { input: 0, cacheRead: 1e6, cacheWrite: 2e6, cacheWrite1h: 1e6 };
    expect(usd(call, [OWN])).toBe(3);
    expect(usd(call, [{ ...OWN, cacheRead: 0.1, cacheWrite: 1.25 }])).toBe(2.6);
    expect(usd(call, [{ ...OWN, cacheRead: 0.1, cacheWrite: 1.25, cacheWrite1h: 2 }])).toBe(3.35);
  });

  test('can be zero, for a local model', () => {
    expect(usd({ model: 'qwen3', provider: 'ollama' }, [{ model: 'qwen3', input: 0, output: 0 }])).toBe(0);
  });

  test("leave the catalog's context window and search fee", () => {
    const { window } = priced({});
    expect(window).toBeGreaterThan(0);
    expect(priced({ webSearches: 2 }, [OWN])).toMatchObject({ window, costUsd: expect.closeTo(0.02, 9) });
  });
});
