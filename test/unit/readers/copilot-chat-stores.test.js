import { describe, expect, it } from 'vitest';
import { scratchHome } from '../../support/home.js';
import {
  addSpans,
  agentSpan,
  at,
  chatSpan,
  DEBUG,
  debugCall,
  debugLine,
  KEY,
  request,
  saveChat,
  span,
  usageOf,
} from './copilot-chat-logs.js';

const ARGS = JSON.stringify({ filePath: '/app/a.js' });
const EXACT = [
  [1000, null, 10],
  [200, 1000, 20],
];

// The same turn in each store: a call that reads a file, and one that replies.
const saved = (n, fields) =>
  request(n, { tools: [['read_file', JSON.parse(ARGS), 'text']], promptTokens: 1200, completionTokens: 30, ...fields });
const logged = (n, attrs) => [
  debugLine('user_message', at(n, 1), { content: `Prompt ${n}` }),
  debugCall(at(n, 2), 1000, 10, attrs),
  debugLine('tool_call', at(n, 4), { args: ARGS, result: 'text' }, 'read_file'),
  debugCall(at(n, 6), 1200, 20, { cachedTokens: 1000, ...attrs }),
];
const traced = (n) => [
  chatSpan(at(n, 2), 1000, 10),
  span('execute_tool', at(n, 4), {
    tool_name: 'read_file',
    attributes: { 'gen_ai.tool.call.arguments': ARGS, 'gen_ai.tool.call.result': 'text' },
  }),
  chatSpan(at(n, 6), 1200, 20, { cached_tokens: 1000 }),
  agentSpan(n, { input_tokens: 2200, output_tokens: 30 }),
];
const WRITERS = {
  chat: (home) => saveChat(home, [saved(1), saved(2)]),
  debug: (home) => home.write(`${DEBUG}/main.jsonl`, [...logged(1), ...logged(2)]),
  traces: (home) => addSpans(home, [...traced(1), ...traced(2)]),
};

describe('the stores together', () => {
  it.each(['debug', 'traces', 'debug traces', 'chat debug', 'traces chat', 'chat traces debug'])(
    'count each turn once: %s',
    async (stores) => {
      const home = scratchHome();
      for (const store of stores.split(' ')) {
        WRITERS[store](home);
        await home.totals();
      }
      const { title, threads } = await home.session(KEY);
      expect(title).toBe('Prompt 1');
      expect(usageOf(threads[0])).toEqual([...EXACT, ...EXACT]);
      expect(threads[0].calls.map(({ turn }) => turn)).toEqual([0, 0, 1, 1]);
      expect(threads[0].toolCalls.map(({ call, fact }) => [call, ...fact.reads])).toEqual([
        [0, '/app/a.js'],
        [2, '/app/a.js'],
      ]);
      expect(await home.totals()).toMatchObject({ partialCalls: 0, unpricedCalls: 0 });
      const { excerpts } = await home.ask('callText', { session: KEY, thread: '', call: 0 });
      expect(excerpts.flatMap(({ passages }) => passages.map(({ kind }) => kind))).toEqual([
        'prompt',
        'tool-call',
        'tool-result',
      ]);
    },
  );

  it('choose for each turn, and keep one that only spans have', async () => {
    const home = scratchHome();
    saveChat(home, [saved(1), saved(2), saved(3)]);
    home.write(`${DEBUG}/main.jsonl`, logged(2));
    addSpans(home, [...traced(3), ...traced(4)]);
    const [{ calls, turns }] = (await home.session(KEY)).threads;
    expect(calls.map(({ fact }) => fact.surface).join(' ')).toBe('chat chat debug debug traces traces traces traces');
    expect(turns).toHaveLength(4);
  });

  it.each([-45_000, 45_000])('line up when the clocks differ by %d ms', async (skew) => {
    const home = scratchHome();
    WRITERS.chat(home);
    home.write(
      `${DEBUG}/main.jsonl`,
      [...logged(1), ...logged(2)].map((line) => ({ ...line, ts: line.ts + skew })),
    );
    expect(usageOf((await home.session(KEY)).threads[0])).toEqual([...EXACT, ...EXACT]);
  });

  it('leave a round partial whose span was cut from the log', async () => {
    const home = scratchHome();
    saveChat(home, [saved(1)]);
    home.write(`${DEBUG}/main.jsonl`, logged(1).slice(2));
    expect(usageOf((await home.session(KEY)).threads[0])).toEqual([[null, null, null], EXACT[1]]);
  });

  it("never lose the last call's input to spans that lag behind", async () => {
    const home = scratchHome();
    saveChat(home, [saved(1)]);
    home.write(`${DEBUG}/main.jsonl`, logged(1).slice(0, 3));
    expect(usageOf((await home.session(KEY)).threads[0])).toEqual([EXACT[0], [1200, null, null]]);
  });

  it.each([[undefined], [{ copilotUsageNanoAiu: 1.5e9 }], [{ copilotUsageNanoAiu: 1e9 }]])(
    "bill a turn's credits once, with calls that log %j",
    async (attrs) => {
      const home = scratchHome();
      saveChat(home, [saved(1, { copilotCredits: 3 })]);
      home.write(`${DEBUG}/main.jsonl`, logged(1, attrs));
      addSpans(home, traced(1));
      const totals = await home.totals();
      expect(totals).toMatchObject({ calls: 2, tokens: { input: 1200, cacheRead: 1000, output: 30 } });
      expect(totals.costUsd).toBeCloseTo(0.03, 10);
      expect(totals.creditsUsd).toBeCloseTo(0.03, 10);
    },
  );
});

