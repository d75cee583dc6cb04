import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { CodexLog } from '../../support/codex-log';
import { scratchHome } from '../../support/home';
import { storeText } from '../../support/store-files';
import { forget } from '../../support/stores';

const MODEL = 'claude-sonnet-4-6';
const DAY_MS = 86_400_000;

const idsIn = async (home) => (await home.ask('sessions')).sessions.map(({ id }) => id).sort();

test('a forgotten session leaves nothing in any file of the store, and stays forgotten while its log grows', async () => {
  const home = scratchHome();
  const log = new ClaudeLog('zebra-session', { cwd: '/work/zebra', gitBranch: 'zebra-branch' })
    .prompt('The zebra plan')
    .edit('/work/zebra/z.js', 'a', 'b');
  log.file = '.claude/projects/-work-zebra/zebra-session.jsonl';
  log.saveIn(home);
  new ClaudeLog('kept').prompt().call().saveIn(home);
  await home.engine();
  expect(storeText(home)).toContain('zebra');
  await forget(home, { filter: { project: 'zebra' } });
  expect(storeText(home)).not.toContain('zebra');
  log.prompt().call().saveIn(home);
  expect(await idsIn(home)).toEqual(['kept']);
  expect(storeText(home)).not.toContain('zebra');
});

test.each([
  ['before', true],
  ['after', true],
  ['before', false],
  ['after', false],
])('its calls do not pass to a fork that is read %s (copies marked: %s)', async (when, marked) => {
  const home = scratchHome();
  const parent = new ClaudeLog('parent')
    .prompt('The zebra plan')
    .edit('/zebra.js', 'a', 'b')
    .total({ [MODEL]: { input: 1000, output: 100, usd: 1 } })
    .saveIn(home);
  const fork = parent
    .fork('fork', { marked })
    .prompt('Go on')
    .call({ input: 50 })
    .total({ [MODEL]: { input: 1050, output: 200, usd: 1.5 } });
  if (when === 'before') fork.saveIn(home);
  await forget(home, { session: 'parent' });
  fork.saveIn(home);
  expect(await home.totals()).toMatchObject({
    sessions: 1,
    calls: 1,
    userPrompts: 1,
    toolCalls: 0,
    tokens: { input: 50 },
    vendorCostUsd: expect.closeTo(0.5),
  });
  expect(storeText(home)).not.toContain('zebra');
});

test.each(['before', 'after'])('a fork that is read %s keeps its own side spend', async (when) => {
  const home = scratchHome();
  const spend = (log, all, usd) =>
    log
      .prompt()
      .call()
      .total({ [MODEL]: { input: all, usd } });
  const parent = spend(new ClaudeLog('parent'), 1007, 1).saveIn(home);
  const fork = spend(spend(parent.fork('fork'), 2057, 2), 3257, 3);
  if (when === 'before') fork.saveIn(home);
  await forget(home, { session: 'parent' });
  fork.saveIn(home);
  expect(await home.totals()).toMatchObject({
    calls: 2,
    tokens: { input: 2250 },
    vendorCostUsd: expect.closeTo(2),
  });
});

test('its words leave the prompt analysis too', async () => {
  const home = scratchHome();
  new ClaudeLog('secretive', { cwd: '/work/zoo' })
    .prompt(`${'Please see to this. '.repeat(8)}Feed the zebra.`)
    .call()
    .saveIn(home);
  new ClaudeLog('kept').prompt().call().saveIn(home);
  expect((await home.cli('prompts', 'build')).status).toBe(0);
  expect(storeText(home)).toContain('zebra');
  await forget(home, { session: 'secretive' });
  expect(storeText(home)).not.toMatch(/zebra|zoo|secretive/);
});

test("forgetting a fork leaves its parent's calls", async () => {
  const home = scratchHome();
  new ClaudeLog('parent').prompt('The plan').call().saveIn(home).fork('fork').prompt().call().saveIn(home);
  await forget(home, { session: 'fork' });
  expect((await home.ask('sessions')).sessions).toMatchObject([
    { id: 'parent', title: 'The plan', metrics: { assistantMessages: 1 } },
  ]);
});

test("a forgotten fork's spend does not come back in its own fork's total", async () => {
  const home = scratchHome();
  const spend = (log, calls) =>
    log
      .prompt()
      .call()
      .total({ [MODEL]: { input: 1000 * calls, output: 100 * calls, usd: calls } })
      .saveIn(home);
  spend(spend(spend(new ClaudeLog('first'), 1).fork('second'), 2).fork('third'), 3);
  await forget(home, { session: 'second' });
  expect(await home.totals()).toMatchObject({ calls: 2, tokens: { input: 2000 } });
});

test('a source that also holds other sessions is not read over and over', async () => {
  const home = scratchHome();
  const [gone, kept] = [100, 200].map((order) => new CodexLog(order).prompt().reply().saveIn(home));
  const name = ({ id }) => home.append('.codex/session_index.jsonl', [{ id, thread_name: 'A name' }]);
  [gone, kept].forEach(name);
  await forget(home, { session: gone.id });
  name(gone);
  await home.engine();
  const settled = storeText(home);
  await home.engine();
  expect(storeText(home)).toBe(settled);
});

