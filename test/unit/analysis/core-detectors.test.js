import { expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

const KINDS = ['retry-loop', 'failure-run', 'compaction-loss', 'edit-revert'];
const CALL_USD = 0.0045;

async function wasteIn(log) {
  const home = scratchHome();
  log.saveIn(home);
  return home.ask('waste', { kinds: KINDS });
}

const findingsIn = async (log) => (await wasteIn(log)).findings;
const failing = (commands) =>
  [...commands].reduce((log, command) => log.bash(`run-${command}`, { exit: 2 }), new ClaudeLog().prompt());
const edited = (states, edit = (log, from, to) => log.edit('/work/shop/a.js', `x = ${from}`, `x = ${to}`)) =>
  [...states.slice(1)].reduce((log, to, i) => edit(log, states[i], to), new ClaudeLog().prompt());

test('four identical failing shell calls are one loop of 4 that costs their calls', async () => {
  expect(await findingsIn(failing('AAAA'))).toMatchObject([
    { kind: 'retry-loop', tool: 'Bash', attempts: 4, costUsd: expect.closeTo(4 * CALL_USD, 9) },
  ]);
});

test.each([
  ['ABBBC', ['retry-loop']],
  ['ABC', ['failure-run']],
  ['ABABAB', ['failure-run']],
  ['ABABA', []],
  ['AABB', []],
])('the failures %s give %j', async (commands, kinds) => {
  expect((await findingsIn(failing(commands))).map(({ kind }) => kind)).toEqual(kinds);
});

test('calls are the same whatever their key order and description, and a success ends a streak', async () => {
  const error = 'Exit code 2';
  const log = new ClaudeLog()
    .prompt()
    .tool('Bash', { command: 'make', env: { a: 1, b: 2 }, description: 'Build' }, { error })
    .tool('Bash', { env: { b: 2, a: 1 }, command: 'make', description: 'Again' }, { error })
    .tool('Bash', { command: 'make', env: { a: 1, b: 2 } }, { error });
  expect(await findingsIn(log.bash('ls').bash('make', { exit: 2 }))).toMatchObject([{ attempts: 3 }]);
});

test("a search's status 1 and a person's refusal are errors, but no failures", async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt();
  for (let i = 0; i < 3; i++) log.bash('cd src && rg TODO', { exit: 1 });
  for (let i = 0; i < 3; i++) log.bash('rm -r x', { error: "The user doesn't want to proceed with this tool use." });
  log.saveIn(home);
  expect((await home.ask('sessions')).sessions).toMatchObject([
    { metrics: { errors: 6 }, longestFailureStreak: 0, wasteUsd: 0 },
  ]);
});

test('a compaction reports the cache read of the call before it, also when that was read earlier', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call({ cacheRead: 9000 }).saveIn(home);
  await home.engine();
  log.compact().saveIn(home);
  const { findings } = await home.ask('waste', { kinds: KINDS });
  expect(findings).toMatchObject([
    { kind: 'compaction-loss', tokensBeforeCompact: 9000, costUsd: expect.closeTo(0.0027, 9) },
  ]);
});

test.each([
  ['ABABA', 2],
  ['ABCB', 1],
  ['ABCA', 1],
  ['ABC', 0],
])('the edits %s are %i reverts', async (states, count) => {
  const findings = await findingsIn(edited(states));
  expect(findings.map(({ kind, file }) => [kind, file])).toEqual(Array(count).fill(['edit-revert', '/work/shop/a.js']));
});

test('writing an earlier text again is a revert, and a failed edit changes nothing', async () => {
  expect(
    await findingsIn(edited('-ABA', (log, _, content) => log.tool('Write', { file_path: '/a', content }))),
  ).toHaveLength(1);
  expect(await findingsIn(edited('AB').edit('/work/shop/a.js', 'x = B', 'x = A', { error: 'Not found' }))).toEqual([]);
});

test.each([
  [10, 1],
  [40, 0],
])('lines removed at line 10 and added at line %i are %i reverts', async (line, count) => {
  const diff = (start, mark) => ({
    toolUseResult: {
      filePath: '/a',
      structuredPatch: [{ oldStart: start, newStart: start, lines: [`${mark}helper()`] }],
    },
  });
  expect(
    await findingsIn(
      new ClaudeLog().prompt().edit('/a', 'helper()', '', diff(10, '-')).edit('/a', '', 'helper()', diff(line, '+')),
    ),
  ).toHaveLength(count);
});

test('a dollar counts once however many findings touch it', async () => {
  const log = new ClaudeLog().prompt();
  for (let i = 0; i < 3; i++) log.bash('make', { exit: 2, cacheRead: 10_000 });
  const { findings, wasteUsd } = await wasteIn(log.compact());
  expect(findings).toHaveLength(2);
  expect(wasteUsd).toBeCloseTo(3 * (CALL_USD + 0.003), 9);
});

test('with an unknown model, cost and waste are unknown and not zero', async () => {
  const home = scratchHome();
  const log = new ClaudeLog('s', { model: 'claude-opus-4-50' }).prompt();
  for (let i = 0; i < 3; i++) log.bash('make', { exit: 2 });
  log.saveIn(home);
  expect(await home.totals()).toMatchObject({ costUsd: null, unpricedCalls: 3 });
  expect(await home.ask('waste')).toMatchObject({ wasteUsd: null, findings: [{ costUsd: null }] });
  expect((await home.ask('doctor')).unpricedModels).toEqual([{ model: 'claude-opus-4-50', calls: 3 }]);
});
