import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchHome } from '../../../support/home.js';
import { insert, runSql } from '../../../support/sqlite.js';
import { request, saveChat } from '../copilot-chat-logs.js';
import { addToStore, chatSpan, CREDIT, CWD, Events, figures, iso, KEY, MODEL, OTEL, STORE, usageRow } from './logs.js';

const reportOf = async (asker) => (await asker.ask('doctor', {})).agents.find(({ id }) => id === 'copilot-cli');

test('a session with no events file has its calls, prompts, subagent, title and project', async () => {
  const home = scratchHome();
  addToStore(
    home,
    insert('sessions', { id: 's1', cwd: CWD, summary: 'Totals', created_at: iso(0) }, { id: 'empty', cwd: CWD }),
    insert('turns', { session_id: 's1', turn_index: 0, user_message: 'Fix it.', timestamp: iso(9) }),
    usageRow(2, [100, 0, 1], { created_at: '2026-06-01 09:00:02' }),
    usageRow(3, [50, 0, 2], { agent_id: 'sub', parent_tool_call_id: 'task' }),
    usageRow(20, [200, 100, 3], { turn_index: 1 }),
  );
  expect(await figures(home)).toEqual({ calls: 3, usage: [250, 100, 6], credits: 3 });
  expect(await home.totals()).toMatchObject({ sessions: 1, userPrompts: 2 });
  expect(await home.session(KEY)).toMatchObject({
    title: 'Totals',
    project: CWD,
    threads: [{ calls: [{ turn: 0, fact: { time: Date.parse(iso(2)) } }, { turn: 1 }] }, { id: 'sub' }],
  });
});

test('surfaces that each miss a call count every call once', async () => {
  const home = scratchHome();
  new Events().prompt().reply(1).call('b', [200, 100, 2], { credits: 7 }).writeTo(home);
  addToStore(home, usageRow(3, [200, 100, 2]), usageRow(60, [300, 200, 3]));
  home.write(OTEL, [chatSpan('a', 1, [100, 0, 1]), chatSpan('c', 59, [300, 200, 3]), chatSpan('d', 90, [400, 300, 4])]);
  expect(await figures(home)).toEqual({ calls: 4, usage: [400, 600, 10], credits: 2 });
});

test('new rows are added, and a store that was made anew loses none', async () => {
  const home = scratchHome();
  addToStore(home, usageRow(1, [100, 0, 1]));
  await home.engine();
  addToStore(home, usageRow(2, [100, 0, 1]));
  expect((await figures(home)).calls).toBe(2);
  for (const ending of ['', '-wal', '-shm']) fs.rmSync(path.join(home.path, STORE + ending), { force: true });
  addToStore(home, ...[70, 80, 90].map((second) => usageRow(second, [100, 0, 1])));
  expect((await figures(home)).calls).toBe(5);
});

test('a read that fails is reported, and tried again by the next scan though the file looks the same', async () => {
  const home = scratchHome();
  const file = path.join(home.path, STORE);
  addToStore(home, usageRow(1, [100, 0, 1]));
  runSql(file, 'PRAGMA wal_checkpoint(TRUNCATE);');
  const whole = fs.readFileSync(file);
  function put(bytes) {
    fs.writeFileSync(file, bytes);
    fs.utimesSync(file, 1e9, 1e9);
  }

  put(Buffer.from(whole).fill(0xff, 100));
  const engine = await home.engine();
  expect(await reportOf(engine)).toMatchObject({ failedSources: 1, sessions: 0 });
  put(whole);
  await engine.refresh();
  expect(await reportOf(engine)).toMatchObject({ failedSources: 0, sessions: 1 });
});

function addHostChat(home, metadata) {
  const turnTokenTotals = [{ model: MODEL, inputTokens: 900, cachedTokens: 500, outputTokens: 3 }];
  const usage = { inputTokens: 600, _meta: { turnTokenTotals, copilotUsage: { totalNanoAiu: 4 * CREDIT } } };
  const entries = Object.entries({ defaultChatProviderData: { sdkSessionId: 's1' }, customTitle: 'Chat', ...metadata });
  runSql(
    path.join(home.path, '.config/Code/agentSessionData/chat/session.db'),
    'CREATE TABLE session_metadata (key, value); CREATE TABLE turns (id, event_id); CREATE TABLE turn_usage (turn_id, usage);' +
      insert('session_metadata', ...entries.map(([key, value]) => ({ key, value }))) +
      insert('turns', { id: 't', event_id: 's1-1' }) +
      insert('turn_usage', { turn_id: 't', usage }),
    { wal: true },
  );
}

test.each([
  ['nothing else', () => null, 0],
  ['replies only', () => new Events().prompt().reply(1).reply(2), 2],
  ['a shutdown', () => new Events().prompt().reply(1).reply(2).shutdown(2, [900, 500, 3]), 2],
  ['usage records', () => new Events().prompt().call('a', [300, 0, 1]).call('b', [600, 500, 2], { credits: 3 }), 2],
])('an Agent Host chat counts once with its CLI session, which has %s', async (_, events, calls) => {
  const home = scratchHome();
  events()?.writeTo(home);
  addHostChat(home, { 'copilot.workingDirectory': `file://${CWD}` });
  expect(await figures(home)).toEqual({ calls, usage: [400, 500, 3], credits: 4 });
  expect((await home.totals()).sessions).toBe(1);
  expect(await home.session(KEY)).toMatchObject({ title: 'Chat', project: CWD });
});

