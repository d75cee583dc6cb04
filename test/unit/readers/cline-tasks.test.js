import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { callsOf, toolCallsOf } from '../../../src/model/session';
import { readerOf } from '../../../src/readers';
import { CLINE, ms, request, say, storage, times, writeTask } from '../../support/cline-log';
import { scratchHome } from '../../support/home';

const ROO = storage('rooveterinaryinc.roo-cline');
const task = say(0, 'task', 'Fix the cart');
const text = (...texts) => texts.map((part) => ({ type: 'text', text: part }));
const environment = (folder) =>
  `<environment_details>\n<model>claude-sonnet-4-5</model>\n# Current ${folder} Directory (/work/shop) Files\n</environment_details>`;

describe('Cline', () => {
  const conversation = [
    { role: 'user', content: text('<task>Fix the cart</task>', environment('Working')) },
    {
      role: 'assistant',
      content: text('Testing.\n<execute_command>\n<command>npm test</command>\n</execute_command>'),
    },
    {
      role: 'user',
      content: text("[execute_command for 'npm test'] Result:", 'Command failed with exit code 1.\nOutput:\nno'),
    },
    {
      role: 'assistant',
      content: text(
        '<replace_in_file>\n<path>a.js</path>\n<diff>\n------- SEARCH\none\n=======\ntwo\n+++++++ REPLACE\n</diff>\n</replace_in_file>',
      ),
    },
    { role: 'user', content: text("[replace_in_file for 'a.js'] Result:\nThe content was successfully saved") },
    { role: 'assistant', content: text('<attempt_completion>\n<result>Fixed.</result>\n</attempt_completion>') },
  ];
  const entries = [
    task,
    request(1, times(1), { conversationHistoryIndex: -1 }),
    request(2, {}, { conversationHistoryIndex: 1 }),
    say(3, 'error_retry', '{}'),
    request(4, times(1), { conversationHistoryIndex: 1, conversationHistoryDeletedRange: [2, 3] }),
    request(5, times(1), {
      conversationHistoryIndex: 3,
      conversationHistoryDeletedRange: [2, 3],
      modelInfo: { modelId: 'gpt-5' },
    }),
    say(6, 'completion_result', 'Fixed.'),
  ];
  const files = {
    api_conversation_history: conversation,
    task_metadata: { model_usage: [{ ts: ms(1) + 5, model_id: 'claude-opus-4-5' }] },
  };

  test('a task has its calls, models, tools and marks', async () => {
    const home = scratchHome();
    writeTask(home, CLINE, '1', entries, files);
    const session = await home.session('cline:1');
    expect(session).toMatchObject({ title: 'Fix the cart', project: '/work/shop' });
    expect(callsOf(session).map(({ fact }) => [fact.model, fact.input, fact.stop])).toEqual([
      ['claude-opus-4-5', 10, 'tool'],
      ['claude-opus-4-5', 10, 'tool'],
      ['gpt-5', 10, 'end'],
    ]);
    expect(toolCallsOf(session)).toMatchObject([
      { call: 0, fact: { verb: 'npm test' }, result: { status: 'error', exitCode: 1 } },
      { call: 1, result: { status: 'ok' }, changes: [{ path: '/work/shop/a.js', lines: expect.any(Number) }] },
    ]);
    expect(session.threads[0].marks.map(({ fact }) => fact.kind)).toEqual(['api-error', 'compaction', 'turn-end']);
  });

  test('a request is quoted with its edit and result', async () => {
    const file = writeTask(scratchHome(), CLINE, '1', entries, files);
    expect((await readerOf('cline').load()).formats.task.quote(file, [4])[0]).toMatchObject([
      { kind: 'tool-call', syntax: 'diff', text: ' a.js\n-one\n+two' },
      { kind: 'tool-result', text: 'The content was successfully saved' },
    ]);
  });

  test('broken neighbours and entries cost only themselves, and the index gives the project', async () => {
    const home = scratchHome();
    home.write(`${CLINE}/state/taskHistory.json`, JSON.stringify([{ id: '1', cwdOnTaskInitialization: '/work/shop' }]));
    home.write(`${CLINE}/tasks/1/api_conversation_history.json`, '[{"role":');
    writeTask(home, CLINE, '1', [task, null, request(1, '{"tokensIn":'), request(2)]);
    expect(await home.totals()).toMatchObject({ calls: 1, costUsd: 0.25 });
    expect((await home.session('cline:1')).project).toBe('/work/shop');
    const index = ['shop', 'blog'].map((name, i) => ({ id: `${i + 1}`, cwdOnTaskInitialization: `/work/${name}` }));
    home.write(`${CLINE}/state/taskHistory.json`, JSON.stringify(index));
    writeTask(home, CLINE, '2', [task, request(2)]);
    expect((await home.session('cline:2')).project).toBe('/work/blog');
  });
});

