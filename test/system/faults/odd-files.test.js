// Whatever stands where an agent's file should be costs only itself.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeEveryAgent } from '../../support/agent-logs';
import { ClaudeLog } from '../../support/claude-log';
import { runCommand } from '../../support/command';
import { expectSaneFigures } from '../../support/fuzz';
import { scratchHome } from '../../support/home';
import { filesIn } from '../../support/store-files';

/** Files that readers look into beside the logs, whether or not the test's logs have them. */
const BESIDE = [
  '.claude/settings.json',
  '.claude/projects/-work-shop/a/subagents/agent-x.meta.json',
  '.gemini/settings.json',
  '.gemini/projects.json',
  '.config/Code/User/settings.json',
  '.local/share/opencode/opencode.db-wal',
  '.copilot/session-store.db-journal',
];

const isLog = (file) => /\.(jsonl|db)$|(messages|session-a)\.json$/.test(file);

test.skipIf(process.platform === 'win32').each([
  ['named pipes', (files) => execFileSync('mkfifo', files)],
  ['links to themselves', (files) => files.forEach((file) => fs.symlinkSync(file, file))],
  ['folders', (files) => files.forEach((file) => fs.mkdirSync(file))],
])('%s in place of the files beside logs, and then of the logs, stop no run', (_, make) => {
  const home = writeEveryAgent(scratchHome());
  const files = [...new Set([...BESIDE.map((name) => home.write(name, '')), ...filesIn(home.path)])];
  new ClaudeLog('sound').prompt().call().saveIn(home);
  function callsAfterReplacing(some) {
    for (const file of some) fs.rmSync(file);
    make(some);
    fs.rmSync(home.store, { recursive: true, force: true });
    // The settings of the user's own home are read too.
    const own = { path: home.path, isOwn: true };
    expect(runCommand(own, ['doctor']).status).toBe(0);
    return JSON.parse(runCommand(home, ['--json']).stdout).totals.calls;
  }
  expect(callsAfterReplacing(files.filter((file) => !isLog(file)))).toBeGreaterThan(20);
  expect(callsAfterReplacing(files.filter(isLog))).toBe(1);
});

test('logs and databases with any bytes changed or cut off give sane figures', async () => {
  const whole = writeEveryAgent(scratchHome());
  const files = filesIn(whole.path).map((file) => [path.relative(whole.path, file), fs.readFileSync(file)]);
  const changes = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.nat(255)), { minLength: 1, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(changes, fc.option(fc.noBias(fc.nat()), { freq: 2 }), async (bytesToSet, cut) => {
      const home = scratchHome();
      for (const [name, original] of files) {
        const bytes = Buffer.from(original);
        // Most of a small database is empty room.
        const used = [...bytes.keys()].filter((at) => bytes[at] !== 0);
        for (const [at, byte] of bytesToSet) bytes[used[at % used.length]] = byte;
        home.write(name, cut === null ? bytes : bytes.subarray(0, cut % bytes.length));
      }
      await expectSaneFigures(home);
    }),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 15), endOnFailure: true },
  );
});
