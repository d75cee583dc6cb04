import { expect, test } from 'vitest';
import { callsOf, toolCallsOf } from '../../../src/model/session';
import { qwenCode } from '../../../src/readers/qwen-code';
import { scratchHome } from '../../support/home';

const fileOf = (id) => `.qwen/projects/-work-shop/chats/${id}.jsonl`;
const line = (second, type, fields) => ({
  uuid: `${type}-${second}`,
  sessionId: 'a',
  timestamp: new Date(Date.UTC(2026, 4, 1, 9, 0, second)).toISOString(),
  cwd: '/work/shop',
  gitBranch: 'main',
  type,
  ...fields,
});
const user = (second, text) => line(second, 'user', { message: { parts: [{ text }] } });
const telemetry = (second, prompt, more = {}) =>
  line(second, 'system', {
    subtype: 'ui_telemetry',
    systemPayload: {
      uiEvent: {
        'event.name': 'qwen-code.api_response',
        model: 'qwen3-coder-plus',
        prompt_id: 'a########0',
        input_token_count: prompt,
        cached_content_token_count: 600,
        output_token_count: 50,
        thoughts_token_count: 20,
        total_token_count: prompt + 50,
        ...more,
      },
    },
  });
const assistant = (second, prompt, parts = [{ text: 'Done.' }], totalTokenCount = prompt + 50) =>
  line(second, 'assistant', {
    model: 'qwen3-coder-plus',
    message: { parts },
    usageMetadata: {
      promptTokenCount: prompt,
      cachedContentTokenCount: 600,
      candidatesTokenCount: 50,
      thoughtsTokenCount: 20,
      totalTokenCount,
    },
  });
const request = (second, prompt, parts) => [telemetry(second, prompt), assistant(second, prompt, parts)];
const tool = (second, name, args, response, status = 'success') => [
  ...request(second, 1000 + second, [{ functionCall: { id: 'call_0', name, args } }]),
  line(second + 1, 'tool_result', {
    message: { parts: [{ functionResponse: { id: 'call_0', name, response } }] },
    toolCallResult: { status },
  }),
];
const bySubagent = { prompt_id: 'a#Explore-x1#0', subagent_name: 'Explore' };

async function sessionWith(lines, transcript) {
  const home = scratchHome();
  home.write(fileOf('a'), lines);
  if (transcript)
    home.write(
      '.qwen/projects/-work-shop/subagents/a/agent-one.jsonl',
      transcript.map((own) => ({ ...own, agentId: 'one', agentName: 'Explore' })),
    );
  return home.session('qwen-code:a');
}

test('a reply and its telemetry are one call, also when two calls have equal counts', async () => {
  const session = await sessionWith([user(1, 'Fix the cart'), ...request(2, 1000), ...request(3, 1000)]);
  expect(session).toMatchObject({ title: 'Fix the cart', project: '/work/shop', branch: 'main' });
  const fact = { input: 400, cacheRead: 600, cacheWrite: null, output: 50, reasoning: 20, purpose: null };
  expect(callsOf(session)).toMatchObject([{ fact }, { fact }]);
});

test('thoughts join the output where the total counts them apart', async () => {
  expect(callsOf(await sessionWith([user(1, 'Go'), assistant(2, 1000, undefined, 1070)]))[0].fact.output).toBe(70);
});

test('telemetry that is read before its reply still counts once', async () => {
  const home = scratchHome();
  home.write(fileOf('a'), [user(1, 'Go'), telemetry(2, 1000)]);
  expect((await home.totals()).calls).toBe(1);
  home.append(fileOf('a'), [assistant(2, 1000)]);
  expect((await home.totals()).calls).toBe(1);
});

test('compactions and subagents count from telemetry alone', async () => {
  const { threads } = await sessionWith([
    user(1, 'Go'),
    telemetry(2, 700, bySubagent),
    telemetry(3, 9000, { prompt_id: 'compress-1' }),
    line(4, 'system', { subtype: 'chat_compression', systemPayload: { info: { originalTokenCount: 9000 } } }),
  ]);
  expect(threads).toMatchObject([
    { calls: [{ fact: { purpose: 'compaction' } }], marks: [{ fact: { kind: 'compaction', amount: 9000 } }] },
    { role: 'Explore', calls: [{ fact: { input: 100 } }] },
  ]);
});

