import { describe, expect, test } from 'vitest';
import { resolvePath } from '../../../src/model/paths';
import { START } from '../../support/claude-log';
import { codexId, CodexLog } from '../../support/codex-log';
import { scratchHome } from '../../support/home';

const PARENT = codexId(100);
const SPAWNED = { source: { subagent: { thread_spawn: { parent_thread_id: PARENT } } } };
const FORKED = { forked_from_id: PARENT };
const older = (order = 100, meta = {}) => new CodexLog(order, { usageRecords: false, ...meta });
const without = (log, isGone) => Object.assign(log, { records: log.records.filter((record) => !isGone(record)) });

const TURNS = {
  'ordered ids': (order) => ({ turn_id: codexId(order) }),
  'random ids that sort last': (order) => ({ turn_id: `f0000${order}-0000-4000-8000-000000000000` }),
  'random ids that sort first': (order) => ({ turn_id: `00000${order}-0000-4000-8000-000000000000` }),
  'no ids': () => ({}),
};

describe.each(Object.entries(TURNS))('a copy whose turns have %s counts once', (_, turn) => {
  const parentLog = (meta) =>
    older(100, meta).prompt('One.', turn(101)).command('ls').prompt('Two.', turn(102)).reply({ input: 2000 });
  const childLog = (order, meta, parent) =>
    older(order, { ...meta, time: START + order * 1000 })
      .copy(parent)
      .prompt('Three.', turn(order + 1))
      .reply({ input: order });

  test.each([
    ['a fork', FORKED, 3],
    ['a fork with usage records', { ...FORKED, usageRecords: true }, 3],
    ['a subagent', { ...FORKED, ...SPAWNED }, 2],
    ['a subagent that names no fork', SPAWNED, 2],
  ])('in %s, which is read first', async (_, meta, userPrompts) => {
    const home = scratchHome();
    const parent = parentLog({ usageRecords: meta.usageRecords ?? false });
    const child = childLog(200, meta, parent).saveIn(home);
    await home.engine();
    parent.saveIn(home);
    expect(await home.totals()).toMatchObject({ calls: 3, toolCalls: 1, userPrompts, tokens: { input: 3200 } });
    expect((await home.session(userPrompts === 3 ? child.key : parent.key)).mismatch).toBeNull();
  });

  test('in a subagent whose log says nothing of the copy', async () => {
    const home = scratchHome();
    const parent = without(parentLog().saveIn(home), ({ type }) => type === 'session_meta');
    childLog(200, SPAWNED, parent).saveIn(home);
    expect(await home.totals()).toMatchObject({ calls: 3, toolCalls: 1, tokens: { input: 3200 } });
  });

  test('in a fork of a fork, with no line that starts a turn', async () => {
    const home = scratchHome();
    const parent = parentLog();
    const child = childLog(200, FORKED, parent);
    for (const log of [parent, child, childLog(300, { forked_from_id: child.id }, child)]) {
      log.records.forEach(({ payload }, i) => {
        if (payload.type === 'task_started') log.records[i + 1].payload.turn_id = payload.turn_id;
      });
      without(log, ({ payload }) => payload.type === 'task_started').saveIn(home);
    }
    expect(await home.totals()).toMatchObject({ calls: 4, userPrompts: 4, tokens: { input: 3500 } });
  });
});

test("a fork's first turn is its own although it shares the thread's millisecond and sorts first", async () => {
  const home = scratchHome();
  const fork = older(200, FORKED).copy(older().prompt().reply());
  fork.prompt('Mine.', { turn_id: fork.id.replace(/200$/, '001') }).reply({ input: 7 });
  fork.saveIn(home);
  expect(await home.totals()).toMatchObject({ calls: 1, tokens: { input: 7 } });
});

test("a fork's turn after the clock went back is its own", async () => {
  const home = scratchHome();
  const fork = older(200, FORKED).copy(older().prompt().reply().saveIn(home));
  fork.time = Date.parse('2026-01-01');
  fork.prompt('Mine.', { turn_id: codexId(50) }).reply({ input: 7 });
  fork.saveIn(home);
  expect(await home.totals()).toMatchObject({ calls: 2, userPrompts: 2, tokens: { input: 1007 } });
});

test('turns that were imported from another agent only fill the context', async () => {
  const home = scratchHome();
  const imported = (order) => older(order).prompt('Old.', { turn_id: 'external-import-turn-1' });
  imported(100).saveIn(home);
  imported(200).prompt('New.').reply().saveIn(home);
  expect(await home.totals()).toMatchObject({ sessions: 1, userPrompts: 1, calls: 1 });
});

