import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { takeReadingLease } from '../../../src/ingest/reading-lease';
import { Watcher } from '../../../src/ingest/watcher';
import { ClaudeLog } from '../../support/claude-log';
import { scratchFolder, scratchHome } from '../../support/home';

const PATIENCE = { timeout: 30_000 };

test('a WSL home and a Windows home add up, an empty one hides neither, and a link counts once', async () => {
  const [wsl, windows, empty] = [scratchHome(), scratchHome(), scratchHome()];
  new ClaudeLog('a', { cwd: '/home/dev/café shop' }).prompt().call().saveIn(wsl);
  new ClaudeLog('b', { cwd: 'C:\\Users\\Dev\\Café Shop' }).prompt().call().call().saveIn(windows);
  const link = path.join(scratchFolder(), 'a link');
  fs.symlinkSync(windows.path, link);
  const engine = await wsl.engine({
    homes: [empty, wsl, windows, { path: link }].map((home) => ({ path: home.path })),
  });
  expect((await engine.ask('summary', {})).totals).toMatchObject({ sessions: 2, calls: 3 });
  const [{ sources, folders }] = (await engine.ask('doctor', {})).agents;
  expect(sources).toBe(2);
  expect(folders).toContainEqual({ path: path.join(empty.path, '.claude/projects'), found: false });
});

test("neither sums nor the home of a session that two homes hold follow from the logs' times", async () => {
  const homes = [scratchHome(), scratchHome()];
  const logs = Array.from({ length: 40 }, (_, i) => new ClaudeLog(`s${i}`).prompt().call({ output: 7 + 13 * i }));
  const files = homes.flatMap((home) => logs.map(({ file, records }) => home.write(file, records)));
  async function answersWith(timeOf) {
    files.forEach((file, i) => fs.utimesSync(file, timeOf(i), timeOf(i)));
    const engine = await homes[0].engine({ store: null, homes: homes.map((home) => ({ path: home.path })) });
    const { totals } = await engine.ask('summary', {});
    return { totals, homes: [...engine.history.rollups].map(([key, { origin }]) => [key, origin.home]) };
  }
  const answers = await answersWith((i) => 1000 + i);
  expect(answers.totals.sessions).toBe(40);
  expect(await answersWith((i) => 1000 - i)).toEqual(answers);
});

test("a window waits for another's large read, but not for one that has died or hangs", async () => {
  const folder = scratchFolder();
  const lease = path.join(folder, 'reading');
  const holder = () => parseInt(fs.readFileSync(lease, 'utf8'));
  fs.writeFileSync(lease, String(process.ppid));
  const waiting = takeReadingLease(folder, 20_000);
  await sleep(300);
  expect(holder()).toBe(process.ppid);

  fs.utimesSync(lease, 0, 0);
  await waiting;
  expect(holder()).toBe(process.pid);

  fs.writeFileSync(lease, String(spawnSync(process.execPath, ['-e', '']).pid));
  const taken = takeReadingLease(folder, 20_000);
  expect(holder()).toBe(process.pid);
  (await taken)();
  expect(fs.existsSync(lease)).toBe(false);
});

test('two watching windows both follow a growing log and a new folder, each a refresh at a time', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call().saveIn(home);
  const engines = [await home.engine(), await home.engine()];
  const faults = [];
  for (const { ingester } of engines) {
    const refresh = ingester.refresh.bind(ingester);
    let running = 0;
    ingester.refresh = (options) => {
      if (++running > 1) faults.push('Refreshes piled up.');
      return refresh(options).finally(() => running--);
    };
    const watcher = new Watcher(ingester, { onSettled() {}, onFault: (error) => faults.push(error) });
    onTestFinished(() => watcher.dispose());
  }
  const calls = () => Promise.all(engines.map(async ({ ask }) => (await ask('summary', {})).totals.calls));
  for (let i = 0; i < 20; i++) {
    home.append(log.file, log.call().records.slice(-1));
    await sleep(10);
  }
  await vi.waitFor(async () => expect(await calls()).toEqual([21, 21]), PATIENCE);
  new ClaudeLog('session', { agentId: 'deep', isSidechain: true }).prompt().call().saveIn(home);
  await vi.waitFor(async () => expect(await calls()).toEqual([22, 22]), PATIENCE);
  expect(faults).toEqual([]);
});

test('a write shows before it is saved, and is saved soon after, though another window commits in between', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call().saveIn(home);
  const engine = await home.engine();
  const elsewhere = scratchHome();
  new ClaudeLog('other').prompt().call().saveIn(elsewhere);
  const seen = [];
  const onSettled = () => seen.push(engine.history.store.hasUnsavedFacts);
  const watcher = new Watcher(engine.ingester, { onSettled, onFault: (error) => expect.unreachable(error) });
  onTestFinished(() => watcher.dispose());
  await vi.waitFor(() => expect(seen).toContain(false), PATIENCE);

  home.append(log.file, log.call().records.slice(-1));
  await vi.waitFor(() => expect(seen).toContain(true), { ...PATIENCE, interval: 5 });
  await elsewhere.engine({ store: home.store });
  const storedCalls = async () =>
    (await (await elsewhere.engine({ store: home.store })).ask('summary', {})).totals.calls;
  await vi.waitFor(async () => expect(await storedCalls()).toBe(3), PATIENCE);
});
