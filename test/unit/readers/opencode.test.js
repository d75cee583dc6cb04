import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { opencode } from '../../../src/readers/opencode';
import { database } from '../../../src/readers/opencode/database';
import { scratchHome } from '../../support/home';
import { insert, runSql } from '../../support/sqlite';
import { at, databaseIn, reply, session, store, text, tokens, tool, user, version1Sql } from './opencode-log';

const WAL = { wal: true };
const ASK = user('msg_1', 1, text('Fix the total.'));
const ANSWER = reply('msg_2', 2, [text('Done.')]);
const edit = (oldString, newString) => tool('edit', { filePath: 'cart.js', oldString, newString });
const mainOf = async (home, id = 'ses_a') => (await home.session(`opencode:${id}`)).threads[0];
const marksOf = ({ marks }) => marks.map(({ fact, afterCalls }) => [fact.kind, afterCalls]);

function homeWith(layout, ...sessions) {
  const home = scratchHome();
  store[layout](home, sessions);
  return home;
}

describe.each(Object.keys(store))('in %s', (layout) => {
  const work = session('ses_a', [
    ASK,
    reply('msg_2', 2, [
      tool('bash', { command: 'npm test' }, { output: '1 failing', metadata: { exit: 1 } }),
      tool('task', { subagent_type: 'explore' }, { metadata: { sessionId: 'ses_b' } }),
      tool('tickets_lookup', { id: 7 }, { output: '[{"id":7},{"id":8}]' }),
      tool('skill', { name: 'release' }),
    ]),
    reply('msg_5', 5, [edit('a', 'b')]),
    reply('msg_6', 6, [edit('b', 'a')]),
    reply('msg_7', 7, [text('I am unable to fix it.')]),
  ]);
  const child = session('ses_b', [user('msg_3', 3, text('Find callers.')), reply('msg_4', 4, [text('None.')])], {
    parent: 'ses_a',
  });

  test('a session has its calls, tools, subagent and ending', async () => {
    const home = homeWith(layout, work, child);
    expect(await home.totals()).toMatchObject({ calls: 5, userPrompts: 1, toolCalls: 6, toolErrors: 1, costUsd: 1.25 });
    const { title, project, threads } = await home.session('opencode:ses_a');
    const [main, subagent] = threads;
    expect([title, project]).toEqual(['Round totals', '/srv/shop']);
    expect(main.toolCalls.slice(0, 5).map(({ fact }) => [fact.role, fact.verb ?? fact.subject ?? fact.writes])).toEqual(
      [
        ['shell', 'npm test'],
        ['subagent', 'explore'],
        ['mcp', 'tickets'],
        ['skill', 'release'],
        ['edit', ['/srv/shop/api/cart.js']],
      ],
    );
    expect(main.toolCalls[2].result.rows).toBe(2);
    expect(subagent).toMatchObject({ id: 'ses_b', role: 'explore', spawnedBy: main.toolCalls[1].fact.id });
    expect(marksOf(main)).toEqual([['turn-end', 4]]);
    expect(main.contextPieces.at(-1).givesUp).toBe(true);
    expect((await home.ask('waste')).findings.map(({ kind }) => kind)).toContain('edit-revert');
  });

  test('its text can be quoted', async () => {
    const home = homeWith(layout, work);
    const { excerpts } = await home.ask('callText', { session: 'opencode:ses_a', thread: '', call: 0 });
    expect(excerpts.map(({ hasRawLine }) => hasRawLine)).not.toContain(true);
    expect(excerpts.flatMap(({ passages }) => passages).slice(0, 3)).toEqual([
      { kind: 'prompt', syntax: 'text', text: 'Fix the total.' },
      { kind: 'tool-call', tool: 'bash', syntax: 'shell', text: 'npm test' },
      { kind: 'tool-result', tool: 'bash', syntax: 'text', text: '1 failing' },
    ]);
  });

  test('a fork’s copies fill its context and count for nothing', async () => {
    const copies = [ASK, ANSWER].map((message) => ({ ...message, id: `${message.id}_copy` }));
    const own = [user('msg_8', 11, text('Go on.')), reply('msg_9', 12, [text('Yes.')])];
    const fork = session('ses_f', [...copies, ...own], { created: at(10), columns: { fork_session_id: 'ses_a' } });
    const home = homeWith(layout, session('ses_a', [ASK, ANSWER]), fork);
    expect(await home.totals()).toMatchObject({ calls: 2, userPrompts: 2 });
    const { parent, threads } = await home.session('opencode:ses_f');
    expect(threads[0].contextPieces.map(({ inherited }) => inherited)).toEqual([true, true, false, false]);
    expect(parent).toBe(layout === 'files' ? null : 'ses_a');
  });

  test('a session with no title yet is named after its prompt', async () => {
    const home = homeWith(layout, session('ses_a', [ASK], { title: 'New session - 2026-06-01T00:00:00.000Z' }));
    expect((await home.session('opencode:ses_a')).title).toBe('Fix the total.');
  });
});

