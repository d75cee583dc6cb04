import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { idOf } from '../../../src/io/hash';
import { ClaudeLog, START } from '../../support/claude-log';
import { jsonLines, scratchHome } from '../../support/home';
import { exportFrom } from '../../support/portability';
import { changeReader } from '../../support/stores';

const MODEL = 'claude-sonnet-4-6';
const LOOKS_UNIQUE = 'msg_01Hq7Za4y8fVUwSR2CXUb3Nd';
const GATEWAYS = 'chatcmpl-7f3a9c21b4d5e6f708192a3b';
const DAY_MS = 86_400_000;

const read = (file, id) => ({ type: 'tool_use', id, name: 'Read', input: { file_path: file } });
const result = (log, id, isError = false) =>
  log.prompt([{ type: 'tool_result', tool_use_id: id, content: 'ok', is_error: isError }]);

/** One line of a reply, with the ids that a gateway gave it. */
function part(log, { id, ...call }) {
  log.call(call).records.at(-1).message.id = id;
}

describe.each([
  ['one short id', () => ({ id: 'relay' })],
  ['one id that looks unique', () => ({ id: LOOKS_UNIQUE })],
  ['one long id of its own', () => ({ id: GATEWAYS })],
  ['two long ids in turn', (call) => ({ id: GATEWAYS + (call % 2) })],
  ['ids counted from 1', (call) => ({ id: `msg_${call}` })],
  ['no ids', () => ({})],
  ['only request ids', (call, log) => ({ requestId: `req_7f3a9c21b${log.id}${call}` })],
  ['one request id', () => ({ requestId: LOOKS_UNIQUE })],
])('a gateway that gives %s', (_, idsOf) => {
  /** Two lines of a reply have a result between them. */
  function converse(log, input) {
    log.prompt();
    part(log, { ...idsOf(1, log), input, content: [read('/a', 'call_0')] });
    result(log, 'call_0');
    part(log, { ...idsOf(1, log), input, content: [read('/b', 'call_0')] });
    result(log, 'call_0', true);
    part(log, { ...idsOf(2, log), input: input + 10, output: 1 });
    part(log, { ...idsOf(2, log), input: input + 10 });
    return log;
  }

  test('has each call of each session counted once', async () => {
    const home = scratchHome();
    converse(new ClaudeLog('a'), 1000).saveIn(home);
    converse(new ClaudeLog('b', { time: START + DAY_MS }), 2000).saveIn(home);
    const totals = { calls: 4, toolCalls: 4, toolErrors: 2, tokens: { input: 6020, output: 400 } };
    expect(await home.totals()).toMatchObject(totals);
    expect((await home.session('claude-code:b')).threads[0].toolCalls.map(({ call }) => call)).toEqual([0, 0]);
  });

  test.each([0, 5])("has a fork's copies from line %i on counted once", async (from) => {
    const home = scratchHome();
    const fork = converse(new ClaudeLog('a'), 1000).saveIn(home).fork('b', { marked: false });
    fork.records.splice(0, from);
    part(fork.prompt('Again.'), { ...idsOf(3, fork), input: 5000 });
    fork.saveIn(home);
    expect(await home.totals()).toMatchObject({ calls: 3, toolCalls: 2, tokens: { input: 7010 } });
  });

  test('has the same count when its log is read line by line', async () => {
    const home = scratchHome();
    const log = converse(new ClaudeLog('a'), 1000);
    for (const record of log.records) {
      home.append(log.file, [record]);
      await home.engine();
    }
    expect(await home.totals()).toMatchObject({ calls: 2, toolCalls: 2, toolErrors: 1, tokens: { input: 2010 } });
  });
});

