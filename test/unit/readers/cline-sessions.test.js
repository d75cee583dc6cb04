import { expect, test } from 'vitest';
import { callsOf, toolCallsOf } from '../../../src/model/session';
import { readerOf } from '../../../src/readers';
import { CLINE, ms, request, say, writeTask } from '../../support/cline-log';
import { scratchHome } from '../../support/home';

const iso = (second) => new Date(ms(second)).toISOString();
const metricsOf = (count) => ({
  inputTokens: 350 * count,
  outputTokens: 20 * count,
  cacheReadTokens: 300 * count,
  cacheWriteTokens: 40 * count,
  cost: 0.25 * count,
});
const user = (second, content) => ({ id: `u${second}`, role: 'user', ts: ms(second), content });
const reply = (second, content = 'Done.') => ({
  id: `a${second}`,
  role: 'assistant',
  ts: ms(second),
  content,
  modelInfo: { id: 'anthropic/claude-sonnet-4.5', provider: 'cline' },
  metrics: metricsOf(1),
});
const tool = (second, name, input, content) => [
  reply(second, [{ type: 'tool_use', id: 'call_0', name, input }]),
  user(second + 1, [{ type: 'tool_result', tool_use_id: 'call_0', name, content }]),
];
const forkOf = (id) => ({ fork: { forkedFromSessionId: id, forkedAt: iso(50) } });
const history = [
  user(1, '<user_input mode="act">Fix the cart</user_input>'),
  ...tool(2, 'read_files', { files: [{ path: 'a.js' }] }, 'text'),
  reply(4),
];

const write = (home, id, name, document) =>
  home.write(`.cline/data/sessions/${id}/${name}.json`, JSON.stringify(document));
function writeSession(home, id, messages, metadata = {}) {
  write(home, id, id, {
    started_at: iso(20),
    cwd: '/work/shop',
    interactive: true,
    metadata: { usage: metricsOf(9), ...metadata },
  });
  return write(home, id, `${id}.messages`, { agent: 'lead', system_prompt: `You are in session ${id}.`, messages });
}

test('a session has its calls, tools and subagents, and its manifest adds no usage', async () => {
  const home = scratchHome();
  writeSession(home, 'a', [
    ...history,
    ...tool(5, 'run_commands', { commands: ['ls', 'npm test'] }, [
      { result: 'a.js', success: true },
      { result: 'no', error: 'Command exited with code 1', success: false },
    ]),
    ...tool(
      7,
      'editor',
      { path: 'a.js', old_text: 'one', new_text: 'two' },
      '{"query":"edit:a.js","result":"Error handling edited","success":true}',
    ),
  ]);
  write(home, 'a', 'helper.messages', { agent: 'subagent', messages: [user(10, 'Look around'), reply(11)] });
  const session = await home.session('cline:a');
  expect(session).toMatchObject({
    title: 'Fix the cart',
    project: '/work/shop',
    threads: [{}, { role: 'subagent', title: 'Look around' }],
  });
  expect(await home.totals()).toMatchObject({
    calls: 5,
    costUsd: 1.25,
    tokens: { input: 50, cacheRead: 1500, cacheWrite: 200 },
  });
  expect(toolCallsOf(session)).toMatchObject([
    { fact: { reads: ['/work/shop/a.js'] } },
    { fact: { action: 'check' }, result: { status: 'error', exitCode: 1 } },
    { result: { status: 'ok' }, changes: [{ path: '/work/shop/a.js' }] },
  ]);
});

test("Cline's own reminder begins no turn, and submitting ends one", async () => {
  const home = scratchHome();
  const reminder = { ...user(2, 'This run is not complete.'), metadata: { userRunSpan: 0 } };
  writeSession(home, 'a', [user(1, 'Go'), reminder, ...tool(3, 'submit_and_exit', { summary: 'Done.' }, 'ok')]);
  const [{ turns, calls }] = (await home.session('cline:a')).threads;
  expect(turns).toHaveLength(1);
  expect(calls).toMatchObject([{ fact: { stop: 'end' } }]);
});

test('the compacted view adds a compaction and no usage', async () => {
  const home = scratchHome();
  writeSession(home, 'a', [...history, user(5, 'More'), reply(6)]);
  const summary = { role: 'user', content: 'So far', metadata: { kind: 'compaction_summary', tokensBefore: 9000 } };
  write(home, 'a', 'a.compaction', { source_message_count: 4, messages: [summary, reply(4)] });
  const [{ calls, marks }] = (await home.session('cline:a')).threads;
  expect(calls).toHaveLength(3);
  expect(marks.filter(({ fact }) => fact.kind === 'compaction')).toMatchObject([
    { afterCalls: 2, fact: { amount: 9000 } },
  ]);
});