describe('counting', () => {
  const thinking = (total) => reply('msg_2', 2, [], { tokens: tokens(100, 50, { reasoning: 30, total }) });

  test.each([
    ['files', undefined, 50],
    ['version 1', 150, 50],
    ['version 1', 180, 80],
    ['version 2', undefined, 80],
  ])('in %s with a total of %s, the output is %i', async (layout, total, output) => {
    const { tokens: counted } = await homeWith(layout, session('ses_a', [ASK, thinking(total)])).totals();
    expect(counted).toMatchObject({ output, reasoning: 30 });
  });

  test('a message that is in all three layouts counts once, by its old meaning', async () => {
    const home = scratchHome();
    for (const write of Object.values(store)) write(home, [session('ses_a', [ASK, thinking(150)])]);
    expect(await home.totals()).toMatchObject({ calls: 1, userPrompts: 1, tokens: { output: 50 } });
  });

  test('each step of a message is a call', async () => {
    const steps = [100, 200].map((input) => ({ type: 'step-finish', tokens: tokens(input, 5), cost: 0.5 }));
    const home = homeWith('files', session('ses_a', [ASK, reply('msg_2', 2, steps, { tokens: tokens(200, 5) })]));
    expect(await home.totals()).toMatchObject({ calls: 2, costUsd: 1, tokens: { input: 300 } });
  });

  test.each([
    ['2.2.5', 140, 0.375],
    ['1.19.5', 100, 0.25],
  ])('the totals of a session made by %s bring its input to %i', async (version, input, costUsd) => {
    const columns = { tokens_input: 140, tokens_output: 12, cost: 0.375 };
    const home = homeWith('version 2', session('ses_a', [ASK, ANSWER], { version, columns }));
    expect(await home.totals()).toMatchObject({ calls: 1, costUsd, tokens: { input } });
  });

  test('totals that fall short of the calls are a mismatch, unless an undo explains it', async () => {
    const options = { version: '2.2.5', columns: { tokens_input: 100, tokens_output: 10 } };
    const answer = (id, second) => reply(id, second, [text('Done.')], { tokens: tokens(100, 10) });
    const mismatchIn = async (home) => (await home.session('opencode:ses_a')).mismatch;
    const home = homeWith('version 2', session('ses_a', [ASK, answer('msg_2', 2), answer('msg_3', 3)], options));
    expect(await mismatchIn(home)).toEqual({ loggedTokens: 110, countedTokens: 220 });
    runSql(databaseIn(home), "DELETE FROM session_message WHERE id = 'msg_3'", WAL);
    expect(await mismatchIn(home)).toBeNull();
    expect(await home.totals()).toMatchObject({ calls: 2 });
  });

  test('undone messages count, from the events that outlive them', async () => {
    const home = homeWith('version 1', session('ses_a', [user('msg_3', 5, text('Try again.'))]));
    const events = [
      ['message.updated.1', { info: { id: 'msg_1', ...ASK.info } }],
      ['message.part.updated.1', { part: { id: 'prt_1', messageID: 'msg_1', ...ASK.parts[0] } }],
      ['message.updated.1', { info: { id: 'msg_2', ...ANSWER.info, tokens: tokens(0, 0) } }],
      ['message.updated.1', { info: { id: 'msg_2', ...ANSWER.info } }],
      ['message.removed.1', { messageID: 'msg_1' }],
      ['message.removed.1', { messageID: 'msg_2' }],
    ];
    const rows = events.map(([type, data], seq) => ({ aggregate_id: 'ses_a', seq, type, data }));
    runSql(databaseIn(home), insert('event', ...rows), WAL);
    expect(await home.totals()).toMatchObject({ calls: 1, userPrompts: 2, tokens: { input: 100 } });
    expect((await mainOf(home)).marks.at(-1)).toMatchObject({ turn: 0, fact: { kind: 'rewind', amount: 1 } });
  });

  test('a call that lacks a count is marked as partly logged', async () => {
    const home = homeWith('files', session('ses_a', [ASK, reply('msg_2', 2, [], { tokens: tokens(null, 20) })]));
    expect((await mainOf(home)).calls[0].fact).toMatchObject({ partial: true, input: null, output: 20 });
  });

  test('a malformed row costs only itself', async () => {
    const odd = reply('msg_3', 3, [tool(7, null), text({})], { tokens: { input: '9' }, modelID: 4 });
    const home = homeWith('version 1', session('ses_a', [ASK, ANSWER, odd]));
    const broken = { id: 'msg_4', session_id: 'ses_a', time_created: at(4), time_updated: at(4), data: '{"role":' };
    runSql(databaseIn(home), insert('message', broken), WAL);
    expect(await home.totals()).toMatchObject({ calls: 1, toolCalls: 0, tokens: { input: 100 } });
    expect((await home.ask('doctor')).agents.find(({ id }) => id === 'opencode').skippedLines).toBe(1);
  });
});

