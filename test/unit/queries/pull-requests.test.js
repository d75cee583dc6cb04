import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { AGENT_TOOLS } from '../../../src/engine/agent-tools';
import { branchMarkdown } from '../../../src/reports/branch-cost';
import { scratchHome } from '../../support/home';
import { exportFrom, query } from '../../support/portability';
import { ShippingLog, urlOf } from '../../support/shipping';

const log = (id, options) => new ShippingLog(id, options);
const unitsOf = ({ costUsd }) => (costUsd === null ? null : Math.round(costUsd / 0.03));

function homeWith(...logs) {
  const home = scratchHome();
  for (const one of logs) one.saveIn(home);
  return home;
}

/** Each row's cost in units, by the end of its key. */
async function costsIn(home, filter) {
  const { rows } = await home.ask('summary', { by: 'pr', filter });
  return Object.fromEntries(rows.map((row) => [row.key.replace('Acme/shop', ''), unitsOf(row)]));
}

test.each([
  [
    "a branch's turns in other sessions, but not in other projects",
    [
      log('a').on('cart').turn(2),
      log('b', { hour: 1 }).on('cart').turn(4).open(1),
      log('c', { hour: 2 }).on('cart').turn(8),
      log('d', { cwd: '/work/blog' }).on('cart').turn(16),
    ],
    { '#1': 15, '(none)': 16 },
  ],
  [
    'turns on the trunk before it was opened, but none after',
    [log('a').turn(2).turn(4).on('cart').open(1).on('main').call().turn(16), log('b').turn(32)],
    { '#1': 8, '(none)': 48 },
  ],
  [
    'the whole of a turn that began on the trunk',
    [log('a').turn(2).on('cart').call(), log('b').on('cart').prompt().open(1)],
    { '#1': 4 },
  ],
  [
    'its own part of a turn that opens several',
    [log('a').on('x').turn(2).commit().open(1).on('y').call({ units: 8 }).commit().open(2).call()],
    { '#1': 4, '#2': 11 },
  ],
  [
    'the work before it, where a branch is used again',
    [log('a').on('fix').turn(2).open(1), log('b', { hour: 1 }).on('fix').turn(4).open(2).turn(8)],
    { '#1': 3, '#2': 13 },
  ],
  [
    'work that was committed in another worktree',
    [log('a').on('x').prompt().open(1).turn(4).commit('1a2b3c4', 'y').open(2), log('b').on('y').turn(8)],
    { '#1': 1, '#2': 14 },
  ],
  [
    'the branch that the command names',
    [log('a').prompt().open(1, '--head cart'), log('b').on('cart').turn(4)],
    { '#1': 5 },
  ],
  [
    'no other session of the trunk, though it was opened from there',
    [log('a').prompt().open(1), log('b').turn(4)],
    { '#1': 1, '(none)': 4 },
  ],
  [
    'the branch of its first link, however often that is repeated',
    [log('a').on('cart').turn(2).link(1).on('other').turn(4).link(1), log('b').on('cart').turn(8)],
    { '#1': 10, '(none)': 4 },
  ],
  [
    'a row with no cost, where a session only links to it',
    [log('a').on('cart').prompt().open(1).turn(2).link(7)],
    { '#1': 3, '#7': null },
  ],
  [
    'the work up to a commit on its branch, where the log names no branch',
    [
      log('a').on(undefined).turn(2).prompt().commit('1a2b3c4', 'cart').turn(8).prompt().commit('5d6e7f8', 'tax'),
      log('b').on('cart').prompt().open(1),
    ],
    { '#1': 4, '(none)': 9 },
  ],
  [
    'a turn that commits in a scratch repository, but not one that moves on to a new branch',
    [
      log('a')
        .on('x')
        .prompt()
        .open(1)
        .turn(2)
        .commit('1a2b3c4', 'tmp')
        .call()
        .turn(8)
        .commit('5d6e7f8', 'y')
        .on('y')
        .call(),
    ],
    { '#1': 5, '(none)': 10 },
  ],
  [
    "a subagent's work with its parent's",
    [
      log('a').prompt().tool('Agent', {}).wait(60_000).open(1, '--head cart'),
      log('a', { hour: 0.005, agentId: 'x', isSidechain: true }).turn(4),
    ],
    { '#1': 6 },
  ],
])('a pull request gets %s', async (_, logs, costs) => {
  expect(await costsIn(homeWith(...logs))).toEqual(costs);
});

test("a fork doesn't count its parent's commit again", async () => {
  const parent = log('a').on('cart').prompt().commit();
  const { shipped } = await homeWith(parent.fork('b').prompt().call()).ask('summary', { by: 'pr' });
  expect(shipped.commits).toBe(1);
});