test.each([
  ['0', 'call_0'],
  ['resp_7f3a9c21b4d5e6f708192a3b', 'call_0'],
  ['resp_1', 'call_7f3a9c21b4d5e6f708192a3b'],
  [undefined, undefined],
])('calls that all have the id %s stay apart, as do tool calls with %s', async (id, toolId) => {
  const home = scratchHome();
  for (const order of [100, 200]) {
    const log = new CodexLog(order, { time: START + order * 1000 }).prompt().command('make', 2).command('make');
    for (const [i, { payload }] of log.records.entries()) {
      if (payload.call_id) payload.call_id = toolId;
      if (payload.usage) Object.assign(payload, { response_id: id, usage: { input_tokens: order + i } });
    }
    log.saveIn(home);
  }
  expect(await home.totals()).toMatchObject({ calls: 4, toolCalls: 4, toolErrors: 2 });
});

describe('the running total', () => {
  async function check(log) {
    const home = scratchHome();
    log.saveIn(home);
    const { calls, tokens } = await home.totals();
    return { calls, input: tokens.input, mismatch: (await home.session(log.key)).mismatch };
  }
  const moved = (log, by) => Object.assign(log, { total: { ...log.total, input_tokens: log.total.input_tokens + by } });

  test('gives the calls where no last usage is logged', async () => {
    const log = older().prompt().reply({ cached: 400 }).reply({ input: 3000, cached: 900 });
    for (const { payload } of log.records) delete payload.info?.last_token_usage;
    expect(await check(log)).toEqual({ calls: 2, input: 2700, mismatch: null });
  });

  test.each([
    [500, true],
    [500, false],
    [-500, true],
    [-500, false],
  ])('is a mismatch when it is off by %i, with usage records: %s', async (by, usageRecords) => {
    const log = moved(older(100, { usageRecords }).prompt().reply(), by).reply();
    expect(await check(log)).toEqual({
      calls: 2,
      input: 2000,
      mismatch: { loggedTokens: 2200 + by, countedTokens: 2200 },
    });
  });

  test('may start again when a session is resumed', async () => {
    const log = older().prompt().reply();
    log.total = older().total;
    expect(await check(log.prompt().reply({ input: 5000 }))).toEqual({ calls: 2, input: 6000, mismatch: null });
  });

  test('shows what an interrupted reply used', async () => {
    const log = older().prompt().reply().item('reasoning').event('turn_aborted');
    expect(await check(moved(log, 500).prompt().reply())).toEqual({ calls: 2, input: 2500, mismatch: null });
  });
});

test('a provider that reports no usage has an unknown cost', async () => {
  const home = scratchHome();
  older().prompt().reply({ input: 0, output: 0 }).event('task_complete').saveIn(home);
  expect(await home.totals()).toMatchObject({ calls: 1, partialCalls: 1, costUsd: null });
});

test.each([
  ['\\\\?\\C:\\Work\\Shop', 'c:/work/shop'],
  ['//?/c:/work/shop', 'c:/work/shop'],
  ['\\\\?\\UNC\\server\\share\\shop', '//server/share/shop'],
])('the folder %s is %s', (logged, folder) => expect(resolvePath(logged)).toBe(folder));

test.each(['.codex-work', 'Library/Developer/Xcode/CodingAssistant/codex'])('logs are found in %s', async (folder) => {
  const home = scratchHome();
  const log = older().prompt().reply();
  home.write(log.file.replace('.codex', folder), log.records);
  expect(await home.totals()).toMatchObject({ calls: 1 });
});

describe("a gateway's long ids", () => {
  function withIds(log) {
    let calls = 0;
    for (const { payload } of log.records) {
      if (payload.response_id) payload.response_id = `chatcmpl-7f3a9c21b4d5e6f708192a3b${calls++ % 2}`;
      if (payload.call_id) payload.call_id = 'call_k2j9x7q1m4n6b5v0c8z3a8f1';
    }
    return log;
  }
  const script = (order) =>
    new CodexLog(order)
      .prompt('One.', TURNS['random ids that sort last'](order + 1))
      .command('ls', { input: 10 })
      .reply({ input: 20 })
      .reply({ input: 30 });

  test('count each time that they come back, in one session or another', async () => {
    const [home, clean] = [scratchHome(), scratchHome()];
    for (const order of [100, 200]) {
      withIds(script(order)).saveIn(home);
      script(order).saveIn(clean);
    }
    expect(await home.totals()).toMatchObject({ calls: 6, toolCalls: 2, tokens: (await clean.totals()).tokens });
  });

  test("count once in a fork's copy", async () => {
    const home = scratchHome();
    const parent = withIds(script(100)).saveIn(home);
    const fork = new CodexLog(200, { ...FORKED, time: START + 200_000 }).copy(parent);
    fork.prompt('Two.').reply().saveIn(home);
    expect(await home.totals()).toMatchObject({ calls: 4, toolCalls: 1 });
  });
});
