import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { geminiCli } from '../../../src/readers/gemini-cli';
import { scratchHome } from '../../support/home';

const CHATS = '.gemini/tmp/shop/chats';
const at = (seconds) => new Date(Date.UTC(2026, 5, 1, 0, 0, seconds)).toISOString();
const header = (sessionId, seconds = 0, kind = 'main') => ({ sessionId, startTime: at(seconds), kind });
const message = (type) => (id, seconds, content) => ({ id, timestamp: at(seconds), type, content });
const user = (id, seconds, text) => message('user')(id, seconds, [{ text }]);
const reply = (id, seconds, content, toolCalls) => ({
  ...message('gemini')(id, seconds, content),
  tokens: { input: 1000, cached: 600, output: 20, thoughts: 5, tool: 0 },
  model: 'gemini-2.5-pro',
  toolCalls,
});
const tool = (name, args, output, more) => ({
  id: name,
  name,
  args,
  status: 'success',
  result: [{ functionResponse: { response: { output } } }],
  ...more,
});
const shell = (output) => tool('run_shell_command', { command: 'npm test' }, output);

const ASK = user('u1', 1, 'Fix the total.');
const ANSWER = reply('g1', 2, 'Done.');
const mainOf = async (home, id = 'a') => (await home.session(`gemini-cli:${id}`)).threads[0];
const marksOf = ({ marks }) => marks.map(({ fact }) => fact.kind);

function homeWith(...lines) {
  const home = scratchHome();
  home.write('.gemini/tmp/shop/.project_root', '/srv/shop\n');
  home.write(`${CHATS}/session-a.jsonl`, [header('a'), ...lines]);
  return home;
}

test('a reply that is written three times is one call, with thoughts in its output', async () => {
  const read = tool('read_file', { file_path: 'cart.js' }, 'let total;');
  const home = homeWith(
    user('context', 0, '<session_context>\nFolders'),
    ASK,
    reply('g1', 2, ''),
    reply('g1', 2, '', [{ ...read, status: 'scheduled', result: undefined }]),
    reply('g1', 2, '', [read]),
    message('user')('u2', 3, read.result),
    reply('g2', 4, 'Done.'),
    { $set: { summary: 'Cart totals' } },
  );
  expect(await home.totals()).toMatchObject({
    calls: 2,
    userPrompts: 1,
    toolCalls: 1,
    tokens: { input: 800, cacheRead: 1200, cacheWrite: null, output: 50, reasoning: 10 },
  });
  const { title, project, threads } = await home.session('gemini-cli:a');
  expect([title, project]).toEqual(['Cart totals', '/srv/shop']);
  expect(threads[0].calls.map(({ fact }) => fact.stop)).toEqual(['tool', 'end']);
  expect(threads[0].toolCalls[0].fact.reads).toEqual(['/srv/shop/cart.js']);
  const { excerpts } = await home.ask('callText', { session: 'gemini-cli:a', thread: '', call: 0 });
  expect(excerpts.at(-1).passages.at(-1)).toMatchObject({ kind: 'tool-result', text: 'let total;' });
});

describe('a shell command', () => {
  const resultsOf = async (...outputs) => {
    const replies = outputs.map((output, i) => reply(`g${i}`, 2 + i, '', [shell(output)]));
    return (await mainOf(homeWith(ASK, ...replies))).toolCalls.map(({ result }) => result);
  };

  test.each([
    ['<untrusted_context>\nOutput: no\nExit Code: 2\nProcess Group PGID: 7\n</untrusted_context>', 'error', 2],
    ['<untrusted_context>\nOutput: log\nExit Code: 2\nok\nProcess Group PGID: 7\n</untrusted_context>', 'ok', 0],
    [
      'Output: ok\nError: (none)\nExit Code: 0\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 7',
      'ok',
      0,
    ],
    ['Output: \nError: (none)\nExit Code: (none)\nSignal: 9\nBackground PIDs: (none)', 'error', null],
  ])('that says %j is %s', async (output, status, exitCode) => {
    expect(await resultsOf(output)).toMatchObject([{ status, exitCode }]);
  });

  test('has the same output whatever its process id', async () => {
    const results = await resultsOf(
      ...['a\nProcess Group PGID: 7', 'a\nProcess Group PGID: 8', 'b'].map((end) => `Output: ${end}`),
    );
    expect(results.map(({ hash }) => hash === results[0].hash)).toEqual([true, true, false]);
  });
});

describe('a compression counts once, and its copies are no prompts', () => {
  const kept = [user('s', 10, 'So far: <state_snapshot>…'), user('u1-copy', 10, 'Fix the total.')];
  const next = [user('u2', 10, 'Go on.'), reply('g2', 12, 'Yes.')];

  test.each([
    ['as lines', [...kept, { $patch: { removeIds: ['u1', 'g1'] } }, ...next]],
    ['as a whole list', [{ $set: { messages: kept } }, ...next, { $set: { messages: [...kept, next[0]] } }]],
  ])('%s', async (_, lines) => {
    const home = homeWith(ASK, ANSWER, ...lines);
    expect(await home.totals()).toMatchObject({ calls: 2, userPrompts: 2 });
    const main = await mainOf(home);
    expect(marksOf(main)).toEqual(['compaction']);
    expect(main.contextPieces.map(({ kind }) => kind).join()).toBe('user,assistant,summary,summary,user,assistant');
  });
});

