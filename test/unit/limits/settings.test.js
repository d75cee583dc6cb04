import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { scratchHome } from '../../support/home.js';
import { share } from './support.js';

test('a running engine reports a change of settings, once', async () => {
  const home = scratchHome();
  const engine = await home.engine();
  const onChange = vi.fn();
  await home.cli('limits', 'budget', 'day', '20');
  await engine.refresh({ onChange });
  await engine.refresh({ onChange });
  expect(onChange).toHaveBeenCalledOnce();
});

test('changes made at once all last, beside what this version does not know', async () => {
  const home = scratchHome();
  const file = share(home, { later: { x: 1 } });
  const budgets = { session: 1, day: 2, week: 3, month: 4 };
  await Promise.all(Object.entries(budgets).map(([period, usd]) => home.ask('setBudget', { period, usd })));
  expect(JSON.parse(fs.readFileSync(file, 'utf8'))).toEqual({
    later: { x: 1 },
    budgets: { ...budgets, renewalDay: 1 },
  });
  if (process.platform !== 'win32') expect(fs.statSync(file).mode & 0o777).toBe(0o600);
});

test.each([
  [{ budgets: { day: '10', week: 50 } }, 'budgets.day takes dollars above zero, not "10"'],
  [{ budgets: { daily: 10, week: 50 } }, 'budgets.daily is not a setting. Did you mean "day"?'],
  [{ budgets: { week: 50 }, homes: ['logs', 7] }, 'homes[0] takes an absolute path, not "logs"'],
  [{ budgets: { week: 50 }, plans: [{ agents: ['claud'], usd: 20 }] }, 'plans[0].agents[0] takes one of claude-code, '],
  [
    { budgets: { week: 50 }, prices: [{ model: 'm', input: 1, output: 1, cache_read: 1 }] },
    'prices[0].cache_read is not a setting. Did you mean "cacheRead"?',
  ],
  [{ budgets: { week: 50 }, prices: null }, 'prices takes a list, not null'],
])('%j gives one warning, and the rest applies', async (settings, message) => {
  const home = scratchHome();
  share(home, settings);
  const { status, stdout, stderr } = await home.cli('limits', '--json');
  expect([status, stderr.trim().split('\n')]).toEqual([0, [expect.stringContaining(message)]]);
  expect(JSON.parse(stdout).budgets.map(({ usd }) => usd)).toEqual([50]);
});

test.each([
  '{ "budgets": { "day": 10 }',
  '{ "budgets": {}, "budgets": {} }',
  '[]',
  '{ "budgets": { "week": "fifty" } }',
])('%s is never written over', async (text) => {
  const home = scratchHome();
  const file = share(home, text);
  const { status, stderr } = await home.cli('limits', 'budget', 'day', '20');
  expect([status, stderr]).toEqual([2, expect.stringContaining('Nothing was changed')]);
  expect(fs.readFileSync(file, 'utf8')).toBe(text);
});

test.each([
  ['budget', 'day', '0'],
  ['budget', 'year', '5'],
  ['plan', 'nobody', '5'],
  ['plan', 'codex', '5', '--renews', '32'],
])('limits %s %s %s is refused', async (...args) => {
  const home = scratchHome();
  expect((await home.cli('limits', ...args)).status).toBe(2);
  expect(fs.existsSync(path.join(home.store, 'turnmeter.json'))).toBe(false);
});

test('where the store cannot be written, a notice still comes once for each engine', async () => {
  const home = scratchHome();
  const { ask } = await home.engine();
  fs.mkdirSync(home.store, { recursive: true });
  fs.symlinkSync(path.join(home.path, 'no/such/folder'), path.join(home.store, 'notices'));
  expect([await ask('claimNotice', { key: 'k' }), await ask('claimNotice', { key: 'k' })]).toEqual([true, false]);
});
