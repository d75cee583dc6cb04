import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { CodexLog } from '../../support/codex-log';
import { jsonLines, scratchHome } from '../../support/home';

function logs() {
  const claude = new ClaudeLog()
    .prompt('Fix the “cart”, s’il te plaît / 直して')
    .edit('/a', 'x', 'y')
    .edit('/a', 'y', 'x')
    .call({ cacheRead: 9000 })
    .compact();
  for (let i = 0; i < 3; i++) claude.bash('npm test', { exit: 1 });
  claude.total({ 'claude-sonnet-4-6': { input: 6500, cacheRead: 9000, output: 600, usd: 1 } });
  const codex = new CodexLog()
    .prompt('Où est-ce ?')
    .command('rg x', 0, 'a\nb\n')
    .script('tools.exec_command({cmd:"ls"})')
    .reply();
  return [claude, claude.fork('fork').prompt().call(), codex];
}

/** All that must not depend on how the logs were written or read. */
async function answers(home) {
  const engine = await home.engine({ now: 2e12 });
  const all = [
    await engine.ask('summary', { by: 'model' }),
    await engine.ask('sessions', {}),
    await engine.ask('waste', {}),
    await engine.ask('context', {}),
  ];
  return JSON.parse(
    JSON.stringify(all, (key, value) =>
      ['log', 'position', 'source', 'logGone'].includes(key) && !/^[A-Z(]/.test(value) ? undefined : value,
    ),
  );
}

async function cleanAnswers() {
  const home = scratchHome();
  for (const log of logs()) log.saveIn(home);
  const clean = await answers(home);
  expect(clean[0].totals.calls).toBe(10);
  return clean;
}

test('logs that are read in pieces, cut at any byte and in any order, give what one read gives', async () => {
  const clean = await cleanAnswers();
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.nat(2), fc.nat(2500)), { minLength: 4, maxLength: 14 }), async (steps) => {
      const home = scratchHome();
      const files = logs().map(({ file, records }) => ({ file, rest: Buffer.from(jsonLines(records)) }));
      for (const [index, bytes] of steps) {
        home.append(files[index].file, files[index].rest.subarray(0, bytes));
        files[index].rest = files[index].rest.subarray(bytes);
        await home.engine();
      }
      for (const { file, rest } of files) home.append(file, rest);
      expect(await answers(home)).toEqual(clean);
    }),
    { numRuns: 12 },
  );
});

const reversed = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;

test.each([
  ['CRLF', (records) => jsonLines(records).replaceAll('\n', '\r\n')],
  ['a byte-order mark', (records) => `\ufeff${jsonLines(records)}`],
  ['blank lines and no final newline', (records) => jsonLines(records).replaceAll('\n', '\n \n').trimEnd()],
  [
    'spaces between tokens',
    (records) => records.map((record) => JSON.stringify(record, null, 1).replaceAll('\n', ' ')).join('\n'),
  ],
  ['other key orders', (records) => records.map((record) => JSON.stringify(record, reversed)).join('\n')],
  [
    'escaped text',
    (records) =>
      jsonLines(records).replace(/[^\n -~]|[<>/]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  ],
])('logs with %s read like clean ones', async (_, write) => {
  const home = scratchHome();
  for (const { file, records } of logs()) home.write(file, write(records));
  expect(await answers(home)).toEqual(await cleanAnswers());
});

test('a log that is rewritten in place is read again, and calls that vanished from it stay', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call({ input: 1000 }).call({ input: 2000 }).saveIn(home);
  await home.engine();
  log.records[2].message = {
    ...log.records[2].message,
    id: 'msg_session_X',
    usage: { ...log.records[2].message.usage, input_tokens: 4000 },
  };
  const size = fs.statSync(`${home.path}/${log.file}`).size;
  expect(fs.statSync(home.write(log.file, log.records)).size).toBe(size);
  expect(await home.totals()).toMatchObject({ calls: 3, userPrompts: 1, tokens: { input: 7000 } });
  log.call({ input: 8000 }).call({ input: 16_000 });
  home.write(log.file, log.records.slice(2));
  expect(await home.totals()).toMatchObject({ calls: 5, userPrompts: 1, tokens: { input: 31_000 } });
});

test('history outlives the logs, and says that they are gone', async () => {
  const home = scratchHome();
  for (const log of logs()) log.saveIn(home);
  await home.engine();
  home.remove('.claude');
  home.remove('.codex');
  expect(await answers(home)).toEqual(await cleanAnswers());
  expect((await home.ask('sessions')).sessions.map(({ logGone }) => logGone)).toEqual([true, true, true]);
});

test('an unchanged log is not opened, and of a grown one little but the new part is read', async () => {
  const home = scratchHome();
  const log = new ClaudeLog()
    .prompt('x'.repeat(1 << 20))
    .call()
    .saveIn(home);
  await home.engine();
  const open = vi.spyOn(fs, 'openSync');
  await home.totals();
  expect(open.mock.calls.filter(([file]) => file.startsWith(home.path))).toEqual([]);
  home.append(log.file, log.call().records.slice(-1));
  const read = vi.spyOn(fs, 'readSync');
  expect((await home.totals()).calls).toBe(2);
  expect(read.mock.results.reduce((sum, { value }) => sum + value, 0)).toBeLessThan(20_000);
  vi.restoreAllMocks();
});

test('a malformed line, an unknown record and an unreadable file cost only themselves, and show in doctor', async () => {
  const home = scratchHome();
  const { file, records } = new ClaudeLog().prompt().call().call();
  home.write(
    file,
    `${jsonLines(records.slice(0, 2))}{"type":"assi\n{"type":"hologram"}\n${jsonLines(records.slice(2))}`,
  );
  const broken = home.write('.codex/sessions/rollout-a.jsonl.zst', 'not compressed at all, as it should be');
  expect((await home.totals()).calls).toBe(2);
  const [claude, codex] = (await home.ask('doctor')).agents;
  expect(claude).toMatchObject({ skippedLines: 1, failedSources: 0, unknownRecords: { hologram: 1 } });
  expect(codex).toMatchObject({ failedSources: 1, problems: [{ source: broken }] });
});