test.each([
  ['under the key of later chats', { 'agentHost.chatProviderData': { sdkSessionId: 's1' } }],
  ['nowhere', { 'copilot.workingDirectory': `file://${CWD}` }],
])('an Agent Host chat joins its events when their id is %s', async (_, metadata) => {
  const home = scratchHome();
  addHostChat(home, { defaultChatProviderData: null, ...metadata });
  await home.engine();
  new Events().prompt().reply(1).reply(2).writeTo(home);
  expect(await figures(home)).toEqual({ calls: 2, usage: [400, 500, 3], credits: 4 });
  expect((await home.totals()).sessions).toBe(1);
});

test.each([
  ['the host', undefined, { 'agentHost.importedTurnDurations': { 's1-1': 9000 } }],
  ['the events', 'vscode-copilot-migration', {}],
])('turns that %s tell were moved from Copilot Chat are not billed again', async (_, producer, metadata) => {
  const home = scratchHome();
  const events = new Events().prompt().reply().tool('t1', 'view', { path: 'a.js' });
  events.lines[0].data.producer = producer;
  events.writeTo(home);
  addHostChat(home, metadata);
  expect((await home.totals()).sessions).toBe(0);
  events.add('session.resume').prompt('Go on').call('a', [300, 0, 1]).writeTo(home);
  expect(await figures(home)).toEqual({ calls: 1, usage: [300, 0, 1], credits: 1 });
  expect(await home.totals()).toMatchObject({ userPrompts: 1, toolCalls: 0 });
});

test('an Agent Host chat leaves its session’s prompts as they were typed', async () => {
  const home = scratchHome();
  new Events().prompt('Fix it').reply(1).writeTo(home);
  addHostChat(home);
  expect((await home.session(KEY)).threads[0].turns[0].prompt).toMatchObject({ bytes: 6, words: 2 });
});

test('an Agent Host chat that names no session is forgotten with its events', async () => {
  const home = scratchHome();
  new Events().prompt().reply(1).writeTo(home);
  addHostChat(home, { defaultChatProviderData: null, 'copilot.workingDirectory': `file://${CWD}` });
  await home.ask('forget', { sessions: [KEY] });
  expect((await home.totals()).sessions).toBe(0);
});

describe('a saved chat whose turns ran on the Agent Host', () => {
  const hosted = (n, requestId, id = 'agent-host-copilotcli') =>
    request(n, {
      requestId,
      agent: { id },
      modelId: `${id}:auto`,
      result: {},
      copilotCredits: 4,
      modelTotals: [{ model: MODEL, inputTokens: 900, cachedTokens: 500, outputTokens: 3 }],
    });
  const writeEvents = (home) => new Events().prompt().call('a', [900, 500, 3], { credits: 4 }).writeTo(home);

  test.each(['agent-host-copilotcli', 'remote-box-copilotcli'])('counts as Copilot CLI’s: %s', async (id) => {
    const home = scratchHome();
    saveChat(home, [request(1, { copilotCredits: 1 }), hosted(2, 't', id), hosted(3, 'u', 'agent-host-claude')]);
    expect(await figures(home)).toMatchObject({ usage: [400, 500, 3], credits: 5 });
    for (const key of ['copilot-chat:s1', KEY]) expect((await home.session(key)).threads[0].turns).toHaveLength(1);
  });

  test.each([
    ['the events have its prompt', 'copy', 's1-1', [writeEvents]],
    ['the host has its turn', 'copy', 't', [addHostChat]],
    ['both tell of it', 'copy', 't', [writeEvents, addHostChat]],
    ['the events have its id', 's1', 't', [writeEvents]],
  ])('counts once when %s', async (_, sessionId, requestId, writers) => {
    const home = scratchHome();
    saveChat(home, [hosted(1, requestId)], { sessionId });
    await home.engine();
    for (const write of writers) write(home);
    expect(await figures(home)).toMatchObject({ usage: [400, 500, 3], credits: 4 });
    expect((await home.totals()).sessions).toBe(1);
  });

  test('keeps the turns that no other log tells of', async () => {
    const home = scratchHome();
    saveChat(home, [hosted(1, 's1-1'), hosted(2, 'later')], { sessionId: 'copy' });
    writeEvents(home);
    expect(await home.totals()).toMatchObject({ userPrompts: 2, creditsUsd: expect.closeTo(0.08, 9) });
  });
});

test('an Agent Host chat on Windows has its folder', async () => {
  const home = scratchHome();
  addHostChat(home, { 'copilot.workingDirectory': 'file:///c%3A/My%20Shop' });
  expect((await home.session(KEY)).project).toBe('c:/my shop');
});

test('an Agent Host chat of another agent is left to that agent’s reader', async () => {
  const home = scratchHome();
  addHostChat(home, { 'claude.model': '{}' });
  expect(await reportOf(home)).toMatchObject({ sources: 1, sessions: 0, failedSources: 0 });
});

test('more rows than one batch holds count once each, and so do those added later', async () => {
  const home = scratchHome();
  const rows = (from, length) => Array.from({ length }, (_, i) => usageRow(from + i, [10, 0, 1]));
  addToStore(home, 'BEGIN;', ...rows(0, 2000), 'COMMIT;');
  expect(await figures(home)).toMatchObject({ calls: 2000, usage: [20_000, 0, 2000] });
  addToStore(home, 'BEGIN;', ...rows(2000, 1001), 'COMMIT;');
  expect(await figures(home)).toMatchObject({ calls: 3001, usage: [30_010, 0, 3001] });
});
