import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonLines, scratchHome } from '../../../support/home.js';
import { CWD, Events, figures, KEY, MODEL } from './logs.js';

async function mainThread(log) {
  const home = scratchHome();
  log.writeTo(home);
  return (await home.session(KEY)).threads[0];
}

test('a usage record and its reply are one call, at the credits billed', async () => {
  const home = scratchHome();
  new Events().prompt().call('a', [1000, 600, 50], { credits: 3 }).writeTo(home);
  expect(await figures(home)).toEqual({ calls: 1, usage: [400, 600, 50], credits: 3 });
  expect(await home.session(KEY)).toMatchObject({ title: 'Fix the total.', project: CWD, branch: 'main' });
});

test('skills and hooks are listed, and a skill’s text belongs to the call that loaded it', async () => {
  const log = new Events().prompt().call('a', [10, 0, 1], { tools: 1 });
  log.add('hook.start', { hookInvocationId: 'h', hookType: 'preToolUse' });
  log.add('hook.end', { hookInvocationId: 'h', hookType: 'preToolUse' });
  log.tool('t', 'skill', { skill: 'notes' }).add('skill.invoked', { name: 'notes', content: 'Be brief.' });
  log.add('user.message', { content: 'Be brief.', source: 'skill-notes' });
  const { marks, toolCalls, contextPieces, turns } = await mainThread(log);
  expect(marks.map(({ fact }) => [fact.kind, fact.label, fact.amount])).toEqual([['hook', 'preToolUse', 1000]]);
  expect(toolCalls.map(({ fact }) => [fact.role, fact.subject])).toEqual([['skill', 'notes']]);
  expect(contextPieces.filter(({ part }) => part === 'skill')).toMatchObject([{ label: 'notes', bytes: 9, toolCalls }]);
  expect(turns).toHaveLength(1);
});

test('a tool’s status is read from wherever its version puts it', async () => {
  const shell = (content, more) => ({ success: true, result: { content }, ...more });
  const log = new Events().prompt().call('a', [10, 0, 1], { tools: 6 });
  log.tool('1', 'bash', { command: 'make' }, shell('no', { shellExecution: { exitCode: 2 } }));
  log.tool('2', 'bash', { command: 'make' }, shell('no\n<exited with exit code 1>'));
  log.tool('3', 'bash', { command: 'make' }, shell('no\n<shellId: 7 completed with exit code 0>'));
  log.tool('4', 'view', { path: 'log' }, shell('<exited with exit code 1>'));
  log.tool('5', 'view', { path: 'a' }, { success: false, error: { message: 'No.', code: 'denied' } });
  log.tool('6', 'view', { path: 'a' }, { success: false, error: { message: 'No.', code: 'rejected' } });
  const results = (await mainThread(log)).toolCalls.map(({ result }) => result);
  expect(results.map(({ status }) => status)).toEqual(['error', 'error', 'ok', 'ok', 'error', 'refused']);
  expect(results[1].hash).toBe(results[2].hash);
});

test('a patch given as a string changes its files', async () => {
  const patch = '*** Begin Patch\n*** Update File: a.js\n@@\n-one\n+two\n*** End Patch';
  const log = new Events().prompt().call('a', [10, 0, 1], { tools: 2 }).tool('1', 'apply_patch', patch);
  log.tool('2', 'edit', { path: 'a.js', old_str: 'two', new_str: 'one' });
  const [first, second] = (await mainThread(log)).toolCalls.map(({ changes }) => changes[0]);
  expect([first.path, second.path]).toEqual([`${CWD}/a.js`, `${CWD}/a.js`]);
  expect(first.lines).toBe(-second.lines);
});

test('only a step that asks for no tool ends the turn', async () => {
  const log = new Events().prompt().call('a', [10, 0, 1], { tools: 1 }).add('assistant.turn_end');
  log.call('b', [20, 0, 1]).add('assistant.turn_end').prompt().add('abort');
  log.add('session.error', { errorType: 'quota' }).add('session.shutdown');
  expect((await mainThread(log)).marks.map(({ fact }) => [fact.kind, fact.label])).toEqual([
    ['turn-end', null],
    ['interrupt', null],
    ['api-error', 'limit'],
    ['shutdown', null],
  ]);
});

test('a run with -p is scripted, though its system prompt comes second', async () => {
  const log = new Events().prompt().add('system.message', { content: 'You are running in non-interactive mode.' });
  expect((await mainThread(log)).turns[0].prompt).toMatchObject({ origin: 'scripted', opening: 'Fix the total.' });
});

test('a compaction in the background is billed, and follows the call before its start', async () => {
  const home = scratchHome();
  const log = new Events()
    .prompt()
    .call('a', [9100, 9000, 5])
    .add('session.compaction_start', { trigger: 'threshold' });
  const compactionTokensUsed = { model: MODEL, inputTokens: 50, outputTokens: 7 };
  log.call('b', [9600, 9500, 5]).add('session.compaction_complete', { success: true, compactionTokensUsed });
  log.writeTo(home);
  expect(await figures(home)).toMatchObject({ calls: 3, usage: [250, 18500, 17] });
  expect((await home.session(KEY)).threads[0].marks).toMatchObject([{ fact: { label: 'auto' }, afterCalls: 1 }]);
});

