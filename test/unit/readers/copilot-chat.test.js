import { describe, expect, it } from 'vitest';
import { scratchHome } from '../../support/home.js';
import {
  addSpans,
  agentSpan,
  at,
  CHAT,
  chat,
  chatSpan,
  KEY,
  request,
  saveChat,
  usageOf,
  USER,
  WORKSPACE,
} from './copilot-chat-logs.js';

const READ = ['read_file', { filePath: '/app/a.js' }, 'one\ntwo'];
const report = async (home, id = 'copilot-chat') => (await home.ask('doctor')).agents.find((agent) => agent.id === id);

describe('a saved chat', () => {
  it('has a call for each round, and tokens for the last only, as a lower bound', async () => {
    const home = scratchHome();
    saveChat(home, [request(1, { tools: [READ], metadata: { promptTokens: 1000, outputTokens: 10 } })], {
      customTitle: 'Totals',
    });
    const session = await home.session(KEY);
    expect(session.title).toBe('Totals');
    expect(usageOf(session.threads[0])).toEqual([
      [null, null, null],
      [1000, null, 10],
    ]);
    expect(session.threads[0].calls.every(({ fact }) => fact.partial)).toBe(true);
    expect((await home.totals()).costUsd).toBeCloseTo(0.00058, 8);
    expect(await home.totals()).toMatchObject({ partialCalls: 2, unpricedCalls: 0 });
  });

  it('is at most what the traces of the same well-cached turns cost, and charges growth in full', async () => {
    const home = scratchHome();
    const turns = [1, 2, 3].map((n) => ({ n, input: 100_000 + 1000 * n }));
    saveChat(
      home,
      turns.map(({ n, input }) => request(n, { promptTokens: input, completionTokens: 0 })),
    );
    const bound = await home.totals();
    // 304,000 tokens at $0.50 a million, and 2,000 at $2.
    expect(bound).toMatchObject({ costUsd: expect.closeTo(0.156, 8), tokens: { input: 306_000, cacheRead: null } });
    addSpans(
      home,
      turns.flatMap(({ n, input }) => [chatSpan(at(n, 2), input, 0, { cached_tokens: input - 1000 }), agentSpan(n)]),
    );
    expect(await home.totals()).toMatchObject({ calls: 3, partialCalls: 0, costUsd: expect.closeTo(0.1575, 8) });
  });

  it.each([
    [12.5, 0.125],
    [0, 0],
  ])('bills %d credits as $%d, and never the running total', async (copilotCredits, usd) => {
    const home = scratchHome();
    saveChat(home, [
      request(1, { tools: [READ], promptTokens: 900, completionTokens: 70, copilotCredits, sessionCopilotCredits: 99 }),
    ]);
    expect(await home.totals()).toMatchObject({
      calls: 2,
      costUsd: usd,
      creditsUsd: usd,
      partialCalls: 0,
      unpricedCalls: 0,
      tokens: { input: 900, output: 70 },
    });
  });

  it("takes a turn's totals by model in place of its last call's", async () => {
    const home = scratchHome();
    const modelTotals = [{ model: 'gpt-4.1', inputTokens: 5000, cachedTokens: 3000, outputTokens: 70 }];
    saveChat(home, [
      request(1, { tools: [READ], promptTokens: 900, completionTokens: 70, copilotCredits: 2, modelTotals }),
    ]);
    expect(await home.totals()).toMatchObject({
      calls: 2,
      costUsd: 0.02,
      tokens: { input: 2000, cacheRead: 3000, output: 70 },
    });
  });

  it('counts a failed turn with no result, resolves "auto", and leaves out other participants', async () => {
    const home = scratchHome();
    saveChat(home, [
      request(1, { result: undefined, modelState: { value: 3 }, copilotCredits: 1 }),
      request(2, { modelId: 'copilot/auto', metadata: { resolvedModel: 'gpt-5-mini' } }),
      request(3, { agent: { id: 'acme.helper' } }),
    ]);
    const [{ calls, marks }] = (await home.session(KEY)).threads;
    expect(calls.map(({ fact, costUsd }) => [fact.model, costUsd])).toEqual([
      ['gpt-4.1', 0.01],
      ['gpt-5-mini', null],
    ]);
    expect(marks.map(({ fact }) => fact.kind)).toEqual(['api-error', 'turn-end']);
  });

  it('tells tools, their outcomes, edits and summaries, and quotes them', async () => {
    const home = scratchHome();
    const edit = (oldString, newString, result) => [
      'replace_string_in_file',
      { filePath: '/app/a.js', oldString, newString },
      result,
    ];
    const tools = [
      ['grep_search', { query: 'x' }, '3 matches'],
      edit('a', 'b', 'Edited'),
      edit('c', 'd', 'String replacement failed: no match'),
      ['run_in_terminal', { command: 'npm test' }, '1 failing'],
      ['run_in_terminal', { command: 'rm a.js' }, ''],
    ];
    const kind = 'toolInvocationSerialized';
    const response = [
      {
        kind,
        toolCallId: 'other',
        toolSpecificData: { commandLine: { original: 'npm test' }, terminalCommandState: { exitCode: 2 } },
      },
      { kind, toolCallId: 'tool-4', isConfirmed: { type: 5 } },
    ];
    const summaries = [
      { toolCallRoundId: 'round-1-1', text: 'So far', usage: { prompt_tokens: 800, completion_tokens: 8 } },
    ];
    saveChat(home, [request(1, { tools, response, metadata: { summaries } })]);
    const [{ toolCalls, marks, calls }] = (await home.session(KEY)).threads;
    expect(
      toolCalls.map(({ fact, result, changes, call }) => [fact.role, result.status, changes.length, call]),
    ).toEqual([
      ['search', 'ok', 0, 0],
      ['edit', 'ok', 1, 1],
      ['edit', 'error', 0, 3],
      ['shell', 'error', 0, 4],
      ['shell', 'refused', 0, 5],
    ]);
    expect(toolCalls[0].result.rows).toBe(3);
    expect(marks[0]).toMatchObject({ afterCalls: 3, fact: { kind: 'compaction' } });
    expect(calls[2].fact).toMatchObject({ purpose: 'compaction', input: 800, output: 8 });
    const { excerpts } = await home.ask('excerpts', { places: [toolCalls[1].fact, marks[0].fact] });
    expect(excerpts.flatMap(({ passages }) => passages.map(({ text }) => text))).toEqual([
      ' /app/a.js\n-a\n+b',
      'Edited',
      'So far',
    ]);
  });

  it.each([
    [{ folder: 'file:///c%3A/My%20Work/App' }, 'c:/my work/app'],
    [{ folder: 'vscode-remote://ssh-remote%2Bbox/srv/app' }, '/srv/app'],
    [{ workspace: 'file:///srv/shop/all.code-workspace' }, '/srv/shop'],
    [{ workspace: 'file:///data/Code/Workspaces/1/workspace.json' }, null],
  ])('takes its project from %j', async (workspace, project) => {
    const home = scratchHome();
    home.write(`${WORKSPACE}/workspace.json`, JSON.stringify(workspace));
    saveChat(home, [request(1)]);
    expect((await home.session(KEY)).project).toBe(project);
  });

  it('counts once in both forms, in two workspaces and in a fork', async () => {
    const home = scratchHome();
    const first = request(1, { promptTokens: 100, copilotCredits: 1 });
    saveChat(home, [first]);
    home.write(`${CHAT}.jsonl`, [{ kind: 0, v: chat([first]) }]);
    home.write(`${USER}/workspaceStorage/b2/chatSessions/s1.json`, JSON.stringify(chat([first])));
    const fork = chat(
      [{ ...first, requestId: 'copy', timestamp: at(2) }, request(3, { promptTokens: 5, copilotCredits: 1 })],
      { sessionId: 's0' },
    );
    home.write(`${WORKSPACE}/chatSessions/s0.json`, JSON.stringify(fork));
    expect(await home.totals()).toMatchObject({ calls: 2, costUsd: 0.02, tokens: { input: 105 } });
    expect(await home.session('copilot-chat:s0')).toMatchObject({ parent: 's1', threads: [{ turns: { length: 1 } }] });
  });

  it('loses only a malformed request', async () => {
    const home = scratchHome();
    saveChat(home, [
      null,
      request(1, { agent: { id: 7 } }),
      request(2, { promptTokens: 5 }),
      request(3, { timestamp: 'noon' }),
    ]);
    expect(await report(home)).toMatchObject({ sessions: 1, skippedLines: 2, failedSources: 0 });
  });
});

