import fs from 'node:fs';
import { expect, test } from 'vitest';
import { calendarIn } from '../../../src/model/calendar';
import { ClaudeLog } from '../../support/claude-log';
import { scratchFolder, scratchHome } from '../../support/home';
import { query } from '../../support/portability.js';

function overMidnight() {
  const home = scratchHome();
  const log = new ClaudeLog('s', { time: Date.parse('2026-11-03T18:20:00Z') })
    .prompt('Early')
    .call({ cacheRead: 500 })
    .compact();
  log
    .wait(20 * 60_000)
    .prompt('Late one')
    .call({ model: 'claude-haiku-4-5' })
    .saveIn(home);
  return home;
}

test("a call belongs to its day in the user's zone, half-hour offsets included", async () => {
  const home = overMidnight();
  const days = async (timeZone) =>
    (await home.ask('summary', {}, { timeZone })).rows.map(({ key, calls }) => [key, calls]);
  expect(await days('UTC')).toEqual([['2026-11-03', 2]]);
  expect(await days('Asia/Kolkata')).toEqual([
    ['2026-11-03', 1],
    ['2026-11-04', 1],
  ]);
});

test.each([{ since: '20261104' }, { model: 'claude-haiku-4-5' }])(
  'the filter %j filters calls, findings and context alike',
  async (filter) => {
    const engine = await overMidnight().engine({ timeZone: 'Asia/Kolkata' });
    expect((await engine.ask('waste', {})).findings).toHaveLength(1);
    expect((await engine.ask('summary', { filter })).totals).toMatchObject({ calls: 1, userPrompts: 1 });
    expect((await engine.ask('waste', { filter })).findings).toEqual([]);
    expect((await engine.ask('context', { filter })).rows).toContainEqual({
      kind: 'user',
      source: '',
      count: 1,
      bytes: 8,
    });
  },
);

test('today rolls over with no new log line', async () => {
  const home = overMidnight();
  const callsAt = async (time) => (await home.ask('status', { folders: [] }, { now: Date.parse(time) })).today.calls;
  expect([await callsAt('2026-11-03T23:59:59Z'), await callsAt('2026-11-04T00:00:00Z')]).toEqual([2, 0]);
});

test.each([
  ['America/New_York', '2026-11-01', '2026-11-01T04:00:00.000Z'],
  ['America/New_York', '2026-11-02', '2026-11-02T05:00:00.000Z'],
  ['America/Santiago', '2026-09-06', '2026-09-06T04:00:00.000Z'],
  ['Asia/Kathmandu', '2026-11-03', '2026-11-02T18:15:00.000Z'],
])('in %s, %s starts at %s', (zone, day, start) => {
  const calendar = calendarIn(zone);
  expect(new Date(calendar.startOf(day)).toISOString()).toBe(start);
  expect([calendar.dayOf(Date.parse(start) - 1) < day, calendar.dayOf(Date.parse(start))]).toEqual([true, day]);
});

test('subfolders and worktrees belong to their repository, and to its windows', async () => {
  const home = scratchHome();
  const folder = scratchFolder();
  for (const path of ['shop/.git/worktrees/fix', 'shop/src', 'fix'])
    fs.mkdirSync(`${folder}/${path}`, { recursive: true });
  fs.writeFileSync(`${folder}/fix/.git`, `gitdir: ${folder}/shop/.git/worktrees/fix\n`);
  new ClaudeLog('in-subfolder', { cwd: `${folder}/shop/src` }).prompt().call().saveIn(home);
  new ClaudeLog('in-worktree', { cwd: `${folder}/fix` }).wait(9000).prompt().call().saveIn(home);
  new ClaudeLog('elsewhere').wait(60_000).prompt().call().saveIn(home);
  expect((await home.totals({ project: 'shop' })).sessions).toBe(3);
  expect((await home.totals({ project: `${folder}/shop` })).sessions).toBe(2);
  expect((await home.ask('status', { folders: [`${folder}/fix`] })).current.session.id).toBe('in-worktree');
});