test.each([
  ['its own process', 2, [700, 300, 7]],
  ['the session so far', 4, [1200, 400, 10]],
])('shutdowns that each cover %s give the tokens that replies lack', async (_, count, usage) => {
  const home = scratchHome();
  const log = new Events().prompt().reply(1).reply(2).shutdown(2, [500, 100, 3]);
  log.add('session.resume').prompt().reply(3).reply(4).shutdown(count, usage).writeTo(home);
  expect(await figures(home)).toEqual({ calls: 4, usage: [800, 400, 10], credits: null });
  expect((await home.totals()).partialCalls).toBe(0);
});

test('the calls of a process that was killed stay a lower bound', async () => {
  const home = scratchHome();
  new Events().prompt().reply(9).add('session.resume').prompt().reply(4).shutdown(1, [500, 100, 4]).writeTo(home);
  expect(await home.totals()).toMatchObject({ calls: 2, partialCalls: 1, tokens: { input: 400, output: 13 } });
});

test.each([true, false])('a fork’s copies count once, in the parent (its log is there: %s)', async (hasParent) => {
  const home = scratchHome();
  const parent = new Events().prompt().reply(1).reply(2).shutdown(2, [500, 100, 3], 2);
  parent.fork('s2').add('session.resume').prompt('More.').reply(4).shutdown(3, [900, 400, 7], 5).writeTo(home);
  if (hasParent) parent.writeTo(home);
  expect(await figures(home)).toEqual({ calls: 3, usage: [500, 400, 7], credits: 5 });
  expect((await home.totals()).userPrompts).toBe(2);
  expect(await home.session('copilot-cli:s2')).toMatchObject({
    parent: 's1',
    threads: [{ calls: [{ costUsd: 0.03 }] }],
  });
});

test.each([
  [[100, 0, 10], null],
  [[150, 0, 15], null],
  [[60, 0, 10], { loggedTokens: 70, countedTokens: 110 }],
])('a shutdown’s total of %j is checked against the calls', async (total, mismatch) => {
  const home = scratchHome();
  new Events().prompt().call('a', [100, 0, 10]).shutdown(1, total).writeTo(home);
  expect((await home.session(KEY)).mismatch).toEqual(mismatch);
});

test('a fork made in the middle of a process takes its parent’s part out of its total', async () => {
  const home = scratchHome();
  const parent = new Events().prompt().reply(1).reply(2);
  parent.fork('s2').add('session.resume').prompt('More.').reply(4).shutdown(3, [900, 400, 7], 5).writeTo(home);
  parent.shutdown(2, [500, 100, 3], 2).writeTo(home);
  expect(await figures(home)).toEqual({ calls: 3, usage: [500, 400, 7], credits: 5 });
});

test.each([
  ['name: "Say \\"hi\\": twice"', 'Say "hi": twice'],
  ["name: 'It''s late'\r", "It's late"],
  ['name: |-\n  Two\n\n  lines', 'Two lines'],
  ['name: null', 'Fix the total.'],
])('workspace.yaml names the session: %j', async (entry, title) => {
  const home = scratchHome();
  new Events().prompt().writeTo(home);
  home.write('.copilot/session-state/s1/workspace.yaml', `id: s1\n${entry}\nuser_named: true\n`);
  expect((await home.session(KEY)).title).toBe(title);
});

test('a call is quoted with its prompt, command and result', async () => {
  const home = scratchHome();
  new Events().prompt().call('a', [10, 0, 1], { tools: 1 }).tool('1', 'bash', { command: 'make' }).writeTo(home);
  const { excerpts } = await home.ask('callText', { session: KEY, thread: '', call: 0 });
  expect(excerpts.flatMap(({ passages }) => passages.map(({ text }) => text))).toEqual([
    'Fix the total.',
    'Done.',
    'make',
    'ok',
  ]);
});

test('a log cut at any byte gives what one read gives', async () => {
  const log = new Events().prompt().call('a', [100, 0, 1], { tools: 1 });
  log.tool('1', 'bash', { command: 'make' }, { success: true, result: { content: '<exited with exit code 1>' } });
  log.shutdown(1, [100, 0, 1], 1).add('session.resume').prompt().reply(2).reply(3).shutdown(3, [600, 200, 6], 4);
  const text = jsonLines(log.lines);
  const cutAnywhere = fc.asyncProperty(fc.nat(text.length), async (cut) => {
    const home = scratchHome();
    const file = home.write('.copilot/session-state/s1/events.jsonl', text.slice(0, cut));
    await home.engine();
    fs.appendFileSync(file, text.slice(cut));
    expect(await figures(home)).toEqual({ calls: 3, usage: [400, 200, 6], credits: 4 });
    expect((await home.totals()).toolErrors).toBe(1);
  });
  await fc.assert(cutAnywhere, { numRuns: 8 });
});

test.each([false, true])('a shutdown covers its calls after the clock went back (resumed: %s)', async (isResumed) => {
  const home = scratchHome();
  const events = new Events();
  events.second = 600;
  if (isResumed) events.add('session.resume', { context: { cwd: '/work/shop' } });
  events.prompt().call('a', [100, 0, 1]);
  events.second = 100;
  events.call('b', [200, 0, 2]).shutdown(2, [300, 0, 3], 2).writeTo(home);
  expect(await figures(home)).toEqual({ calls: 2, usage: [300, 0, 3], credits: 2 });
});