describe('counting once', () => {
  async function totalsAfter(folder, ...states) {
    const home = scratchHome();
    for (const state of states) {
      writeTask(home, folder, '1', [task, ...state]);
      await home.engine();
    }
    const { calls, costUsd, tokens } = await home.totals();
    return [calls, costUsd, tokens.output];
  }
  const whole = [request(1), request(2), request(3)];
  const restored = [request(1), say(4, 'deleted_api_reqs', times(2)), request(5)];
  const restoredAgain = [request(1), say(6, 'deleted_api_reqs', times(3))];

  test.each([
    ['never seen', [restored], 2],
    ['all seen', [whole, restored], 4],
    ['partly seen', [whole.slice(0, 2), restored], 3],
    ['restored twice, all seen', [whole, restored, restoredAgain], 4],
    ['restored twice, the first never seen', [restored, restoredAgain], 2],
    ['restored twice, never seen', [restoredAgain], 1],
  ])('calls that a restore removed: %s', async (_, states, calls) => {
    expect(await totalsAfter(CLINE, ...states)).toEqual([calls, 1, 80]);
  });

  test("Roo Code's second restore leaves out the first one's sum", async () => {
    const states = [
      [request(1), say(4, 'api_req_deleted', times(2)), request(5)],
      [request(1), say(6, 'api_req_deleted', times(1))],
    ];
    expect(await totalsAfter(ROO, ...states)).toEqual([2, 1, 80]);
  });

  test("a request that is filled in later, and subagents' usage", async () => {
    expect(await totalsAfter(CLINE, [request(1, {})], [request(1), say(2, 'subagent_usage', times(2))])).toEqual([
      1, 0.75, 60,
    ]);
  });

  test('an older copy of a task under another editor', async () => {
    const home = scratchHome();
    writeTask(home, storage('saoudrizwan.claude-dev', '.vscode-server/data'), '1', [task, ...whole]);
    writeTask(home, CLINE, '1', [task, ...restored]);
    expect(await home.totals()).toMatchObject({ calls: 4, costUsd: 1 });
  });
});

describe('Roo Code and Kilo Code', () => {
  const cached = { cacheReads: 300, cacheWrites: 40, tokensOut: 1 };
  const BEFORE = { ts: Date.UTC(2025, 7, 1) };

  test.each([
    ['the whole prompt', { tokensIn: 350, apiProtocol: 'anthropic' }, {}, 10],
    ['too few to be whole', { tokensIn: 10, apiProtocol: 'anthropic' }, {}, 10],
    ["an old version with Anthropic's protocol", { tokensIn: 350, apiProtocol: 'anthropic' }, BEFORE, 350],
    ["an old version with OpenAI's protocol", { tokensIn: 350, apiProtocol: 'openai' }, BEFORE, 10],
  ])('tokensIn: %s', async (_, payload, when, input) => {
    const home = scratchHome();
    writeTask(home, storage('kilocode.kilo-code', 'AppData/Roaming/Code'), '1', [
      task,
      request(1, { ...cached, ...payload }, when),
    ]);
    expect(callsOf(await home.session('kilo-code:1'))[0].fact.input).toBe(input);
  });

  test('native tools, condensing and a subtask', async () => {
    const home = scratchHome();
    const uses = [
      { type: 'tool_use', id: 'r', name: 'read_file', input: { files: [{ path: 'a.js' }, { path: 'b.js' }] } },
      { type: 'tool_use', id: 'w', name: 'write_to_file', input: { path: 'a.js', content: 'x' } },
      { type: 'tool_use', id: 'n', name: 'new_task', input: { mode: 'debug' } },
    ];
    const results = Object.entries({ r: 'text', w: '{"status":"denied"}' }).map(([id, content]) => ({
      type: 'tool_result',
      tool_use_id: id,
      content,
    }));
    const contextCondense = { cost: 0.5, prevContextTokens: 9000, summary: 'So far' };
    writeTask(
      home,
      ROO,
      '1',
      [say(0, 'text', 'Fix the cart'), request(1), say(9, 'condense_context', '', { contextCondense })],
      {
        api_conversation_history: [
          { role: 'user', ts: ms(1), content: text(environment('Workspace')) },
          { role: 'assistant', ts: ms(2), content: uses },
          { role: 'user', ts: ms(8), content: results },
        ],
      },
    );
    writeTask(home, ROO, '2', [say(3, 'text', 'Find the cause'), request(4)], {
      history_item: { rootTaskId: '1', mode: 'debug', workspace: '/work/shop' },
    });
    const session = await home.session('roo-code:1');
    expect(session).toMatchObject({
      title: 'Fix the cart',
      project: '/work/shop',
      side: [{ costUsd: 0.5, fact: { input: null } }],
    });
    const [main, subtask] = session.threads;
    expect(main).toMatchObject({
      calls: [{ fact: { model: 'claude-sonnet-4-5' } }],
      marks: [{ fact: { kind: 'compaction', amount: 9000 } }],
    });
    expect(main.toolCalls).toMatchObject([
      { fact: { reads: ['/work/shop/a.js', '/work/shop/b.js'] } },
      { result: { status: 'refused' } },
      { result: null },
    ]);
    expect(subtask).toMatchObject({ role: 'debug', title: 'Find the cause', spawnedBy: main.toolCalls[2].fact.id });
  });

  test('a subtask that is recognised as one only later counts once', async () => {
    const home = scratchHome();
    writeTask(home, ROO, '1', [task, request(1)]);
    writeTask(home, ROO, '2', [say(3, 'text', 'Find the cause'), request(4)]);
    await home.engine();
    home.write(`${ROO}/tasks/2/history_item.json`, JSON.stringify({ rootTaskId: '1' }));
    expect(await home.totals()).toMatchObject({ calls: 2, costUsd: 0.5 });
  });

  test("the storage setting moves the tasks of the user's own home only", () => {
    const home = scratchHome();
    home.write(
      '.config/Code/User/settings.json',
      '{\n  // "roo-cline.customStoragePath": "/old",\n  "roo-cline.customStoragePath": "/moved",\n}',
    );
    const placesWith = (env) =>
      readerOf('roo-code')
        .roots({ path: home.path, env })
        .map((root) => root.path)
        .filter((place) => !place.startsWith(home.path));
    expect(placesWith({ HOME: home.path })).toEqual([path.join('/moved', 'tasks')]);
    expect(placesWith({})).toEqual([]);
  });
});