test.each([true, false])('two forks count their copies once, with the parent present: %s', async (hasParent) => {
  const home = scratchHome();
  if (hasParent) writeSession(home, 'p', history);
  writeSession(home, 'b', [...history, user(60, 'More'), reply(61)], forkOf('p'));
  writeSession(home, 'c', history, forkOf('p'));
  const parent = await home.session('cline:p');
  expect(parent).toMatchObject({ title: 'Fix the cart', project: '/work/shop', parent: null, endedAt: ms(4) });
  expect(parent.threads[0].contextPieces.filter(({ part }) => part === 'system')).toHaveLength(1);
  expect([callsOf(parent).length, callsOf(await home.session('cline:b')).length]).toEqual([2, 1]);
  expect(await home.totals()).toMatchObject({ calls: 3, costUsd: 0.75 });
});

test.each([
  ['legacyTask', true, 3],
  ['migratedFromLegacyTask', true, 3],
  ['legacyTask', false, 1],
])(
  'a session marked %s and its fork count the old task once, with its folder present: %s',
  async (flag, hasFolder, calls) => {
    const home = scratchHome();
    if (hasFolder) writeTask(home, CLINE, '1', [say(0, 'task', 'Fix the cart'), request(1), request(2)]);
    const messages = [
      { role: 'user', content: 'Fix the cart' },
      { role: 'assistant', content: 'Done.', metrics: metricsOf(2) },
      user(30, 'More'),
      reply(31),
    ];
    writeSession(home, '1', messages, { [flag]: true });
    writeSession(home, 'b', messages, forkOf('1'));
    expect(await home.totals()).toMatchObject({ calls, costUsd: 0.75, tokens: { input: 30, output: 60 } });
    expect((await home.session('cline:1')).threads[0].turns.map(({ startedAt }) => startedAt)).toEqual(
      hasFolder ? [ms(0), ms(30)] : [ms(30)],
    );
  },
);

test('a half-written file keeps the last good result', async () => {
  const home = scratchHome();
  const file = writeSession(home, 'a', history);
  await home.engine();
  home.write(file, '{"messages":[');
  expect((await home.totals()).calls).toBe(2);
});

test('a result is quoted, and the environment adds places', async () => {
  const cline = readerOf('cline');
  const file = writeSession(scratchHome(), 'a', history);
  expect((await cline.load()).formats.messages.quote(file, [2])[0]).toEqual([
    { kind: 'tool-result', tool: 'read_files', syntax: 'text', text: 'text' },
  ]);
  const roots = cline.roots({
    path: '/h',
    env: { CLINE_SESSION_DATA_DIR: '/logs', CLINE_DATA_DIR: '/data', CLINE_DIR: '/cline' },
  });
  expect(roots.map(({ path }) => path.replaceAll('\\', '/'))).toEqual(
    expect.arrayContaining(['/logs', '/data/sessions', '/data/tasks', '/cline/data/sessions']),
  );
});

test('what was imported from another agent is not billed again, nor by a fork', async () => {
  const home = scratchHome();
  const importedFrom = { tool: 'claude-code', importedAt: iso(30) };
  writeSession(home, 'a', history, { importedFrom });
  expect(await home.totals()).toMatchObject({ sessions: 0, calls: 0 });
  const continued = [...history, user(40, 'Go on'), reply(41)];
  writeSession(home, 'a', continued, { importedFrom });
  writeSession(home, 'b', [...continued, user(60, 'Another way'), reply(61)], forkOf('a'));
  expect(await home.totals()).toMatchObject({ calls: 2, userPrompts: 2, toolCalls: 0, costUsd: 0.5 });
});

test.each([
  ['one id', 'call_0'],
  ['no id', undefined],
])('a reply’s tool calls with %s each have their own result', async (_, id) => {
  const home = scratchHome();
  const uses = ['ls', 'pwd'].map((command) => ({
    type: 'tool_use',
    id,
    name: 'run_commands',
    input: { commands: [command] },
  }));
  const results = [true, false].map((is_error) => ({
    type: 'tool_result',
    tool_use_id: id,
    content: 'text',
    is_error,
  }));
  writeSession(home, 'a', [history[0], reply(2, uses), user(3, results)]);
  expect(toolCallsOf(await home.session('cline:a')).map(({ fact, result }) => [fact.verb, result.status])).toEqual([
    ['ls', 'error'],
    ['pwd', 'ok'],
  ]);
});
