import { describe, expect, test } from 'vitest';
import { billingMonthAround } from '../../../src/analysis/limits/budgets';
import { budgetMessage } from '../../../src/reports/brief-limits';
import { gaugesOf } from '../../../src/reports/limits';
import { noUsage } from '../../../src/model/totals';
import { scratchHome } from '../../support/home.js';
import { Events } from '../readers/copilot-cli/logs.js';
import { at, callsAt, share, withLimits } from './support.js';

const line = ({ label, figure, details }) => [label, figure, ...details].join(' | ');

async function shown(home, now, options) {
  const gauges = gaugesOf(await home.ask('limits', {}, { now: at(now), ...options }));
  return gauges.filter(({ kind }) => kind !== 'block').map(line);
}

test.each([
  ['2026-11-14', 15, '2026-10-15', '2026-11-14'],
  ['2026-11-15', 15, '2026-11-15', '2026-12-14'],
  ['2027-01-02', 15, '2026-12-15', '2027-01-14'],
  ['2027-02-27', 31, '2027-01-31', '2027-02-27'],
  ['2027-02-28', 31, '2027-02-28', '2027-03-30'],
  ['2028-02-29', 30, '2028-02-29', '2028-03-29'],
])('on %s, a month that renews on day %d runs from %s to %s', (day, renewalDay, since, until) => {
  expect(billingMonthAround(day, renewalDay)).toEqual({ since, until });
});

describe('budgets', () => {
  test('$90 after 9 of 30 days is $300, and nothing is projected before day 3', async () => {
    const home = scratchHome();
    callsAt('a', [
      ['2026-10-31T23:59', 30],
      ['2026-11-01T10:00', 90],
    ]).saveIn(home);
    share(home, { budgets: { month: 200 } });
    expect(await shown(home, '2026-11-10T00:00')).toEqual([
      'Monthly budget | 45% | $90.00 of $200 | heading for $300.00',
    ]);
    expect(await shown(home, '2026-11-02T23:59')).toEqual(['Monthly budget | 45% | $90.00 of $200']);
  });

  test("days and weeks are the user's", async () => {
    const home = scratchHome();
    callsAt('a', [
      ['2026-11-01T18:29', 9],
      ['2026-11-02T18:29', 3],
      ['2026-11-02T18:30', 6],
    ]).saveIn(home);
    share(home, { budgets: { day: 10, week: 10 } });
    expect(await shown(home, '10:00', { timeZone: 'Asia/Kolkata' })).toEqual([
      'Daily budget | 60% | $6.00 of $10',
      'Weekly budget | 90% | $9.00 of $10',
    ]);
  });

  test('unpriced calls make the use a lower bound, or unknown', async () => {
    const home = scratchHome();
    share(home, { budgets: { day: 10 } });
    callsAt('a', [['09:00', 3]], { model: 'mystery' }).saveIn(home);
    expect(await shown(home, '10:00')).toEqual(['Daily budget | — | — of $10']);
    callsAt('b', [['09:00', 3]]).saveIn(home);
    expect(await shown(home, '10:00')).toEqual(['Daily budget | ≥ 30% | ≥ $3.00 of $10']);
  });

  /** What two windows tell the user between them. */
  async function notices(home, now) {
    const windows = [await home.engine({ now: at(now) }), await home.engine({ now: at(now) })];
    const told = windows.map(async ({ ask }) => {
      const alerts = await ask('budgetAlerts', {});
      const claimed = await Promise.all(alerts.map(({ key }) => ask('claimNotice', { key })));
      return alerts.filter((_, i) => claimed[i]).map(({ budget }) => budgetMessage(budget));
    });
    return (await Promise.all(told)).flat();
  }

  test('notify once at 80% and once at 100% in each period, in one window', async () => {
    const home = scratchHome();
    share(home, { budgets: { day: 3 } });
    const after = (time, usd) => (callsAt(`at-${at(time)}`, [[time, usd]]).saveIn(home), notices(home, time));
    expect(await after('09:00', 2.1)).toEqual([]);
    expect(await after('09:10', 0.3)).toEqual(['Today has cost $2.40 at API prices, 80% of your daily budget of $3.']);
    expect(await after('09:20', 0.3)).toEqual([]);
    expect(await after('09:30', 0.3)).toEqual([
      'Today has cost $3.00 at API prices, which uses up your daily budget of $3.',
    ]);
    expect(await after('09:40', 9)).toEqual([]);
    expect(await after('2026-11-04T09:00', 9)).toEqual([expect.stringContaining('$9.00')]);
  });

  test("a session's budget never speaks of old history", async () => {
    const home = scratchHome();
    share(home, { budgets: { session: 1 } });
    callsAt('old', [['08:00', 9]]).saveIn(home);
    callsAt('live', [['09:59', 0.9]]).saveIn(home);
    expect(await notices(home, '10:00')).toEqual([
      '"Fix the checkout" has cost $0.90 at API prices, 90% of your session budget of $1.',
    ]);
  });
});