test('errors, refusals, interrupts and compactions are told apart', async () => {
  const failed = (name) => ({ tokens: tokens(0, 0), finish: undefined, error: { name } });
  const messages = [
    ASK,
    reply('msg_2', 2, [
      tool('read', {}, { status: 'error', error: 'The user rejected permission to use this tool.' }),
      tool('glob', {}, { status: 'error', error: 'Tool execution aborted' }),
      tool('bash', { command: 'sleep 999' }, { metadata: { exit: null } }),
    ]),
    reply('msg_3', 3, [], failed('APIError')),
    reply('msg_4', 4, [], failed('MessageAbortedError')),
    user('msg_5', 5, { type: 'compaction', auto: true }),
    reply('msg_6', 6, [text('So far…')], { summary: true }),
    user('msg_7', 7, text('Continue.', { synthetic: true })),
  ];
  const main = await mainOf(homeWith('version 1', session('ses_a', messages)));
  expect(main.toolCalls.map(({ result }) => result.status)).toEqual(['refused', 'interrupted', 'error']);
  expect(marksOf(main).map(([kind]) => kind)).toEqual(['api-error', 'interrupt', 'compaction']);
  expect(main.calls.map(({ fact }) => fact.purpose)).toEqual([null, 'compaction']);
  expect(main.contextPieces.slice(-2).map(({ kind }) => kind)).toEqual(['summary', 'instructions']);
  expect(main.turns).toHaveLength(1);
});

