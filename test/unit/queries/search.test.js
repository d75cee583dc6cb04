import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { searching } from '../../../src/reports/search';
import { AGENT_LOGS } from '../../support/agent-logs';
import { ClaudeLog } from '../../support/claude-log';
import { CodexLog } from '../../support/codex-log';
import { scratchHome } from '../../support/home';
import { logsIn, writeLogs } from '../../support/log-values';
import { storeText } from '../../support/store-files';
import { forget } from '../../support/stores';

const WITHOUT_COMMANDS = ['copilot-cli store', 'copilot-cli agent host'];
const DAY_MS = 86_400_000;
const time = Date.UTC(2026, 2, 1, 9);

async function search(home, ...args) {
  const { stdout, stderr } = await home.cli('search', ...args, '--json', '--timezone', 'UTC');
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

const places = async (home, ...args) =>
  (await search(home, ...args)).matches.map(({ sessionId, turn, foundIn }) => `${sessionId} ${turn} ${foundIn}`);

const escapedJson = (record) =>
  JSON.stringify(record).replace(/[^ -~]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);

describe.each(Object.entries(AGENT_LOGS))('%s', (name, write) => {
  const WORDS = 'Répare "Привет"\n合計 🛒 in a/b';

  test('a phrase is found in any case and spelling, and its turn opens', async () => {
    const home = scratchHome();
    write(home, WORDS);
    const sought = 'RÉPARE "привет" 合計 🛒';
    const { matches } = await search(home, sought);
    expect(matches.at(-1)).toMatchObject({ turn: 0, foundIn: 'prompt', excerpt: WORDS.replace('\n', ' ') });

    const { agent, sessionId } = matches.at(-1);
    const { threads } = await home.ask('turnText', { session: `${agent}:${sessionId}`, turn: 0 });
    expect(threads[0].passages[0]).toMatchObject({ kind: 'prompt', text: WORDS });

    const files = logsIn(home).filter(({ schema }) => !schema);
    writeLogs(home, files, { json: escapedJson });
    fs.rmSync(home.store, { recursive: true });
    expect((await search(home, sought)).matches).toEqual(matches);
  });

  test.skipIf(WITHOUT_COMMANDS.includes(name))('a command is found, and its turn shows it', async () => {
    const home = scratchHome();
    write(home, 'words');
    const [session] = (await home.ask('sessions')).sessions.slice(-1);
    expect(await places(home, '"WORDS"')).toContain(`${session.id} 0 command`);
    const { threads } = await home.ask('turnText', { session: session.key, turn: 0 });
    expect(threads[0].passages).toContainEqual(
      expect.objectContaining({ syntax: 'shell', text: expect.stringContaining('"words"') }),
    );
  });
});

test('prompts, replies and commands match, and output, edits and keys do not', async () => {
  const home = scratchHome();
  new ClaudeLog('a', { time })
    .prompt('Begin.')
    .bash('ls', { result: 'otter' })
    .edit('/work/shop/a.js', 'one', 'otter')
    .prompt('<local-command-stdout>otter</local-command-stdout>')
    .prompt('An otter, and another otter.')
    .call({ text: 'An otter.' })
    .prompt('Go on.')
    .call({ text: 'Otters swim.' })
    .prompt('Go on.')
    .bash('grep otter a.js')
    .saveIn(home);
  expect(await places(home, 'otter')).toEqual(['a 3 command', 'a 2 reply', 'a 1 prompt']);
  expect(await places(home, 'sessionId')).toEqual([]);
  expect(await places(home, ', and')).toEqual(['a 1 prompt']);
  expect(await places(home, ',')).toEqual(['a 1 prompt']);
  expect(await places(home, 'ott.r')).toEqual([]);
  expect(storeText(home)).not.toMatch(/otter/i);
});

test("a command in a Codex script matches, and the script's keys and the injected instructions do not", async () => {
  const home = scratchHome();
  const content = [{ type: 'input_text', text: '# AGENTS.md instructions\nMind the badger.' }];
  const log = new CodexLog(100, { time })
    .prompt('Begin.')
    .line('response_item', { type: 'message', role: 'user', content })
    .script('await tools.exec_command({ cmd: "grep \\"otter\\" a.js", workdir: "/work" })')
    .reply()
    .saveIn(home);
  expect(await places(home, 'grep "otter"')).toEqual([`${log.id} 0 command`]);
  expect(await places(home, 'workdir')).toEqual([]);
  expect(await places(home, 'badger')).toEqual([]);
});

test.each([
  ['Straße', 'STRASSE'],
  ['MASSSTAB', 'Maßstab'],
  ['İstanbul ılık', 'istanbul ILIK'],
  ['istanbul', 'İSTANBUL'],
  ['οδός', 'ΟΔΌΣ'],
  ['cafe\u0301', 'CAFÉ'],
  ['café', 'cafe\u0301'],
  ['𐐨𐐩', '𐐀𐐁'],
  ['C:\\work\\(a)', 'c:\\WORK\\(a)'],
])('%s is found by %s', async (written, sought) => {
  const home = scratchHome();
  const log = new ClaudeLog('a', { time }).prompt('Begin.').call({ text: written }).saveIn(home);
  expect(await places(home, sought)).toEqual(['a 0 reply']);
  home.write(log.file, log.records.map((record) => `${escapedJson(record)}\n`).join(''));
  fs.rmSync(home.store, { recursive: true });
  expect(await places(home, sought)).toEqual(['a 0 reply']);
});

test('a word is found wherever it lies in a long line, also in the last one', async () => {
  const home = scratchHome();
  const log = new ClaudeLog('a', { time });
  const lengths = [0, 65_000, 65_300, 65_536, 300_000];
  for (const length of lengths) log.prompt('Go on.').call({ text: `${'x'.repeat(length)}otter` });
  home.write(log.file, log.records.map((record) => JSON.stringify(record)).join('\n'));
  const { matches } = await search(home, 'otter');
  expect(matches.map(({ turn }) => turn)).toEqual([4, 3, 2, 1, 0]);
  expect(matches[0].excerpt).toBe(`…${'x'.repeat(60)}otter`);
});

test("a subagent's words belong to the turn that started it, and a fork's copies to none of its turns", async () => {
  const home = scratchHome();
  const log = new ClaudeLog('a', { time }).prompt('Begin.').call({ text: 'A badger.' }).prompt('Ask around.');
  new ClaudeLog('a', { time: log.time + 1000, agentId: 'x', isSidechain: true })
    .prompt('Look.')
    .call({ text: 'An otter.' })
    .saveIn(home);
  log.tool('Agent', {}, { toolUseResult: { agentId: 'x' } }).saveIn(home);
  log.fork('b').prompt('Go on.').call().saveIn(home);
  expect(await places(home, 'otter')).toEqual(['a 1 reply']);
  expect(await places(home, 'badger')).toEqual(['b null copy', 'a 0 reply']);
  const { threads } = await home.ask('turnText', { session: 'claude-code:a', turn: 1 });
  expect(threads.map(({ passages }) => passages.map(({ kind }) => kind).join())).toEqual([
    'prompt,tool-call',
    'prompt,reply',
  ]);
});

test('filters cut through a session', async () => {
  const home = scratchHome();
  const log = new ClaudeLog('a', { time }).prompt('Begin.').call({ text: 'otter' });
  log.time += 2 * DAY_MS;
  log.prompt('Go on.').call({ text: 'otter', model: 'claude-haiku-4-5' }).saveIn(home);
  expect(await places(home, 'otter', '--until', '2026-03-01')).toEqual(['a 0 reply']);
  expect(await places(home, 'otter', '--model', 'claude-haiku-4-5')).toEqual(['a 1 reply']);
  expect(await places(home, 'otter', '--since', '2026-03-04')).toEqual([]);
});

test('a session with no log left is counted, and its title still matches', async () => {
  const home = scratchHome();
  const log = new ClaudeLog('a', { time }).prompt('Fix the otter').call({ text: 'A badger.' }).saveIn(home);
  await home.engine();
  home.remove(log.file);
  expect(await search(home, 'OTTER')).toMatchObject({
    matches: [{ sessionId: 'a', agent: 'claude-code', turn: null, excerpt: 'Fix the otter' }],
    sessionsWithoutLog: 1,
  });
  expect((await home.cli('search', 'badger')).stdout).toMatch(/^0 matches.* 1 session has no log left/);
});

test.each([true, false])("what was forgotten is not found, nor a fork's copy of it (marked: %s)", async (marked) => {
  const home = scratchHome();
  const log = new ClaudeLog('a', { time })
    .prompt('An otter.')
    .bash('grep otter a.js')
    .call({ text: 'otter' })
    .saveIn(home);
  log.fork('b', { marked }).prompt('Go on.').call({ text: 'A badger.' }).saveIn(home);
  await forget(home, { session: 'a' });
  expect(await places(home, 'otter')).toEqual([]);
  expect(await places(home, 'badger')).toHaveLength(1);

  log.time = Date.now() + 60_000;
  log.prompt('A new otter.').call().saveIn(home);
  expect((await search(home, 'otter')).matches.map(({ excerpt }) => excerpt)).toEqual(['A new otter.']);
});

test('a line that lists the whole conversation again neither repeats a match nor brings back a forgotten one', async () => {
  const home = scratchHome();
  const file = '.gemini/tmp/shop/chats/session-a.jsonl';
  const message = (type, id, at, content) => ({ id, type, timestamp: new Date(at).toISOString(), content });
  const reply = (...fields) => ({
    ...message('gemini', ...fields),
    tokens: { input: 10, output: 1 },
    model: 'gemini-2.5-pro',
  });
  const first = [message('user', 'u1', time, 'Begin.'), reply('g1', time + 1000, 'An otter.')];
  const later = Date.now() + 60_000;
  const second = [message('user', 'u2', later, 'Go on.'), reply('g2', later + 1000, 'A badger.')];
  home.write(file, [
    { sessionId: 'a', startTime: first[0].timestamp },
    ...first,
    second[0],
    { $set: { messages: [...first, ...second] } },
  ]);
  expect(await places(home, 'otter')).toEqual(['a 0 reply']);
  expect(await places(home, 'badger')).toEqual(['a 1 reply']);
  const { threads } = await home.ask('turnText', { session: 'gemini-cli:a', turn: 1 });
  expect(threads[0].passages.map(({ text }) => text)).toEqual(['Go on.', 'A badger.']);

  await forget(home, { session: 'a' });
  const third = [message('user', 'u3', later + DAY_MS, 'More.'), reply('g3', later + DAY_MS + 1000, 'A stoat.')];
  home.append(file, [third[0], { $set: { messages: [...first, ...second, ...third] } }]);
  expect(await places(home, 'stoat')).toHaveLength(1);
  expect(await places(home, 'otter')).toEqual([]);
});

test('matches come newest first over the steps, and a search that is left asks no further', async () => {
  const match = (sessionKey, time) => ({ sessionKey, turn: 0, time });
  const found = { long: [match('long', 9), match('long', 1)], short: [match('short', 5)] };
  const steps = [
    { sessions: ['long'], endedAt: 9 },
    { sessions: ['short'], endedAt: 5 },
  ];
  const asked = [];
  async function ask(name, { sessions }) {
    if (name === 'searchPlan') return { steps, sessions: 2, sessionsWithoutLog: 0 };
    asked.push(...sessions);
    return { matches: found[sessions[0]], unreadableLogs: [] };
  }
  for await (const { matches } of searching(ask, { text: 'a' })) if (matches.length > 0) break;
  expect(asked).toEqual(['long']);

  const shown = [];
  for await (const { matches } of searching(ask, { text: 'a' })) shown.push(matches.map((one) => one.time));
  expect(shown).toEqual([[], [9], [9, 5, 1]]);
});

test('the text form shows the newest 20, harmless to a terminal, and empty text is a wrong call', async () => {
  const home = scratchHome();
  const log = new ClaudeLog('a', { time }).prompt('Begin.').call();
  for (let turn = 1; turn <= 25; turn++) log.prompt(`sea otter ${turn} \u001b[2J`).call();
  log.saveIn(home);
  const { stdout } = await home.cli('search', 'sea', 'otter');
  expect(stdout.match(/(?<=otter )\d+/g).map(Number)).toEqual(Array.from({ length: 20 }, (_, i) => 25 - i));
  expect(stdout).toContain('\\u001b[2J');
  expect(stdout).toContain('These are the newest 20.');
  expect((await home.cli('search', ' ')).status).toBe(2);
});
