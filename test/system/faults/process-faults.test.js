import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { Pool } from '../../../src/ingest/pool';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

const KILLS = 200;
const onPosix = test.skipIf(process.platform === 'win32');

afterEach(() => vi.restoreAllMocks());

async function busyHome() {
  const home = scratchHome();
  const gone = new ClaudeLog('gone').prompt().call().saveIn(home);
  await home.engine();
  home.remove(gone.file);
  const logs = ['a', 'b', 'c'].map((id) => new ClaudeLog(id).prompt().saveIn(home));
  let calls = 1;
  function grow() {
    const log = logs[calls++ % logs.length];
    home.append(log.file, log.call().records.slice(-1));
  }
  const start = (nodeOptions = [], env = {}) =>
    spawn(process.execPath, [...nodeOptions, 'dist/cli.js', '--json', '--home', home.path, '--store', home.store], {
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
  return { home, grow, start, expected: () => ({ calls, tokens: { input: 1000 * calls } }) };
}

onPosix(
  `${KILLS} kills at random moments of reading and saving lose and double nothing`,
  { timeout: 600_000 },
  async () => {
    const { home, grow, start, expected } = await busyHome();
    const killer = ['--require', path.resolve('test/support/die-at.cjs')];
    let kills = 0;
    for (const moment of fc.sample(fc.noBias(fc.integer({ min: 1, max: 70 })), 4 * KILLS)) {
      grow();
      const [, signal] = await once(start(killer, { DIE_AT: moment, DIE_IN: path.dirname(home.store) }), 'exit');
      // As if the seconds had passed after which a lock counts as stale.
      if (fs.existsSync(`${home.store}/lock`)) fs.utimesSync(`${home.store}/lock`, 1, 1);
      if (signal === null || kills % 5 === 0) expect(await home.totals()).toMatchObject(expected());
      if (signal !== null && ++kills === KILLS) break;
    }
    expect(kills).toBe(KILLS);
    expect(await home.totals()).toMatchObject(expected());
    expect((await home.ask('doctor')).store.problems).toEqual([]);
  },
);

test('eight processes share one store while logs grow', { timeout: 300_000 }, async () => {
  const { home, grow, start, expected } = await busyHome();
  await Promise.all(
    Array.from({ length: 8 }, async () => {
      for (let run = 0; run < 4; run++) {
        grow();
        const { calls } = expected();
        const child = start();
        const [output, [status]] = await Promise.all([
          child.stdout.toArray(),
          once(child, 'exit'),
          sleep(50).then(grow),
        ]);
        expect(status).toBe(0);
        expect(JSON.parse(output.join('')).totals.calls).toBeGreaterThanOrEqual(calls);
      }
    }),
  );
  await home.engine();
  home.remove('.claude');
  expect(await home.totals()).toMatchObject(expected());
  expect((await home.ask('doctor')).store.problems).toEqual([]);
});

test("a crashed worker's jobs are done all the same", async () => {
  const home = scratchHome();
  const took = path.join(home.path, 'took');
  const workerFile = home.write(
    'worker.cjs',
    `require('worker_threads').parentPort.on('message', ({ next }) => {
      Atomics.add(next, 0, 1);
      require('fs').writeFileSync(${JSON.stringify(took)}, '');
      throw new Error('Crashed.');
    });`,
  );
  vi.spyOn((await import('node:os')).default, 'availableParallelism').mockReturnValue(2);
  const jobs = ['a', 'b', 'c'].map((id) => {
    const { file, records } = new ClaudeLog(id).prompt().call();
    return { source: { path: home.write(file, records), agent: 'claude-code', format: 'session' }, cursor: null };
  });
  const pool = new Pool(workerFile);
  const waitForWorker = () => {
    while (!fs.existsSync(took)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
  };
  const results = await pool.map('read', jobs, { isLarge: true, onResult: waitForWorker });
  expect(results.map(({ chunks }) => chunks[0].session)).toEqual(['claude-code:a', 'claude-code:b', 'claude-code:c']);
});

test.each([
  ['truncated', (file) => fs.truncateSync(file, 100)],
  ['replaced', (file) => fs.writeFileSync(file, '{"type":"mode"}\n'.repeat(200_000))],
  ['moved', (file) => fs.renameSync(file, `${file}.away`)],
  ['deleted', (file) => fs.rmSync(file)],
])('a log that is %s during a read counts once when it is back', async (_, disturb) => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt();
  for (let i = 0; i < 50; i++) log.call({ text: 'x'.repeat(20_000) });
  const file = home.write(log.file, log.records);
  const { readSync } = fs;
  let isDisturbed = false;
  vi.spyOn(fs, 'readSync').mockImplementation((...args) => {
    if (args[4] > 100_000 && !isDisturbed) disturb(file, (isDisturbed = true));
    return readSync(...args);
  });
  await home.engine();
  expect(isDisturbed).toBe(true);
  log.saveIn(home);
  expect(await home.totals()).toMatchObject({ calls: 50, userPrompts: 1 });
});

onPosix('a loop of links and a named pipe cost only themselves', async () => {
  const home = scratchHome();
  new ClaudeLog().prompt().call().saveIn(home);
  const folder = path.join(home.path, '.claude/projects/-work-shop');
  fs.symlinkSync('..', path.join(folder, 'up'));
  fs.symlinkSync('self.jsonl', path.join(folder, 'self.jsonl'));
  execFileSync('mkfifo', [path.join(folder, 'pipe.jsonl')]);
  expect((await home.totals()).calls).toBe(1);
  expect((await home.ask('doctor')).agents[0]).toMatchObject({ sources: 1, failedSources: 2 });
});