describe('a live database', () => {
  test('gives, read after each change, what one read gives', async () => {
    const reading = (state, updated, info) => ({
      ...reply('msg_2', 2, [text('Looking.'), tool('read', { filePath: 'a.js' }, state)], info),
      updated: at(updated),
    });
    const steps = [
      [ASK, reading({ status: 'running' }, 2, { tokens: tokens(0, 0), finish: undefined })],
      [user('msg_3', 10, text('And then test.'))],
      [reading({}, 20), reply('msg_4', 21, [text('Done.')])],
      [reading({ time: { compacted: at(30) } }, 30)],
    ];
    const [live, whole] = [scratchHome(), scratchHome()];
    for (const messages of steps) {
      for (const home of [live, whole]) store['version 1'](home, [session('ses_a', messages)]);
      await live.totals();
    }
    const plain = async (home) =>
      JSON.stringify(await mainOf(home), (key, value) => (key === 'source' || key === 'position' ? undefined : value));
    expect(await plain(live)).toBe(await plain(whole));
    const main = await mainOf(live);
    expect(main.marks.at(-1)).toMatchObject({
      afterCalls: 2,
      fact: { kind: 'prune', target: main.toolCalls[0].fact.id },
    });
  });

  test('is read only where it changed', async () => {
    const sessions = Array.from({ length: 20 }, (_, i) =>
      session(`ses_${i}`, [reply(`msg_${i}a`, i, []), reply(`msg_${i}b`, i + 50, [])]),
    );
    const home = homeWith('version 1', ...sessions);
    const calls = [];
    const sink = { add: (type) => type === 'call' && calls.push(sink.session) };
    const { cursor } = await database.read(databaseIn(home), null, sink);
    expect(calls.splice(0)).toHaveLength(40);
    store['version 1'](home, [session('ses_0', [{ ...sessions[0].messages[1], updated: at(99) }])]);
    await database.read(databaseIn(home), cursor, sink);
    expect(calls).toEqual(['ses_0']);
  });

  test('is counted exactly while another process writes and checkpoints', async () => {
    const home = homeWith('version 1', session('ses_a', [ASK]));
    const writer = spawn('sqlite3', ['-batch', databaseIn(home)], { stdio: ['pipe', 'ignore', 'inherit'] });
    onTestFinished(() => writer.kill());
    for (let i = 1; i <= 12; i++) {
      const rows = version1Sql(session('ses_a', [reply(`msg_r${i}`, 2 * i, [text('x'.repeat(20_000))])]));
      writer.stdin.write(`BEGIN; ${rows} COMMIT; PRAGMA wal_checkpoint(${i % 2 ? 'TRUNCATE' : 'RESTART'});\n`);
      expect((await home.totals()).calls).toBeLessThanOrEqual(i);
    }
    writer.stdin.end();
    await once(writer, 'exit');
    expect(await home.totals()).toMatchObject({ calls: 12, tokens: { input: 1200 } });
  });

  test('that can’t be read is reported, and read on a later scan', async () => {
    const home = scratchHome();
    home.write(databaseIn(home), 'not a database, for now'.repeat(50));
    expect((await home.ask('doctor')).agents.find(({ id }) => id === 'opencode').failedSources).toBe(1);
    home.remove(databaseIn(home));
    store['version 1'](home, [session('ses_a', [ASK, ANSWER])]);
    expect((await home.totals()).calls).toBe(1);
  });
});

test('Kilo’s database is another agent’s', async () => {
  const home = scratchHome();
  store['version 1'](home, [session('ses_a', [ASK, ANSWER])], databaseIn(home, '.local/share/kilo/kilo.db'));
  expect((await home.session('kilo-cli:ses_a')).threads[0].calls).toHaveLength(1);
});

test('the environment can move the folder and name the database', () => {
  const roots = opencode[0].roots({ path: '/h', env: { XDG_DATA_HOME: '/data', OPENCODE_DB: 'work.db' } });
  expect(roots.map(({ path }) => path)).toEqual(
    expect.arrayContaining(['/data/opencode/work.db', '/data/opencode', '/h/.local/share/opencode']),
  );
  const names = ['opencode.db', 'opencode-beta.db', 'opencode.db-wal', 'auth.json'];
  expect(names.map((name) => roots[1].formatOf([name]))).toEqual(['database', 'database', undefined, undefined]);
});

test('a session that takes several batches is read whole, and so is the one after it', async () => {
  const home = scratchHome();
  const long = (i) => reply(`msg_a${i}`, 2 + i, [tool('read', { filePath: 'a.js' }, { output: 'x'.repeat(200_000) })]);
  const messages = [ASK, ...Array.from({ length: 9 }, (_, i) => long(i))];
  store['version 1'](home, [session('ses_a', messages), session('ses_b', [reply('msg_b', 20, [text('Done.')])])]);
  expect(await home.totals()).toMatchObject({ sessions: 2, calls: 10, tokens: { input: 1000, output: 100 } });
  expect((await mainOf(home)).calls).toHaveLength(9);
});