describe('an operation log', () => {
  const LOG = `${CHAT}.jsonl`;
  const start = (...requests) => ({ kind: 0, v: chat(requests) });
  const turn = (n) => request(n, { promptTokens: n * 100 });

  it("keeps the final value of a running turn's figures, across reads", async () => {
    const home = scratchHome();
    const { result, modelState, ...running } = request(1, { tools: [READ], promptTokens: 900 });
    home.write(LOG, [start(), { kind: 2, k: ['requests'], v: [running] }]);
    expect(usageOf((await home.session(KEY)).threads[0])).toEqual([[900, null, null]]);
    home.append(LOG, [
      { kind: 1, k: ['requests', 0, 'promptTokens'], v: 400 },
      { kind: 1, k: ['requests', 0, 'result'], v: result },
      { kind: 1, k: ['requests', 0, 'modelState'], v: modelState },
      { kind: 1, k: ['customTitle'], v: 'Named' },
    ]);
    const session = await home.session(KEY);
    expect(usageOf(session.threads[0])).toEqual([
      [null, null, null],
      [400, null, null],
    ]);
    expect(session.title).toBe('Named');
  });

  it('keeps requests that were cut, and counts one that is pushed again once', async () => {
    const home = scratchHome();
    home.write(LOG, [
      start(turn(1), turn(2), turn(3)),
      { kind: 2, k: ['requests'], i: 1, v: [turn(2), turn(4)] },
      { kind: 1, k: ['requests', 2, 'completionTokens'], v: 7 },
      { kind: 3, k: ['requests', 0, 'promptTokens'] },
    ]);
    expect(usageOf((await home.session(KEY)).threads[0])).toEqual([
      [null, null, null],
      [200, null, null],
      [300, null, null],
      [400, null, 7],
    ]);
  });

  it('loses and repeats nothing when it is replaced by one longer line', async () => {
    const home = scratchHome();
    home.write(LOG, [start(turn(1)), { kind: 2, k: ['requests'], v: [turn(2)] }]);
    await home.totals();
    home.write(LOG, [start(turn(1), turn(3), turn(4))]);
    expect(await home.totals()).toMatchObject({ calls: 4, tokens: { input: 1000 } });
    const { excerpts } = await home.ask('callText', { session: KEY, thread: '', call: 2 });
    expect(excerpts.flatMap(({ passages }) => passages.map(({ text }) => text))).toEqual(['Prompt 3', 'Reply 3']);
  });

  it('refuses paths into prototypes and far past the end of a list', async () => {
    const home = scratchHome();
    const paths = [
      ['__proto__', 'marked'],
      ['__proto__'],
      ['constructor', 'prototype', 'marked'],
      ['requests', 0, '__proto__', 'marked'],
      ['toString', 'marked'],
      ['requests', 'length'],
      ['requests', 4e9],
    ];
    home.write(LOG, [
      start(turn(1)),
      ...paths.map((k) => ({ kind: 1, k, v: 0 })),
      { kind: 2, k: ['__proto__'], v: [1] },
    ]);
    expect(await report(home)).toMatchObject({ sessions: 1, skippedLines: 8, failedSources: 0 });
    expect([{}.marked, {}.toString.marked]).toEqual([undefined, undefined]);
  });
});

