import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { callsOf, toolCallsOf } from '../../../src/model/session';
import { pi } from '../../../src/readers/pi';
import { jsonLines, scratchHome } from '../../support/home';

const START = Date.UTC(2026, 2, 1, 9);
const at = (second) => new Date(START + second * 1000).toISOString();
const fileOf = (id) => `.pi/agent/sessions/--work-shop--/2026-03-01T09-00-00-000Z_${id}.jsonl`;
const header = (id, second = 0, more = {}) => ({
  type: 'session',
  id,
  timestamp: at(second),
  cwd: '/work/shop',
  ...more,
});
const message = (second, fields) => ({
  type: 'message',
  timestamp: at(second),
  message: { timestamp: START + second * 1000, ...fields },
});
const user = (second, text) => message(second, { role: 'user', content: [{ type: 'text', text }] });
const usage = { input: 10, output: 20, cacheRead: 300, cacheWrite: 40, cost: { total: 0.25 } };
const zeros = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, cost: { total: 0 } };
const reply = (second, more = {}) =>
  message(second, {
    role: 'assistant',
    provider: 'anthropic',
    model: 'claude-sonnet-4-5',
    usage,
    stopReason: 'stop',
    content: [{ type: 'text', text: 'Done.' }],
    ...more,
  });
const tool = (second, name, args, text, isError = false) => [
  reply(second, { stopReason: 'toolUse', content: [{ type: 'toolCall', id: 'call_0', name, arguments: args }] }),
  message(second + 1, {
    role: 'toolResult',
    toolCallId: 'call_0',
    toolName: name,
    content: [{ type: 'text', text }],
    isError,
  }),
];
const asTree = (entries) =>
  entries.map((entry, i) => ({ ...entry, id: `e${i}`, parentId: i > 0 ? `e${i - 1}` : null }));
const marksOf = (session) => session.threads[0].marks.map(({ fact }) => fact.kind);

async function sessionWith(entries) {
  const home = scratchHome();
  home.write(fileOf('a'), [header('a'), ...entries]);
  return home.session('pi:a');
}

test('a session has its title, project, tokens and logged cost', async () => {
  const session = await sessionWith([user(0, '/modle'), user(1, 'Fix the cart'), reply(2)]);
  expect(session).toMatchObject({ title: 'Fix the cart', project: '/work/shop' });
  expect(callsOf(session)).toMatchObject([
    { costUsd: 0.25, fact: { input: 10, cacheRead: 300, cacheWrite: 40, output: 20, reasoning: null, stop: 'end' } },
  ]);
  expect(marksOf(session)).toEqual(['turn-end']);
});

test('a name replaces the title, and a logged zero is priced', async () => {
  const session = await sessionWith([
    user(1, 'Hi'),
    reply(2, { usage: { ...usage, cost: { total: 0 } } }),
    { type: 'session_info', name: 'Cart' },
  ]);
  expect(session.title).toBe('Cart');
  expect(callsOf(session)[0].costSource).toBe('catalog');
});

test('a request that broke before any reply is no call, and one that broke later has unknown tokens', async () => {
  const session = await sessionWith([
    user(1, 'Go'),
    reply(2, { usage: zeros, content: [], stopReason: 'error', errorMessage: 'You have hit your usage limit' }),
    reply(3, { usage: zeros, stopReason: 'aborted' }),
  ]);
  expect(callsOf(session)).toMatchObject([{ fact: { input: null, partial: true, stop: 'aborted' } }]);
  expect(session.threads[0].marks).toMatchObject([
    { fact: { kind: 'api-error', label: 'limit' } },
    { fact: { kind: 'interrupt' } },
  ]);
});

test('tool calls that share an id keep their own results and changes', async () => {
  const session = await sessionWith([
    user(1, 'Go'),
    ...tool(2, 'bash', { command: 'npm test' }, '1 failed\n\nCommand exited with code 2', true),
    ...tool(4, 'edit', { path: 'a.js', oldText: 'one', newText: 'two' }, 'Replaced'),
    ...tool(6, 'edit', { path: 'a.js', edits: [{ oldText: 'two', newText: 'one' }] }, 'Replaced'),
    ...tool(8, 'bash', { command: 'sleep 9' }, 'Command aborted', true),
  ]);
  const [check, edit, revert, stopped] = toolCallsOf(session);
  expect(check).toMatchObject({ call: 0, fact: { action: 'check' }, result: { status: 'error', exitCode: 2 } });
  expect(edit.changes).toMatchObject([{ path: '/work/shop/a.js', lines: -revert.changes[0].lines }]);
  expect(stopped.result.status).toBe('interrupted');
});