describe('with several', () => {
  function shippedHome() {
    const first = log('a').on('cart').turn(2).commit().commit('5d6e7f8', 'cart', '--amend').open(1);
    for (let i = 0; i < 4; i++) first.bash('make', { exit: 2 });
    return homeWith(
      first.on('tax').turn(20).open(2).link(3, 'https://github.com@example.com/Acme/shop/pull/3').on('main').turn(4),
      log('b', { hour: 48, model: 'claude-sonnet-4-5' }).on('cart').turn(10).commit('9a8b7c6'),
      log('c').turn(5).commit().turn(7),
    );
  }

  test('rows add up to the total under any filter, and each filters for itself', async () => {
    const engine = await shippedHome().engine();
    const filters = [{}, { since: '2026-11-04' }, { branch: 'cart' }, { model: 'claude-sonnet-4-6' }, { pr: '1' }];
    for (const filter of filters) {
      const { totals, rows } = await engine.ask('summaryWithQuality', { by: 'pr', filter });
      for (const field of ['costUsd', 'calls', 'userPrompts', 'toolCalls']) {
        expect(rows.reduce((sum, row) => sum + row[field], 0)).toBeCloseTo(totals[field], 9);
        for (const row of rows)
          expect((await engine.ask('summary', { filter: { ...filter, pr: row.key } })).totals[field]).toBe(row[field]);
      }
    }
    const { rows } = await engine.ask('attribution', { by: 'tool', filter: { pr: '2' } });
    expect(rows.reduce((sum, { costUsd }) => sum + costUsd, 0)).toBeCloseTo(21 * 0.03, 5);
  });

  test('a filter takes a number, a key in any case or an address, and forgetting only the key', async () => {
    const home = shippedHome();
    for (const pr of ['2', '#2', 'shop#2', 'acme/SHOP#2', `${urlOf(2)}/files?w=1`])
      expect(await costsIn(home, { pr })).toEqual({ '#2': 21 });
    expect((await home.cli('--pr', 'Acme/shop#22')).stderr).toContain('No pull request matches "Acme/shop#22".');
    expect((await home.cli('forget', '--pr', '2', '--yes')).stderr).toContain('This takes exact names.');
  });

  test('the report has commits, waste, links, the median and what led to no commit', async () => {
    const home = shippedHome();
    const { rows, shipped, medians } = await home.ask('pullRequestReport', { filter: { until: '2026-11-03' } });
    expect(rows.map(({ key, commits, url, waste }) => [key, commits, url, waste.costUsd > 0])).toEqual([
      ['Acme/shop#2', 0, urlOf(2), false],
      ['(none)', 1, null, false],
      ['Acme/shop#1', 1, urlOf(1), true],
      ['Acme/shop#3', 0, null, false],
    ]);
    // The first also cost 11 units after the filter's last day.
    for (const median of [shipped.median, ...medians]) expect(median.costUsd).toBeCloseTo(((20 + 21) / 2) * 0.03);
    expect(unitsOf(shipped.withoutCommit)).toBe(4 + 7);
    expect((await home.cli('--by', 'pr')).stdout).toMatch(/Acme\/shop#1 +2 +2 [^]*19% of the cost led to no commit/);
    const [header, ...lines] = (await home.cli('--by', 'pr', '--csv')).stdout.trim().split(/\r?\n/);
    expect(header).toMatch(/,commits,url,branch,openedAt,missingLogs$/);
    expect(lines[0]).toContain(`,0,${urlOf(2)},tax,2026-11-03T10:`);
  });

  test('the median is of whole pull requests, and a lower bound where one has no price', async () => {
    const unpriced = (id, number) => log(id, { model: 'no-such-model' }).on(id).turn(1).open(number);
    const medianIn = async (home, filter) => (await home.ask('pullRequestReport', { filter })).shipped.median;
    const home = homeWith(log('a').turn(4).on('x').turn(2).open(1), log('b').on('y').turn(20).open(2));
    expect(await costsIn(home, { branch: 'x' })).toEqual({ '#1': 3 });
    expect(unitsOf(await medianIn(home, { branch: 'x' }))).toBe(7);
    unpriced('c', 3).saveIn(home);
    const median = await medianIn(home);
    expect([unitsOf(median), median.unpricedCalls > 0]).toEqual([7, true]);
    for (const one of [unpriced('d', 4), unpriced('e', 5)]) one.saveIn(home);
    expect((await medianIn(home)).costUsd).toBeNull();
  });

  test("a branch's cost, a timeline and an agent's tool tell of them", async () => {
    const engine = await shippedHome().engine({ now: Date.parse('2027-06-01') });
    const cost = await engine.ask('branchCost', { project: '/work/shop', branch: 'cart' });
    expect(branchMarkdown(cost).replaceAll('\\', '')).toContain(
      'Pull request Acme/shop#1: $0.60 in all, for 2 sessions, 10 calls, 2 commits',
    );
    const [{ calls }] = (await engine.ask('diagnose', { session: 'claude-code:a' })).timelines;
    const commits = calls.flatMap(({ call, commit }) => (commit ? [[call, commit.hashes[0], unitsOf(commit)]] : []));
    expect(commits).toEqual([
      [1, '1a2b3c4', 3],
      [2, '5d6e7f8', 1],
    ]);
    const asker = { ask: (name, request) => engine.ask(name, request), folders: ['/work/shop'] };
    expect(await AGENT_TOOLS.usage.answer(asker, { by: 'pr', pr: '1' })).toContain('"Acme/shop#1": $0.60');
  });

  test('SQL and an import agree with the summary, and a hidden project stays hidden', async () => {
    const [home, other] = [shippedHome(), scratchHome()];
    const sql = `SELECT pr, prUrl, round(sum(costUsd) / 0.03), sum(leadsToCommit),
      (SELECT sum(commits) FROM tool_calls WHERE tool_calls.pr IS calls.pr) FROM calls GROUP BY pr`;
    expect((await query(await home.engine(), sql)).rows).toEqual([
      [null, null, 17, 2, 1],
      ['Acme/shop#1', urlOf(1), 20, 10, 2],
      ['Acme/shop#2', urlOf(2), 21, 2, 0],
    ]);
    await other.ask('importHistory', { file: await exportFrom(home) });
    expect(await costsIn(other)).toEqual(await costsIn(home));
    const hidden = fs.readFileSync(await exportFrom(home, { hideProjects: true }), 'utf8');
    expect(hidden).toMatch(/"pr":"owner-\w+\/project-\w+#1"/);
    expect(hidden).not.toMatch(/acme|shop|github|1a2b3c4/i);
  });
});