test.each([
  ['a rewind', [{ $rewindTo: 'u1' }], ['rewind']],
  ['a headless failure', [user('u2', 3, 'More.'), { $rewindTo: 'u2' }], ['rewind', 'api-error']],
  ['an API error', [message('error')('e', 3, '[API Error: 500]')], ['api-error']],
  ['an interrupt', [message('info')('i', 3, 'Request cancelled.')], ['interrupt']],
])('%s is marked, and takes no call away', async (_, lines, marks) => {
  const main = await mainOf(homeWith(ASK, ANSWER, ...lines));
  expect([marksOf(main), main.calls.length]).toEqual([marks, 1]);
});

test('imported messages stay with the session that began first, even if that goes on later', async () => {
  const home = homeWith(ASK, ANSWER, user('u3', 50, 'Later.'), reply('g3', 51, 'Yes.'));
  home.write(`${CHATS}/session-0.jsonl`, [header('0', 20), ASK, ANSWER, user('u2', 21, 'Or?'), reply('g2', 22, 'No.')]);
  expect((await mainOf(home)).calls).toHaveLength(2);
  expect(await home.session('gemini-cli:0')).toMatchObject({ parent: 'a', threads: [{ calls: [{}] }] });
});

test('a subagent is a thread of its parent’s session', async () => {
  const home = homeWith(
    ASK,
    reply('g1', 2, '', [tool('invoke_agent', { agent_name: 'scout' }, 'ok', { agentId: 'b' })]),
  );
  home.write(`${CHATS}/a/b.jsonl`, [header('b', 3, 'subagent'), user('t', 3, 'Look.'), reply('g2', 4, 'Seen.')]);
  expect(await home.totals()).toMatchObject({ calls: 2, userPrompts: 1 });
  expect((await home.session('gemini-cli:a')).threads[1]).toMatchObject({ id: 'b', role: 'scout' });
});

describe('a chat that is one document', () => {
  const replace = (id, seconds, old_string, new_string) =>
    reply(id, seconds, '', [tool('replace', { file_path: '/srv/shop/src/cart.js', old_string, new_string }, 'ok')]);
  const messages = [message('user')('u1', 1, 'Fix the total.'), replace('g1', 2, 'a', 'b'), replace('g2', 3, 'b', 'a')];
  const chatsOf = (project) => `.gemini/tmp/${createHash('sha256').update(project).digest('hex')}/chats`;

  function documentHome(project) {
    const home = scratchHome();
    home.write(`${chatsOf(project)}/session-a.json`, JSON.stringify({ ...header('a'), messages }, null, 2));
    return home;
  }

  test('finds its project by its hash, else by the files that it touched', async () => {
    expect((await documentHome('/srv/shop').session('gemini-cli:a')).project).toBe('/srv/shop');
    expect((await documentHome('/moved').session('gemini-cli:a')).project).toBe('/srv/shop/src');
  });

  test('has its title, edits and text', async () => {
    const home = documentHome('/srv/shop');
    expect((await home.session('gemini-cli:a')).title).toBe('Fix the total.');
    expect((await home.ask('waste')).findings.map(({ kind }) => kind)).toContain('edit-revert');
    const { excerpts } = await home.ask('callText', { session: 'gemini-cli:a', thread: '', call: 1 });
    expect(excerpts[0].passages[0]).toMatchObject({ syntax: 'diff', text: ' /srv/shop/src/cart.js\n-b\n+a' });
  });

  test('counts once beside the lines that it was resumed into', async () => {
    const home = documentHome('/srv/shop');
    home.write(`${chatsOf('/srv/shop')}/session-a.jsonl`, [header('a'), ...messages, reply('g3', 9, 'Done.')]);
    expect(await home.totals()).toMatchObject({ calls: 3, toolCalls: 2, userPrompts: 1 });
  });
});

test('usage that is logged as zeros is unknown', async () => {
  const main = await mainOf(homeWith(ASK, { ...ANSWER, tokens: { input: 0, output: 0, cached: 0 } }));
  expect(main.calls[0].fact).toMatchObject({ partial: true, input: null, output: null });
});

test('a call that lacks a count is marked as partly logged', async () => {
  const main = await mainOf(homeWith(ASK, { ...ANSWER, tokens: { input: null, output: 20 } }));
  expect(main.calls[0].fact).toMatchObject({ partial: true, input: null, output: 20 });
});

test('doctor tells how to keep sessions, until they are kept', async () => {
  const home = homeWith(ASK, ANSWER);
  const advice = async () => (await home.ask('doctor')).agents.find(({ id }) => id === 'gemini-cli').advice.join();
  expect(await advice()).toContain('sessionRetention');
  home.write('.gemini/settings.json', JSON.stringify({ general: { sessionRetention: { enabled: false } } }));
  expect(await advice()).not.toContain('sessionRetention');
});

test('GEMINI_CLI_HOME stands in for the home folder', () => {
  const roots = geminiCli.roots({ path: '/h', env: { GEMINI_CLI_HOME: '/other' } });
  expect(roots.map(({ path }) => path)).toEqual([
    '/other/.gemini/tmp',
    '/h/.gemini/tmp',
    '/other/.cache/.gemini/tmp',
    '/h/.cache/.gemini/tmp',
  ]);
});

test.each([
  ['one id', 'call_0'],
  ['no id', undefined],
])('a reply’s tool calls with %s each have their own result', async (_, id) => {
  const tools = [
    tool('run_shell_command', { command: 'ls' }, '', { id, status: 'error' }),
    tool('run_shell_command', { command: 'pwd' }, '', { id }),
  ];
  const home = homeWith(ASK, reply('g1', 2, '', tools.slice(0, 1)), reply('g1', 2, '', tools));
  expect((await mainOf(home)).toolCalls.map(({ fact, result }) => [fact.verb, result.status])).toEqual([
    ['ls', 'error'],
    ['pwd', 'ok'],
  ]);
});
