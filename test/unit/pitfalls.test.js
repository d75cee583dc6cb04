// Mistakes that other usage trackers have made, and that no test of one part would show.
import fs from 'node:fs';
import os from 'node:os';
import { expect, test, vi } from 'vitest';
import { writeEveryAgent } from '../support/agent-logs';
import { ClaudeLog } from '../support/claude-log';
import { codexId, CodexLog } from '../support/codex-log';
import { scratchHome } from '../support/home';
import { filesIn, storeText } from '../support/store-files';

/** A fork whose lines, copied and own, all bear one instant. */
function instantFork() {
  const parent = new CodexLog(100).prompt().reply({ input: 7 });
  const fork = new CodexLog(200, { forked_from_id: parent.id });
  for (const { type, payload } of parent.records) fork.line(type, payload);
  Object.assign(fork, { total: parent.total }).prompt().reply({ input: 100 }).reply({ input: 100 });
  for (const record of fork.records) record.timestamp = fork.records[0].timestamp;
  return { parent, fork };
}

test('a replay is told by its identity, so calls that come as quickly as it, and alike, still count', async () => {
  const home = scratchHome();
  for (const log of Object.values(instantFork())) log.saveIn(home);
  expect(await home.totals()).toMatchObject({ calls: 3, tokens: { input: 207 } });
});

test("a Codex fork's copies, which bear its time, never count for it, and count once the parent's log is read", async () => {
  const home = scratchHome();
  const { parent, fork } = instantFork();
  fork.saveIn(home);
  expect(await home.totals()).toMatchObject({ calls: 2, tokens: { input: 200 } });
  parent.saveIn(home);
  expect((await home.session(`codex:${codexId(100)}`)).threads[0].calls).toHaveLength(1);
});

test("a call is priced by the tier that it logged, whatever its agent's settings say today", async () => {
  const [standard, priority] = [scratchHome(), scratchHome()];
  new CodexLog().prompt().reply({ input: 100_000, output: 0 }).saveIn(standard);
  standard.write('.codex/config.toml', 'service_tier = "priority"\n');
  new CodexLog()
    .event('thread_settings_applied', { thread_settings: { service_tier: 'priority' } })
    .prompt()
    .reply({ input: 100_000, output: 0 })
    .saveIn(priority);
  expect((await standard.totals()).costUsd).toBeCloseTo(0.25, 9);
  expect((await priority.totals()).costUsd).toBeCloseTo(0.5, 9);
});

test("a project is the logged folder, where two folders' logs lie under one name", async () => {
  const home = scratchHome();
  for (const [id, cwd] of Object.entries({ a: '/work/shop', b: '/work-shop' }))
    new ClaudeLog(id, { cwd }).prompt().call().saveIn(home);
  const { rows } = await home.ask('summary', { by: 'project' });
  expect(rows.map(({ key }) => key).sort()).toEqual(['/work-shop', '/work/shop']);
});

test("a look that finds nothing new opens no agent's log or database, and writes nothing", async () => {
  const home = writeEveryAgent(scratchHome());
  const open = vi.spyOn(fs, 'openSync');
  const openedLogs = () => open.mock.calls.filter(([file]) => String(file).startsWith(home.path));
  const engine = await home.engine();
  expect(openedLogs()).not.toEqual([]);
  const before = storeText(home);
  open.mockClear();
  await engine.refresh();
  expect(openedLogs()).toEqual([]);
  expect(storeText(home)).toBe(before);
});

test("a bug report on every agent's damaged logs holds no prompt, path, account or machine", async () => {
  const home = writeEveryAgent(scratchHome(), 'Feed the zebra');
  for (const file of filesIn(home.path, /\.jsonl?$/)) fs.appendFileSync(file, 'Feed the zebra\n');
  fs.writeFileSync(filesIn(home.path, /opencode\.db$/)[0], 'Feed the zebra. '.repeat(50));
  const { stdout } = await home.cli('doctor', '--anonymous', '--json');
  const { agents } = JSON.parse(stdout);
  expect(agents.filter(({ skippedLines, failedSources }) => skippedLines + failedSources > 0).length).toBeGreaterThan(
    7,
  );
  const words = stdout.split(/[^\w.-]+/);
  expect(['zebra', 'shop', os.userInfo().username, os.hostname()].filter((word) => words.includes(word))).toEqual([]);
  expect(stdout).not.toContain('turnmeter-test');
});