describe("a gateway's long id", () => {
  function answered(log, ids = [GATEWAYS]) {
    for (const id of ids) part(log.prompt(), { id });
    return log;
  }
  const onDay = (day) => answered(new ClaudeLog(`day-${day}`, { time: START + day * DAY_MS }));

  test('counts again when it comes back after another', async () => {
    const home = scratchHome();
    answered(new ClaudeLog(), [GATEWAYS, `${GATEWAYS}1`, GATEWAYS, `${GATEWAYS}1`]).saveIn(home);
    expect(await home.totals()).toMatchObject({ calls: 4 });
  });

  test('counts in a parent and in its subagent', async () => {
    const home = scratchHome();
    answered(new ClaudeLog()).saveIn(home);
    answered(new ClaudeLog('session', { agentId: 'a1', isSidechain: true, time: START + 5000 })).saveIn(home);
    expect(await home.totals()).toMatchObject({ calls: 2 });
  });

  test('counts in each run of one script', async () => {
    const home = scratchHome();
    for (const day of [1, 2, 3]) onDay(day).saveIn(home);
    expect(await home.totals()).toMatchObject({ calls: 3 });
  });

  test("counts in two people's imports", async () => {
    const home = scratchHome();
    for (const [day, as] of ['one', 'two'].entries()) {
      const theirs = scratchHome();
      onDay(day).saveIn(theirs);
      await home.cli('import', await exportFrom(theirs, { as }));
    }
    expect(await home.totals()).toMatchObject({ calls: 2 });
  });

  test('counts after another session with it was forgotten', async () => {
    const home = scratchHome();
    await home.cli('forget', onDay(0).saveIn(home).id, '--yes');
    onDay(1).saveIn(home);
    expect(await home.totals()).toMatchObject({ calls: 1, sessions: 1 });
  });

  test('counts for each tool call, however late it is used again', async () => {
    const home = scratchHome();
    const log = new ClaudeLog().prompt();
    for (let i = 0; i < 10; i++) {
      const id = `call_k2j9x7q1m4n6b5v0c8z3a8f${i % 5}`;
      result(log.call({ content: [read('/a', id)] }), id, i >= 7);
    }
    log.saveIn(home);
    expect(await home.totals()).toMatchObject({ toolCalls: 10, toolErrors: 3 });
  });

  test('counts once in a fork whose parent was stored under the logged id, and has lost its log', async () => {
    const home = scratchHome();
    const parent = answered(new ClaudeLog()).saveIn(home);
    await changeReader(-1, (call) => ({ ...call, id: idOf(GATEWAYS) }));
    await home.engine();
    vi.restoreAllMocks();
    fs.rmSync(path.join(home.path, parent.file));
    parent.fork('fork', { marked: false }).prompt('More.').call().saveIn(home);
    expect(await home.totals()).toMatchObject({ calls: 2 });
  });
});

test('tool calls with no ids get their results in order', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call({ content: [read('/a'), read('/b')] });
  result(result(log), undefined, true).saveIn(home);
  const [{ toolCalls }] = (await home.session(log.key)).threads;
  expect(toolCalls.map(({ result }) => result.status)).toEqual(['ok', 'error']);
});

describe("a subagent that its parent's log relays", () => {
  function logs() {
    const sub = new ClaudeLog('session', { agentId: 'a1', isSidechain: true, time: START + 5000 });
    sub.prompt('Look.').bash('ls', { input: 20 }).bash('pwd', { input: 30 }).call({ input: 40 });
    const parent = new ClaudeLog().prompt();
    parent.call({ content: [{ type: 'tool_use', id: 'task', name: 'Task', input: { subagent_type: 'Explore' } }] });
    // Its last reply is never relayed.
    for (const message of sub.records.slice(0, -1))
      parent.line('progress', { parentToolUseID: 'task', data: { type: 'agent_progress', agentId: 'a1', message } });
    return { parent: result(parent, 'task'), sub };
  }

  test.each([
    ['is missing', 0, [20, 30]],
    ['is cut short', 3, [20, 30]],
    ['is whole', 6, [20, 30, 40]],
  ])('counts once when its own log %s', async (_, lines, inputs) => {
    const home = scratchHome();
    const { parent, sub } = logs();
    parent.saveIn(home);
    home.write(sub.file, sub.records.slice(0, lines));
    const [, thread] = (await home.session(parent.key)).threads;
    expect(thread).toMatchObject({ role: 'Explore', turns: [{}], toolCalls: [{ call: 0 }, { call: 1 }] });
    expect(thread.calls.map(({ fact }) => fact.input)).toEqual(inputs);
    expect(await home.totals()).toMatchObject({ userPrompts: 1, calls: inputs.length + 1 });
  });

  test('counts once in a fork, and is quoted', async () => {
    const home = scratchHome();
    const { parent } = logs();
    parent.saveIn(home).fork('fork').prompt('More.').call().saveIn(home);
    expect(await home.totals()).toMatchObject({ calls: 4, tokens: { input: 2050 } });
    const { excerpts } = await home.ask('callText', { session: parent.key, thread: 'a1', call: 0 });
    expect(excerpts[0].passages[0].text).toBe('Look.');
  });
});