test('a branch that a session left within a turn has its own part of the cost, the waste and the models', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt();
  for (const gitBranch of ['main', 'main', 'main', 'docs']) log.bash('make', { exit: 1, gitBranch });
  log.saveIn(home);
  const { ask } = await home.engine();
  const filter = { branch: 'docs' };
  const oneCall = expect.closeTo(0.0045, 9);
  expect(await ask('wasteReport', { filter })).toMatchObject({ waste: { costUsd: oneCall }, shareOfCost: 1 });
  expect((await ask('compare', { filter })).models).toMatchObject([
    { turns: 0, costUsd: oneCall, medianCostUsd: null },
  ]);
  expect(await ask('overview', { filter, stackBy: 'model' })).toMatchObject({
    sessions: [{ selectedCostUsd: oneCall, selectedWasteUsd: oneCall, wasteUsd: expect.closeTo(0.018, 9) }],
    turns: [{ costUsd: oneCall }],
  });
  const sql = 'SELECT round(wasteUsd, 4) AS whole, round(selectedWasteUsd, 4) AS part FROM findings';
  expect((await query(await home.engine(), sql, filter)).rows).toEqual([[0.018, 0.0045]]);
});

function homeOfNames() {
  const home = scratchHome();
  const save = (id, calls, options) => {
    const log = new ClaudeLog(id, options).prompt();
    for (let i = 0; i < calls; i++) log.call();
    log.saveIn(home);
  };
  save('a', 1, { model: 'claude-sonnet-4-5-20250929', gitBranch: 'Fix', cwd: '/work/Shop' });
  save('b', 2, { model: 'claude-haiku-4-5-20251001', gitBranch: 'fix', cwd: '/work/blog' });
  save('c', 4, { model: 'claude-haiku-4-5', gitBranch: 'feat/cart', cwd: '/work/blog' });
  return home;
}

test.each([
  [{ model: 'Claude-Sonnet-4-5' }, 1],
  [{ model: 'claude-haiku-4-5' }, 4],
  [{ model: 'claude-haiku-4-5-20251001' }, 2],
  [{ model: 'claude-haiku-4-5', branch: 'fix' }, 0],
  [{ model: 'claude-sonnet-4' }, 0],
  [{ branch: 'Fix' }, 1],
  [{ branch: 'FIX' }, 3],
  [{ branch: 'feat/cart/' }, 4],
  [{ project: 'shop/' }, 1],
  [{ project: '/WORK/shop/' }, 1],
  [{ agent: 'Claude-Code' }, 7],
])('the filter %j selects %i calls', async (filter, calls) => {
  expect((await homeOfNames().totals(filter)).calls).toBe(calls);
});

test('a name that matches nothing is answered with the nearest, and none from outside the workspace', async () => {
  const home = homeOfNames();
  const { status, stdout, stderr } = await home.cli('summary', '--project', 'shpo', '--branch', 'FIX', '--json');
  expect([status, JSON.parse(stdout).rows]).toEqual([0, []]);
  expect(stderr).toBe('turnmeter: No project matches "shpo". The nearest are "Shop" and "blog".\n');
  expect(await home.ask('unmatched', { filter: { branch: 'feat/cart', folders: ['/work/Shop'] } })).toEqual([
    { name: 'branch', typed: 'feat/cart', nearest: ['Fix'] },
  ]);
});

test('forgetting never takes a name for one that is only like it', async () => {
  const { ask } = await homeOfNames().engine();
  for (const filter of [{ branch: 'FIX' }, { model: 'claude-sonnet-4-5-20250101' }, { project: '/work/shop' }])
    await expect(ask('planForget', { filter })).rejects.toThrow('This takes exact names.');
  for (const filter of [{ branch: 'Fix' }, { project: '/work/Shop/' }, { project: 'shop' }])
    expect((await ask('planForget', { filter })).totals.calls).toBe(1);
});