describe('plans', () => {
  test("a plan's price stands beside its own agents' cost since it renewed", async () => {
    const home = scratchHome();
    callsAt('a', [
      ['2026-11-01T10:00', 30],
      ['2026-11-02T10:00', 640],
    ]).saveIn(home);
    withLimits(home, [['09:00', null]]);
    expect((await home.cli('limits', 'plan', 'claude-code', '200', '--renews', '2')).status).toBe(0);
    expect(await shown(home, '10:00')).toEqual(['Claude Code this month | $640.00 | at API prices on a $200 plan']);
    await home.cli('limits', 'plan', 'claude-code', 'none');
    expect(await shown(home, '10:00')).toEqual([]);
  });

  test("this month's credits show with no plan set, and beside a plan's price", async () => {
    const home = scratchHome();
    new Events().prompt().call('a', [1000, 0, 100], { credits: 250 }).writeTo(home);
    expect(await shown(home, '2026-06-02T10:00')).toEqual([
      expect.stringMatching(/ this month \| 250 credits \| \$2\.50$/),
    ]);
    expect(await shown(home, '2026-07-01T10:00')).toEqual([]);
    share(home, { plans: [{ agents: ['copilot-cli', 'copilot-chat'], usd: 39 }] });
    expect(await shown(home, '2026-06-02T10:00')).toEqual([
      expect.stringMatching(/Chat this month \| 250 credits \| \$2\.50 on a \$39 plan$/),
    ]);
  });

  test('billed credits come first, and apart from estimates', () => {
    const totals = { ...noUsage(), calls: 9, costUsd: 13.34, creditsUsd: 12.34 };
    const plan = { agents: ['copilot-cli'], label: 'Copilot CLI', usd: 39, totals, projectedUsd: null };
    expect(gaugesOf({ limits: [], blocks: [], budgets: [], plans: [plan] }).map(line)).toEqual([
      'Copilot CLI this month | 1,234 credits | $12.34 on a $39 plan | $1.00 more at API prices',
    ]);
  });
});

describe('what is left', () => {
  const leftIn = async (home, now) =>
    gaugesOf(await home.ask('limits', {}, { now: at(now) })).flatMap(({ left }) => left ?? []);

  test.each([
    ['1,000', '$994.00 left'],
    ['$1,000.50', '$994.50 left'],
    ['4.5', '$1.50 over'],
  ])('a budget of %s has %s', async (usd, left) => {
    const home = scratchHome();
    callsAt('a', [['09:00', 6]]).saveIn(home);
    await home.cli('limits', 'budget', 'day', usd);
    expect(await leftIn(home, '10:00')).toEqual([left]);
  });

  test.each(['1,5', '0,250', '1,00'])('"%s" may have a decimal comma, and is refused', async (usd) => {
    expect((await scratchHome().cli('limits', 'budget', 'day', usd)).stderr).toContain('is not a number');
  });

  test("Copilot's allowance counts its billing month, and says when calls log no credits", async () => {
    const home = scratchHome();
    new Events().prompt().call('a', [1000, 0, 100], { credits: 250 }).writeTo(home);
    await home.cli('limits', 'credits', '1,500');
    expect(await leftIn(home, '2026-06-02T10:00')).toEqual(['1,250 credits left']);
    expect(await leftIn(home, '2026-07-01T10:00')).toEqual(['1,500 credits left']);

    share(home, { monthlyCredits: 1500, plans: [{ agents: ['copilot-chat'], usd: 39, renewalDay: 2 }] });
    expect(await leftIn(home, '2026-06-02T10:00')).toEqual(['1,500 credits left']);
    new Events('s2').prompt().reply(100).writeTo(home);
    expect(await leftIn(home, '2026-06-01T10:00')).toEqual(['≤ 1,250 credits left']);
  });

  test("summary ends with the allowance, unless it is of another agent's", async () => {
    const home = scratchHome();
    callsAt('a', [['09:00', 6]]).saveIn(home);
    share(home, { monthlyCredits: 300 });
    expect((await home.cli('summary')).stdout).toContain(': 0 credits used, 300 left.');
    expect(JSON.parse((await home.cli('summary', '--json')).stdout).allowance).toMatchObject({ used: 0, left: 300 });
    expect((await home.cli('summary', '--agent', 'claude-code')).stdout).not.toContain('credits');
  });
});