test('compactions, abandoned branches and usage outside replies are kept', async () => {
  const entries = asTree([
    user(1, 'Go'),
    reply(2),
    { type: 'compaction', timestamp: at(3), summary: 'So far', tokensBefore: 9000, usage },
    { type: 'usage', timestamp: at(4), kind: 'cache_warm', usage },
    user(5, 'Another way'),
  ]);
  entries[4].parentId = 'e1';
  const session = await sessionWith(entries);
  expect(callsOf(session).map(({ fact }) => [fact.purpose, fact.model])).toEqual(
    [null, 'compaction', 'side'].map((purpose) => [purpose, 'claude-sonnet-4-5']),
  );
  expect(marksOf(session)).toEqual(['turn-end', 'compaction', 'rewind']);
});

describe('counting once', () => {
  const history = [user(1, 'Fix the cart'), ...tool(2, 'read', { path: 'a.js' }, 'text'), reply(4)];
  const fork = (key) => [
    header('b', 60, { [key]: `C:\\Users\\dev\\${fileOf('a').replaceAll('/', '\\')}` }),
    ...history,
    user(61, 'More'),
    reply(62),
  ];

  test.each([
    ['branchedFrom', true],
    ['parentSession', true],
    ['parentSession', false],
  ])('a fork by %s, with its parent present: %s', async (key, hasParent) => {
    const home = scratchHome();
    if (hasParent) home.write(fileOf('a'), [header('a'), ...history]);
    home.write(fileOf('b'), fork(key));
    const [parent, child] = [await home.session('pi:a'), await home.session('pi:b')];
    expect([parent, child].map((session) => [callsOf(session).length, toolCallsOf(session).length])).toEqual([
      [2, 1],
      [1, 0],
    ]);
    expect(parent).toMatchObject({ parent: null, project: '/work/shop', title: 'Fix the cart', endedAt: START + 4000 });
    expect(child).toMatchObject({ parent: 'a', startedAt: START + 61_000 });
  });

  test('a file that pi upgrades to a tree', async () => {
    const home = scratchHome();
    home.write(fileOf('a'), [header('a'), ...history]);
    await home.engine();
    home.write(fileOf('a'), [header('a', 0, { version: 3 }), ...asTree(history)]);
    expect(await home.totals()).toMatchObject({ calls: 2, costUsd: 0.5 });
  });

  test('a file read in pieces', async () => {
    const text = jsonLines(fork('parentSession'));
    const home = scratchHome();
    for (let from = 0; from < text.length; from += 331) {
      home.append(fileOf('b'), text.slice(from, from + 331));
      await home.engine();
    }
    expect(await home.totals()).toMatchObject({ calls: 3, costUsd: 0.75 });
    expect(toolCallsOf(await home.session('pi:a'))).toMatchObject([{ result: { status: 'ok' } }]);
  });
});

test('an edit is quoted as a diff', async () => {
  const home = scratchHome();
  const file = home.write(fileOf('a'), [
    header('a'),
    ...tool(2, 'edit', { path: 'a.js', oldText: 'one', newText: 'two' }, 'Replaced'),
  ]);
  const { formats } = await pi.load();
  expect(formats.session.quote(file, [fs.readFileSync(file).indexOf('\n') + 1])[0]).toEqual([
    { kind: 'tool-call', tool: 'edit', syntax: 'diff', text: ' a.js\n-one\n+two' },
  ]);
});

test('the environment adds places', () => {
  const roots = pi.roots({ path: '/h', env: { PI_CODING_AGENT_DIR: '/agent', PI_CODING_AGENT_SESSION_DIR: '/logs' } });
  expect(roots.map(({ path }) => path.replaceAll('\\', '/'))).toEqual([
    '/logs',
    '/agent/sessions',
    '/h/.pi/agent/sessions',
    '/h/.omp/agent/sessions',
  ]);
});

test.each([
  ['one id', 'call_0'],
  ['no id', undefined],
])('a reply’s tool calls with %s each have their own result', async (_, id) => {
  const content = ['ls', 'pwd'].map((command) => ({ type: 'toolCall', id, name: 'bash', arguments: { command } }));
  const results = [true, false].map((isError) =>
    message(3, { role: 'toolResult', toolCallId: id, content: [], isError }),
  );
  const session = await sessionWith([user(1, 'Go'), reply(2, { stopReason: 'toolUse', content }), ...results]);
  expect(toolCallsOf(session).map(({ fact, result }) => [fact.verb, result.status])).toEqual([
    ['ls', 'error'],
    ['pwd', 'ok'],
  ]);
});
