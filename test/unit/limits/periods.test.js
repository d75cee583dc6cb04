import { describe, expect, test } from 'vitest';
import { readSettings } from '../../../src/settings';
import { scratchHome } from '../../support/home.js';
import { at, callsAt, share } from './support.js';

describe("a monthly budget's period", () => {
  const PLANS = [
    { agents: ['claude-code'], usd: 200, renewalDay: 15 },
    { agents: ['codex'], usd: 20, renewalDay: 2 },
  ];
  const since = async (home) => (await home.ask('limits', {}, { now: at('10:00') })).budgets[0].days.since;

  test.each([
    ["the first plan's price", { agents: ['claude-code'], usd: 100 }],
    ["the first plan's day", { agents: ['claude-code'], usd: 200, renewalDay: 20 }],
    ['the removal of the first plan', { agents: ['claude-code'], usd: null }],
    ['one plan for both', { agents: ['codex', 'claude-code'], usd: 220, renewalDay: 2 }],
  ])('stays after %s', async (_, change) => {
    const home = scratchHome();
    share(home, { budgets: { month: 100 }, plans: PLANS });
    expect(await since(home)).toBe('2026-10-15');
    await home.ask('setPlan', change);
    expect(await since(home)).toBe('2026-10-15');
  });

  test('stays when a first plan or another amount is set, and moves when it is told to', async () => {
    const home = scratchHome();
    share(home, { budgets: { month: 100 } });
    await home.ask('setPlan', PLANS[0]);
    await home.ask('setBudget', { period: 'month', usd: 150 });
    expect(await since(home)).toBe('2026-11-01');
    expect((await home.cli('limits', 'budget', 'month', '150', '--renews', '20')).status).toBe(0);
    expect(await since(home)).toBe('2026-10-20');
    expect((await home.cli('limits', 'budget', 'week', '50', '--renews', '20')).status).toBe(2);
  });

  test("begins as the first plan's, and a plan keeps its place and day when its price changes", async () => {
    const home = scratchHome();
    share(home, { plans: PLANS });
    await home.ask('setPlan', { agents: ['claude-code'], usd: 100 });
    await home.ask('setBudget', { period: 'month', usd: 100 });
    expect(readSettings(home.store)).toMatchObject({
      budgets: { month: 100, renewalDay: 15 },
      plans: [{ ...PLANS[0], usd: 100 }, PLANS[1]],
    });
  });
});

describe('the shared time zone', () => {
  function homeWithCalls() {
    const home = scratchHome();
    callsAt('a', [
      ['2026-11-02T20:00', 30],
      ['2026-11-03T09:00', 15],
    ]).saveIn(home);
    return home;
  }

  test('cuts the days of a running engine, from when it is set until it is removed', async () => {
    const engine = await homeWithCalls().engine({ timeZone: undefined, now: at('10:00') });
    async function todayIn(timeZone) {
      await engine.ask('setTimeZone', { timeZone });
      await engine.refresh();
      return Math.round((await engine.ask('status', { folders: [] })).today.costUsd);
    }
    expect([await todayIn(null), await todayIn('Asia/Tokyo'), await todayIn(null)]).toEqual([15, 45, 15]);
  });

  test("cuts the command line's days, unless --timezone names another", async () => {
    const home = homeWithCalls();
    share(home, { timeZone: 'Asia/Tokyo' });
    const costOf = async (...args) =>
      JSON.parse((await home.cli('summary', '--since', '2026-11-03', '--json', ...args)).stdout).totals.costUsd;
    expect([await costOf(), await costOf('--timezone', 'UTC')].map(Math.round)).toEqual([45, 15]);
  });
});