test('by date, the plan says which sessions reach beyond it, and subagents go too', async () => {
  const home = scratchHome();
  new ClaudeLog('two-days').prompt().call().wait(DAY_MS).call().saveIn(home);
  new ClaudeLog('later').wait(DAY_MS).prompt().call().saveIn(home);
  const root = new CodexLog(100).prompt().reply().saveIn(home);
  const child = new CodexLog(200, { parent_thread_id: root.id }).prompt().reply().saveIn(home);
  new CodexLog(300, { parent_thread_id: child.id }).prompt().reply().saveIn(home);
  const filter = { until: '2026-11-03' };
  expect(await home.ask('planForget', { filter })).toMatchObject({
    totals: { sessions: 2, calls: 5 },
    reachingBeyond: 1,
  });
  await forget(home, { filter });
  expect(await idsIn(home)).toEqual(['later']);
});

test('the command says what goes, and removes nothing unconfirmed or unchosen', async () => {
  const home = scratchHome();
  new ClaudeLog('one').prompt('Fix the cart').call().saveIn(home);
  expect((await home.cli('forget', '--yes')).status).toBe(2);
  expect(await home.cli('forget', 'one')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('shop: Fix the cart'),
  });
  expect(await idsIn(home)).toEqual(['one']);
  expect((await home.cli('forget', 'one', '--yes')).stdout).toBe('Forgot 1 session.\n');
  expect(await idsIn(home)).toEqual([]);
});

test('what a forgotten session spends later counts in its project, and brings nothing of before back', async () => {
  const home = scratchHome();
  const log = new ClaudeLog('resumed').prompt('The zebra plan').call({ input: 1000 }).saveIn(home);
  await forget(home, { session: 'resumed' });
  log.time = Date.now() + 1000;
  log.prompt('Go on').call({ input: 7 });
  log.line('ai-title', { aiTitle: 'Planning the zebra' });
  log.total({ [MODEL]: { input: 1007, output: 200, usd: 1 } }).saveIn(home);
  expect(await home.totals({ project: '/work/shop' })).toMatchObject({
    calls: 1,
    userPrompts: 1,
    tokens: { input: 7 },
    partialCalls: 1,
  });
  expect(storeText(home)).not.toContain('zebra');

  await forget(home, { session: 'resumed' });
  log.saveIn(home);
  expect(await idsIn(home)).toEqual([]);
});

test('a parent that is known only from its fork outlasts that fork', async () => {
  const home = scratchHome();
  const parent = new ClaudeLog('parent').prompt('The plan').call({ input: 1000 });
  parent.fork('fork').prompt('The zebra plan').call({ input: 7 }).saveIn(home);
  expect(await idsIn(home)).toEqual(['fork', 'parent']);
  await forget(home, { session: 'fork' });
  expect(await idsIn(home)).toEqual(['parent']);
  expect(await home.totals({ project: '/work/shop' })).toMatchObject({ calls: 1, tokens: { input: 1000 } });
});

test("a project's fixes, its muted findings and its sessions that did no work go with it", async () => {
  const home = scratchHome();
  new ClaudeLog('busy', { cwd: '/work/zebra' }).prompt().call().saveIn(home);
  new ClaudeLog('idle', { cwd: '/work/zebra' }).prompt('Caveat', { isMeta: true }).saveIn(home);
  new ClaudeLog('kept').prompt().call().saveIn(home);
  for (const project of ['/work/zebra', '/work/shop']) {
    await home.ask('recordFix', { project, root: project, file: 'CLAUDE.md', line: 'Wait.', kind: 'poll-loop' });
    await home.ask('setAside', { mute: { kind: 'poll-loop', projects: [{ project }] } });
  }
  await forget(home, { filter: { project: 'zebra' } });
  expect(storeText(home)).not.toContain('zebra');
  for (const name of ['fixes.json', 'turnmeter.json'])
    expect(fs.readFileSync(path.join(home.store, name), 'utf8')).toContain('/work/shop');
});

test('with no store, it says that nothing can be forgotten', async () => {
  const home = scratchHome();
  new ClaudeLog('one').prompt().call().saveIn(home);
  await expect(home.ask('planForget', { session: 'one' }, { store: null })).rejects.toThrow('no history is kept');
});

/** One session of the user's own in `/work/shop`, and two of a teammate's in a repository of that name. */
async function withTeammate() {
  const [home, theirs] = [scratchHome(), scratchHome()];
  new ClaudeLog('mine').prompt().call().saveIn(home);
  for (const id of ['theirs-1', 'theirs-2']) new ClaudeLog(id).prompt().call().saveIn(theirs);
  const file = path.join(theirs.path, 'all.jsonl');
  expect((await theirs.cli('export', file, '--as', 'second')).status).toBe(0);
  await home.ask('importHistory', { file });
  return { home, file };
}

test('of two projects with one name, only the chosen one goes, and the question names people and paths', async () => {
  const { home } = await withTeammate();
  expect((await home.cli('forget', '--since', '2026-01-01')).stderr).toMatch(
    /^(?=.*1 session of \S+ in \/work\/shop\n)(?=.*2 sessions of second in shop \(imported\))/s,
  );
  expect(await home.cli('forget', '--project', 'shop', '--yes')).toMatchObject({ status: 2, stdout: '' });
  await forget(home, { project: 'second:shop' });
  expect(await idsIn(home)).toEqual(['mine']);
});

test("a person's import can be removed, and imported again", async () => {
  const { home, file } = await withTeammate();
  expect((await home.cli('forget', '--import', 'third', '--yes')).stderr).toContain('There are imports of second');
  expect((await home.cli('forget', '--import', 'Second', '--yes')).stdout).toBe('Removed 2 sessions.\n');
  expect(await idsIn(home)).toEqual(['mine']);
  expect(storeText(home)).not.toMatch(/theirs|second/);
  expect(await home.ask('importHistory', { file })).toMatchObject({ added: 2 });
  expect(await idsIn(home)).toEqual(['mine', 'theirs-1', 'theirs-2']);
});
