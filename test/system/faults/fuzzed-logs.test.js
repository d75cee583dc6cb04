import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { writeSampleHome } from '../../../src/sample';
import { AGENT_LOGS } from '../../support/agent-logs.js';
import { expectSaneFigures, mutated, mutations } from '../../support/fuzz.js';
import { scratchFolder, scratchHome } from '../../support/home.js';
import { logsIn, writeLogs } from '../../support/log-values.js';

/** The engine survives a fault in analysis by leaving the session out, which sane figures would not show. */
async function expectAnalysed(home) {
  const engine = await home.engine({ store: null });
  const problems = (await engine.ask('doctor', {})).agents.flatMap((agent) => agent.problems);
  expect(problems.filter(({ message }) => message.includes('could not be analysed'))).toEqual([]);
  for (const name of ['overview', 'attribution', 'blocks', 'limits', 'findingGroups', 'savingsPlan'])
    await engine.ask(name, { by: 'tool', stackBy: 'agent' });
}

test.each(Object.keys(AGENT_LOGS))('%s logs with any values in any fields give sane figures', async (name) => {
  const clean = scratchHome();
  AGENT_LOGS[name](clean, 'Répare 合計 🛒 in a/b');
  const logs = logsIn(clean);
  await fc.assert(
    fc.asyncProperty(mutations, fc.integer({ min: 1, max: 12 }), async (changes, count) => {
      const home = scratchHome();
      // These logs are small, so many changes at once would leave nothing to read.
      const values = mutated(
        logs.map(({ value }) => value),
        changes.slice(0, count),
      );
      writeLogs(
        home,
        logs.map((log, i) => ({ ...log, value: values[i] })),
      );
      await expectSaneFigures(home);
      await expectAnalysed(home);
    }),
    { numRuns: Number(process.env.FUZZ_RUNS ?? 15), endOnFailure: true },
  );
});

test.each(['.claude', '.codex'])('logs under %s with any values in any fields give sane figures', async (folder) => {
  const sample = scratchFolder();
  writeSampleHome(sample, Date.parse('2026-11-03'));
  const names = fs
    .readdirSync(sample, { recursive: true })
    .filter((name) => name.startsWith(folder) && name.endsWith('.jsonl') && !name.includes('index'));
  const logs = names.sort().map((name) => [
    name,
    fs
      .readFileSync(path.join(sample, name), 'utf8')
      .trim()
      .split('\n')
      .slice(0, 40)
      .map((line) => JSON.parse(line)),
  ]);
  await fc.assert(
    fc.asyncProperty(mutations, async (changes) => {
      const home = scratchHome();
      for (const [name, records] of logs) home.write(name, mutated(records, changes));
      await expectSaneFigures(home);
    }),
    { numRuns: 25 },
  );
});