test.each([true, false])(
  "a subagent's transcript and telemetry are one thread; it logs usage: %s",
  async (hasUsage) => {
    const reply = { ...assistant(4, 700, [{ functionCall: { id: 'c', name: 'glob', args: {} } }]), model: undefined };
    const { threads } = await sessionWith(
      [user(1, 'Go'), telemetry(3, 700, bySubagent)],
      [user(2, 'Look around'), hasUsage ? reply : { ...reply, usageMetadata: undefined }],
    );
    expect(threads).toMatchObject([
      { calls: [] },
      { id: 'one', title: 'Look around', calls: [{ fact: { model: 'qwen3-coder-plus' } }], toolCalls: [{ call: 0 }] },
    ]);
  },
);

test('tools tell their exit status, rows, changes and refusals', async () => {
  const session = await sessionWith([
    user(1, 'Go'),
    ...tool(
      2,
      'run_shell_command',
      { command: 'npm test' },
      { output: 'Output: no\nError: (none)\nExit Code: 1\nSignal: (none)' },
    ),
    ...tool(4, 'grep_search', { pattern: 'x' }, { output: 'Found 3 matches for pattern "x"' }),
    ...tool(6, 'edit', { file_path: '/work/shop/a.js', old_string: 'a', new_string: 'b' }, { output: 'Updated' }),
    ...tool(
      8,
      'write_file',
      { file_path: 'b.js', content: '' },
      { error: '[Operation Cancelled] Reason: User did not allow tool call' },
      'cancelled',
    ),
  ]);
  expect(toolCallsOf(session)).toMatchObject([
    { fact: { action: 'check' }, result: { status: 'error', exitCode: 1 } },
    { result: { status: 'ok', rows: 3 } },
    { changes: [{ path: '/work/shop/a.js' }] },
    { result: { status: 'refused' }, changes: [] },
  ]);
});

test.each([true, false])('a fork counts its copies once, with its parent present: %s', async (hasParent) => {
  const home = scratchHome();
  const history = [user(1, 'Go'), telemetry(2, 700, bySubagent), ...request(3, 1000)];
  const copies = history.map((copy) => ({ ...copy, forkedFrom: { sessionId: 'a', messageUuid: copy.uuid } }));
  if (hasParent) home.write(fileOf('a'), history);
  home.write(
    fileOf('b'),
    [...copies, user(30, 'More'), ...request(31, 2000)].map((own) => ({ ...own, sessionId: 'b' })),
  );
  expect((await home.totals()).calls).toBe(3);
  expect(await home.session('qwen-code:b')).toMatchObject({ parent: 'a' });
  expect((await home.session('qwen-code:a')).threads[0].calls).toMatchObject([{ fact: { input: 400 } }]);
});

test('a prompt is quoted, and the environment adds places', async () => {
  const file = scratchHome().write(fileOf('a'), [user(1, 'Fix the cart')]);
  expect((await qwenCode.load()).formats.chat.quote(file, [0])[0]).toEqual([
    { kind: 'prompt', syntax: 'text', text: 'Fix the cart' },
  ]);
  const roots = qwenCode.roots({ path: '/h', env: { QWEN_RUNTIME_DIR: '/run', QWEN_HOME: '/q' } });
  expect(roots.map(({ path }) => path.replaceAll('\\', '/'))).toEqual([
    '/run/projects',
    '/q/projects',
    '/h/.qwen/projects',
  ]);
});

test.each([
  ['one id', 'call_0'],
  ['no id', undefined],
])('a reply’s tool calls with %s each have their own result', async (_, id) => {
  const name = 'run_shell_command';
  const uses = (...commands) => commands.map((command) => ({ functionCall: { id, name, args: { command } } }));
  const parts = [{ error: 'no' }, { output: 'yes' }].map((response) => ({ functionResponse: { id, name, response } }));
  const session = await sessionWith([
    user(1, 'Go'),
    assistant(2, 1000, uses('cat')),
    user(3, 'Stop'),
    assistant(4, 1100, uses('ls', 'pwd')),
    line(5, 'tool_result', { message: { parts } }),
  ]);
  expect(
    toolCallsOf(session)
      .slice(1)
      .map(({ fact, result }) => [fact.verb, result.status]),
  ).toEqual([
    ['ls', 'error'],
    ['pwd', 'ok'],
  ]);
});

test('a prompt that is typed while the agent works is a prompt, and a notification is none', async () => {
  const home = scratchHome();
  const joining = ['mid_turn_user_message', 'notification'].map((subtype, i) => ({
    ...user(4 + i, 'Also this'),
    subtype,
  }));
  home.write(fileOf('a'), [user(1, 'Go'), ...tool(2, 'glob', {}, { output: 'a.js' }), ...joining, assistant(6, 1200)]);
  expect((await home.totals()).userPrompts).toBe(2);
});