describe('doctor', () => {
  it('finds chats in other builds, enters no other folder, and offers the setting', async () => {
    const home = scratchHome();
    home.write(
      'Library/Application Support/Code - Insiders/User/globalStorage/emptyWindowChatSessions/s1.json',
      JSON.stringify(chat([request(1)])),
    );
    home.write(`${WORKSPACE}/acme.helper/chatSessions/x.json`, '{}');
    home.write(`${WORKSPACE}/GitHub.copilot-chat/transcripts/s1.jsonl`, [{}]);
    const { sources, advice } = await report(home);
    expect(sources).toBe(1);
    expect(advice).toEqual([expect.stringContaining('otel.dbSpanExporter.enabled')]);
    expect([...(await home.engine()).history.found.folders.keys()].join()).not.toMatch(/acme|transcripts/);
  });

  it('says what the remote side lacks', async () => {
    const home = scratchHome();
    home.write('.vscode-server/data/User/workspaceStorage/a1/GitHub.copilot-chat/debug-logs/s1/main.jsonl', []);
    expect((await report(home)).advice).toEqual([expect.stringContaining('on your local machine')]);
  });

  it('explains why Cursor has no sessions', async () => {
    const home = scratchHome();
    expect((await report(home, 'cursor')).advice).toEqual([]);
    home.write('.cursor/projects/app/agent-transcripts/t1/t1.jsonl', [{ role: 'user', message: { content: [] } }]);
    home.write('.cursor/projects/app/terminals/1.txt', 'ls');
    expect(await report(home, 'cursor')).toMatchObject({
      sources: 1,
      sessions: 0,
      advice: [expect.stringContaining('no token counts')],
    });
  });
});