test.each([
  ['a declined attempt with output', { type: 'message', model: 'claude-opus-4-8', output_tokens: 5 }, 1007],
  ['an attempt declined before any output', { type: 'message', model: 'claude-opus-4-8', output_tokens: 0 }, 1000],
  ['an earlier round of the same model', { type: 'message', model: MODEL, output_tokens: 5 }, 1000],
  ['a compaction', { type: 'compaction', output_tokens: 5 }, 1007],
])('%s in a reply brings its input to the right sum', async (_, iteration, input) => {
  const home = scratchHome();
  const iterations = [
    { ...iteration, input_tokens: 7 },
    { type: 'fallback_message', model: MODEL, input_tokens: 1000 },
  ];
  new ClaudeLog().prompt().call({ usage: { iterations } }).saveIn(home);
  expect(await home.totals()).toMatchObject({ tokens: { input }, unpricedCalls: 0 });
});

test('a reply whose usage is all zeros has an unknown cost', async () => {
  const home = scratchHome();
  new ClaudeLog().prompt().call({ input: 0, output: 0 }).saveIn(home);
  expect(await home.totals()).toMatchObject({ calls: 1, partialCalls: 1, costUsd: null, tokens: { input: null } });
});

test('what a person types meanwhile is a prompt, and what agents and programs send is none', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call();
  const queue = (prompt, fields) =>
    log.line('attachment', { attachment: { type: 'queued_command', commandMode: 'prompt', prompt, ...fields } });
  queue('Also this.');
  queue([{ type: 'text', text: 'And this.' }]);
  queue('Finished.', { commandMode: 'task-notification' });
  queue('Hello.', { origin: { kind: 'peer' } });
  queue('<teammate-message teammate_id="a">Done.</teammate-message>');
  log.prompt('<teammate-message teammate_id="a">Done.</teammate-message>').call().saveIn(home);
  const mate = new ClaudeLog('mate').prompt(
    '<teammate-message teammate_id="lead">\nRun the tests.\n</teammate-message>',
  );
  mate.call().saveIn(home);
  expect(await home.totals()).toMatchObject({ userPrompts: 3, calls: 3 });
  expect((await home.session(mate.key)).title).toBe('Run the tests.');
});

test.each([
  '.claude-work',
  'Library/Developer/Xcode/CodingAssistant/ClaudeAgentConfig',
  'Library/Application Support/Claude/claude-code-sessions/a/b/.claude',
  'AppData/Local/Packages/Claude_1/LocalCache/Roaming/Claude/claude-code-sessions/a/.claude',
])('logs are found in %s', async (folder) => {
  const home = scratchHome();
  home.write(`${folder}/projects/-work-shop/session.jsonl`, new ClaudeLog().prompt().call().records);
  expect(await home.totals()).toMatchObject({ calls: 1 });
});

test('records that share a line are all read', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call().prompt().call();
  home.write(log.file, `${jsonLines(log.records).replaceAll('\n', '')}\n`);
  expect(await home.totals()).toMatchObject({ calls: 2, userPrompts: 2 });
});

test.each([
  ['is met', { input: 2000, output: 200 }, null],
  ['holds side calls', { input: 2500, output: 250 }, null],
  ['falls short', { input: 1500, output: 150 }, { loggedTokens: 1650, countedTokens: 2200 }],
])('a running total that %s', async (_, total, mismatch) => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call().prompt().call();
  log.total({ [MODEL]: total }, { startTime: START }).saveIn(home);
  expect((await home.session(log.key)).mismatch).toEqual(mismatch);
});

test('a running total that lacks a model is a mismatch', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call().prompt().call({ model: 'claude-opus-4-8' });
  log.total({ [MODEL]: { input: 1000, output: 100 } }, { startTime: START }).saveIn(home);
  expect((await home.session(log.key)).mismatch).toEqual({ loggedTokens: 1100, countedTokens: 2200 });
});