test('a damaged conversation costs no call, and doctor tells of it until it is whole', async () => {
  const home = scratchHome();
  writeTask(home, CLINE, '1', [task, request(1)]);
  const skipped = async () => {
    const { agents } = await (await home.engine()).ask('doctor', {});
    return agents.find(({ id }) => id === 'cline').skippedLines;
  };
  const conversation = `${CLINE}/tasks/1/api_conversation_history.json`;
  home.write(conversation, '[{"role":"us');
  expect([await skipped(), (await home.totals()).calls]).toEqual([1, 1]);
  home.write(conversation, '[]');
  expect(await skipped()).toBe(0);
});

describe('what only the list of entries tells', () => {
  const KILO = storage('kilocode.kilo-code');
  const listed = (second, tool, more) => say(second, 'tool', { tool, ...more });

  test('the bill of a Fast Apply edit counts once, also after a restore', async () => {
    const home = scratchHome();
    const edit = listed(2, 'editedExistingFile', { path: 'a.js', fastApplyResult: { tokensOut: 20, cost: 0.5 } });
    writeTask(home, KILO, '1', [task, request(1), edit]);
    expect((await home.totals()).costUsd).toBe(0.75);
    writeTask(home, KILO, '1', [task, request(1), say(3, 'api_req_deleted', { tokensOut: 20, cost: 0.5 })]);
    expect((await home.totals()).costUsd).toBe(0.75);
  });

  test.each([
    ['was read before', true],
    ['was never seen', false],
  ])('a tool call that condensing removed counts once if it %s', async (_, isSeen) => {
    const home = scratchHome();
    const entries = [task, request(1), listed(2, 'readFile', { path: 'a.js' }), request(3), say(4, 'command', 'ls')];
    const replyAt = (second, name, input) => ({
      role: 'assistant',
      ts: ms(second),
      content: [{ type: 'tool_use', name, input }],
    });
    const conversation = [replyAt(2, 'read_file', { path: 'a.js' }), replyAt(4, 'execute_command', { command: 'ls' })];
    const history_item = { workspace: '/work/shop' };
    writeTask(home, ROO, '1', entries, { api_conversation_history: conversation, history_item });
    if (isSeen) await home.engine();
    writeTask(home, ROO, '1', entries, { api_conversation_history: conversation.slice(1) });
    expect(toolCallsOf(await home.session('roo-code:1'))).toMatchObject([
      { call: 0, fact: { name: 'read_file', reads: ['/work/shop/a.js'] } },
      { call: 1, fact: { verb: 'ls' } },
    ]);
  });

  test.each([
    ['1', '2'],
    ['2', '1'],
  ])('task %s, restored as task %s, is billed once', async (original, copy) => {
    const home = scratchHome();
    const shared = [task, request(1), listed(2, 'readFile', { path: 'a.js' })];
    writeTask(home, KILO, copy, [...shared, say(8, 'user_feedback', 'Go on'), request(9, times(2))]);
    await home.engine();
    writeTask(home, KILO, original, [...shared, request(3)]);
    writeTask(home, KILO, 'other', [say(0, 'task', 'Fix the blog'), request(1)]);
    expect(await home.totals()).toMatchObject({ calls: 4, userPrompts: 3, toolCalls: 1, costUsd: 1.25 });
    expect(callsOf(await home.session(`kilo-code:${copy}`))).toHaveLength(1);
  });

  test('subtasks of any depth belong to the task at the top', async () => {
    const home = scratchHome();
    for (const id of [1, 2, 3, 4]) {
      const history_item = id > 1 ? { parentTaskId: `${id - 1}` } : {};
      writeTask(home, ROO, `${id}`, [say(id, 'text', 'Work'), request(id + 0.5)], { history_item });
    }
    expect((await home.session('roo-code:1')).threads.map(({ id }) => id)).toEqual(['', '2', '3', '4']);
  });
});