test('a large database, read in shares, gives what it gives whole and goes on from there', async () => {
  const sessions = Array.from({ length: 12 }, (_, i) =>
    session(`ses_${i}`, [user(`msg_${i}a`, 1, text('Go.')), reply(`msg_${i}b`, 2, [edit('a', `b${i}`)])], {
      parent: i % 3 === 2 ? `ses_${i - 1}` : undefined,
    }),
  );
  const [whole, large] = [homeWith('version 1', ...sessions), homeWith('version 1', ...sessions)];
  // SQLite goes by the size in its header, and the rest is a hole.
  fs.truncateSync(databaseIn(large), 400 << 20);
  const read = vi.spyOn(database, 'read');
  onTestFinished(() => read.mockRestore());

  expect(await large.totals()).toMatchObject({ sessions: 8, calls: 12 });
  expect(read.mock.calls.map((call) => call[3].index).sort()).toEqual([0, 1, 2, 3]);
  expect(await large.totals()).toEqual(await whole.totals());

  fs.utimesSync(databaseIn(large), 1, 1);
  await large.totals();
  const [, cursor, , share] = read.mock.lastCall;
  expect([Object.keys(cursor).length, share]).toEqual([12, undefined]);
});

describe.each(['version 1', 'files'])('costs in %s', (layout) => {
  const step = (cost) => ({ type: 'step-finish', reason: 'stop', tokens: tokens(100, 10), cost });

  test.each([0.25, 0])('a step that cost %d leaves out what Kilo adds for a subagent', async (cost) => {
    const parent = session('ses_a', [ASK, reply('msg_2', 2, [step(cost)], { cost: cost + 1 })]);
    const child = session('ses_b', [reply('msg_3', 3, [step(1)], { cost: 1 })], { parent: 'ses_a' });
    expect((await homeWith(layout, parent, child).totals()).vendorCostUsd).toBe(cost + 1);
  });

  test.each([
    ['1.1.53', 'openai', undefined, null, 10],
    ['1.2.27', 'openai', 110, null, 10],
    ['1.2.27', 'openai', 114, 0.25, 14],
    ['1.1.53', 'google', undefined, 0.25, 14],
    ['1.19.5', 'openai', 114, 0.25, 14],
  ])('reasoning is charged once: %s, %s, a total of %s', async (version, providerID, total, loggedUsd, output) => {
    const info = { providerID, tokens: tokens(100, 10, { reasoning: 4, total }) };
    const home = homeWith(layout, session('ses_a', [ASK, reply('msg_2', 2, [], info)], { version }));
    expect((await mainOf(home)).calls[0].fact).toMatchObject({ loggedUsd, output });
  });

  test('a malformed tool call is an error', async () => {
    const home = homeWith(layout, session('ses_a', [ASK, reply('msg_2', 2, [tool('invalid', { tool: 'write' })])]));
    expect((await home.totals()).toolErrors).toBe(1);
  });
});

test.each(['version 1', 'version 2'])('calls count after the clock went back, in %s', async (layout) => {
  const home = scratchHome();
  // The third is even older than its session.
  for (const [i, seconds] of [600, 620, -50, 510, 700].entries()) {
    for (const usage of [tokens(0, 0), tokens(100, 10)]) {
      const message = reply(`msg_${i}`, seconds, [text('Done.')], { tokens: usage });
      store[layout](home, [session('ses_a', [{ ...message, updated: at(seconds) + usage.output }])]);
      await home.engine();
    }
  }
  expect((await home.totals()).calls).toBe(5);
  expect((await home.totals({}, { store: null })).calls).toBe(5);
});

test.each([
  ['one id', 'call_0'],
  ['no id', undefined],
])('a reply’s tool calls with %s each have their own result', async (_, id) => {
  const tools = [tool('bash', { command: 'ls' }, { status: 'error' }), tool('bash', { command: 'pwd' })];
  const home = homeWith(
    'version 1',
    session('ses_a', [
      ASK,
      reply(
        'msg_2',
        2,
        tools.map((part) => ({ ...part, callID: id })),
      ),
    ]),
  );
  expect((await mainOf(home)).toolCalls.map(({ fact, result }) => [fact.verb, result.status])).toEqual([
    ['ls', 'error'],
    ['pwd', 'ok'],
  ]);
});