describe('debug logs', () => {
  it('give a subagent a thread and a title no turn, and ignore a prompt from another chat', async () => {
    const home = scratchHome();
    home.write(`${DEBUG}/main.jsonl`, [...logged(1), debugLine('user_message', at(2), { content: 'Elsewhere' })]);
    home.write(`${DEBUG}/runSubagent-Explore-c1.jsonl`, [debugCall(at(1, 5), 300, 3)]);
    home.write(`${DEBUG}/title-c2.jsonl`, [debugCall(at(1), 50, 5)]);
    const [main, subagent] = (await home.session(KEY)).threads;
    expect(main.turns).toHaveLength(1);
    expect(main.calls.map(({ fact }) => fact.purpose)).toEqual(['side', null, null]);
    expect(usageOf(subagent)).toEqual([[300, null, 3]]);
  });
});

describe('traces', () => {
  it('split the cache, bill credits, and find the folder, subagents and calls of no chat', async () => {
    const home = scratchHome();
    const parent = { 'copilot_chat.parent_chat_session_id': 's1' };
    const attributes = {
      'gen_ai.usage.cache_creation.input_tokens': '100',
      'copilot_chat.copilot_usage_nano_aiu': '0',
      'gen_ai.input.messages': [
        { parts: [{ content: 'I am working in a workspace with the following folders:\n- C:\\new\\app \nMore' }] },
      ],
    };
    addSpans(home, [
      chatSpan(at(1, 2), 1000, 10, { cached_tokens: 600, attributes }),
      chatSpan(at(1, 3), 300, 3, {
        agent_name: 'tool/runSubagent',
        chat_session_id: 'c1',
        parent_span_id: 'sub',
        attributes: parent,
      }),
      span('execute_tool', at(1, 4), { tool_name: 'list_dir', chat_session_id: 'c1', parent_span_id: 'sub' }),
      chatSpan(at(1, 5), 50, 5, { agent_name: 'progressMessages', chat_session_id: null }),
      agentSpan(1),
    ]);
    const { project, threads } = await home.session(KEY);
    expect(project).toBe('c:/new/app');
    expect(threads[0].calls).toMatchObject([
      { costUsd: 0, costSource: 'credits', fact: { input: 300, cacheRead: 600, cacheWrite: 100 } },
    ]);
    expect(threads[1]).toMatchObject({ calls: { length: 1 }, toolCalls: { length: 1 } });
    expect(usageOf((await home.session('copilot-chat:background-2026-05-04')).threads[0])).toEqual([[50, null, 5]]);
  });

  it('add new rows, and outlive the expiry of old ones whose numbers are used again', async () => {
    const home = scratchHome();
    addSpans(home, traced(1));
    await home.totals();
    addSpans(home, traced(2));
    await home.totals();
    addSpans(home, [...traced(3), ...traced(4)], 'DELETE FROM spans;');
    expect(await home.totals()).toMatchObject({ calls: 8, tokens: { output: 120 } });
  });
});

it('reads traces of more spans than one batch holds, with the folder that the first call names', async () => {
  const home = scratchHome();
  const told = [{ content: 'I am working in a workspace with the following folders:\n- /srv/shop\n' }];
  const attributes = (i) => (i === 0 ? { 'gen_ai.input.messages': told } : {});
  const calls = Array.from({ length: 450 }, (_, i) => chatSpan(at(1, 2) + i, 10, 1, { attributes: attributes(i) }));
  addSpans(home, [...calls, agentSpan(1)]);
  expect(await home.totals()).toMatchObject({ calls: 450, tokens: { input: 4500, output: 450 } });
  expect(await home.session(KEY)).toMatchObject({ title: 'Prompt 1', cwd: '/srv/shop' });
});
