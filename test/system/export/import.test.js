import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { RecordWriter } from '../../../src/export/records';
import { DAY_MS } from '../../../src/model/calendar';
import { ClaudeLog } from '../../support/claude-log.js';
import { scratchFolder, scratchHome } from '../../support/home.js';
import { exportFrom, like, query, richHome } from '../../support/portability.js';

const importInto = (home, file, as = 'laptop') => home.ask('importHistory', { file, as });
const sessionsIn = async (home) => (await home.ask('sessions')).sessions;
const peopleIn = async (home) =>
  (await home.ask('summary', { by: 'person' })).rows.map(({ key, calls }) => [key, calls]);

function homeWith(...logs) {
  const home = scratchHome();
  for (const log of logs) log.saveIn(home);
  return home;
}

const threeDays = () =>
  new ClaudeLog().prompt().bash('ls').wait(DAY_MS).prompt().bash('pwd').wait(DAY_MS).prompt().call();

test.each(['jsonl', 'csv', 'sqlite', 'parquet'])(
  '%s gives an empty store the same totals, however often',
  async (format) => {
    const [home, empty] = [richHome(), scratchHome()];
    const totals = await home.totals();
    const file = await exportFrom(home, { format });
    expect(await importInto(empty, file)).toMatchObject({
      added: totals.sessions,
      updated: 0,
      known: 0,
      people: ['laptop'],
    });
    expect(await importInto(empty, file)).toMatchObject({ added: 0, updated: 0, known: totals.sessions, people: [] });
    expect(await empty.totals()).toEqual(like(totals));
    expect(await peopleIn(empty)).toEqual([['laptop', totals.calls]]);
  },
);

test('imported sessions get the same metrics, findings and grades', async () => {
  const [home, empty] = [richHome(), scratchHome()];
  const outside = new ClaudeLog('outside');
  for (const file of ['/tmp/try.py', '/elsewhere/tests/cart.py'])
    outside.prompt().edit(file, 'a', 'b').bash('npm test', { exit: 1 }).edit(file, 'b', 'c').call();
  outside.saveIn(home);
  await importInto(empty, await exportFrom(home, { hideProjects: true }));
  const judged = ({ key, metrics, wasteUsd, findingCounts, outcome, grade, oneShotRate }) =>
    JSON.stringify([key, metrics, wasteUsd, findingCounts, outcome, grade, oneShotRate], (_, value) =>
      typeof value === 'number' ? value.toFixed(8) : value,
    );
  expect((await sessionsIn(empty)).map(judged)).toEqual((await sessionsIn(home)).map(judged));
});

test.each([{ since: '2026-11-04', until: '2026-11-04' }, { model: 'in-house-1' }, { agent: 'codex' }])(
  'an export of %o carries just that',
  async (filter) => {
    const [home, empty] = [richHome(), scratchHome()];
    threeDays().saveIn(home);
    await importInto(empty, await exportFrom(home, { filter }));
    expect(await empty.totals()).toEqual(like(await home.totals(filter)));
  },
);

test('overlapping exports make the whole session, in either order', async () => {
  const home = homeWith(threeDays());
  const files = [
    await exportFrom(home, { filter: { until: '2026-11-04' } }),
    await exportFrom(home, { filter: { since: '2026-11-04' } }),
  ];
  for (const order of [files, files.toReversed()]) {
    const empty = scratchHome();
    for (const file of order) await importInto(empty, file);
    expect(await empty.totals()).toEqual(like(await home.totals()));
    expect((await empty.session('claude-code:session')).threads[0].calls.map(({ turn }) => turn)).toEqual([0, 1, 2]);
  }
});

test('a fork exported without its parent, and then the parent, count each call once', async () => {
  const parent = new ClaudeLog('parent').prompt().call();
  const fork = parent.fork('fork', { marked: false }).prompt().call();
  const empty = scratchHome();
  await importInto(empty, await exportFrom(homeWith(fork)));
  await importInto(empty, await exportFrom(homeWith(parent)));
  expect(await empty.totals()).toMatchObject({ sessions: 2, calls: 2, userPrompts: 2 });
});

test("one's own sessions stay as they are", async () => {
  const home = richHome();
  const before = await sessionsIn(home);
  expect(await importInto(home, await exportFrom(home))).toMatchObject({ known: before.length });
  expect(await sessionsIn(home)).toEqual(before);
});

test('a log that is read before or after a longer import keeps its title, project and person', async () => {
  const log = new ClaudeLog().prompt('Fix the cart.').call();
  log.total({ 'claude-sonnet-4-6': { input: 1500, output: 100, usd: 0.5 } });
  const [early, late] = [homeWith(log), scratchHome()];
  const [{ person }] = await sessionsIn(early);
  const shorter = [...log.records];
  const whole = homeWith(log.prompt('More.').call());
  const file = await exportFrom(whole);
  for (const home of [early, late]) await importInto(home, file);
  late.write(log.file, shorter);
  for (const home of [early, late]) {
    expect(await home.totals()).toEqual(like(await whole.totals()));
    expect(await sessionsIn(home)).toMatchObject([{ title: 'Fix the cart.', project: '/work/shop', person }]);
  }
});

test("the exporter's own prices travel with the calls", async () => {
  const [home, empty] = [homeWith(new ClaudeLog().prompt().call({ model: 'in-house-1' })), scratchHome()];
  fs.mkdirSync(home.store);
  const prices = [{ model: 'in-house-1', input: 10, output: 100 }];
  fs.writeFileSync(path.join(home.store, 'turnmeter.json'), JSON.stringify({ prices }));
  await importInto(empty, await exportFrom(home));
  expect(await empty.totals()).toMatchObject({ costUsd: expect.closeTo(0.02, 10), unpricedCalls: 0 });

  const corrected = [{ model: 'in-house-1', input: 1, output: 10 }];
  fs.writeFileSync(path.join(home.store, 'turnmeter.json'), JSON.stringify({ prices: corrected }));
  expect(await importInto(empty, await exportFrom(home))).toMatchObject({ updated: 1 });
  expect((await empty.totals()).costUsd).toBeCloseTo(0.002, 10);
});

test('a script outside the project travels without its name', async () => {
  const log = new ClaudeLog().prompt().bash('/opt/clients/deploy-acme.sh').bash('./scripts/release.sh').call();
  const [file, empty] = [await exportFrom(homeWith(log)), scratchHome()];
  await importInto(empty, file);
  for (const exported of [file, await exportFrom(empty, { details: true, everyone: true })]) {
    const text = fs.readFileSync(exported, 'utf8');
    expect(text).toContain('release.sh');
    expect(text).not.toContain('acme');
  }
});

test("a model's ARN travels without its account, at the same cost", async () => {
  const model = 'arn:aws:bedrock:us-east-1:123456789012:inference-profile/us.anthropic.claude-sonnet-4-6';
  const [home, empty] = [homeWith(new ClaudeLog().prompt().call({ model })), scratchHome()];
  const file = await exportFrom(home);
  expect(fs.readFileSync(file, 'utf8')).not.toContain('123456789012');
  await importInto(empty, file);
  expect(JSON.stringify(await empty.ask('summary', { by: 'model' }))).not.toContain('123456789012');
  expect(await empty.totals()).toEqual(like(await home.totals()));
});

test('the command files exports under their own names, and --as renames', async () => {
  const [first, second] = [new ClaudeLog('a').prompt().call().call(), new ClaudeLog('b').prompt().call()];
  const files = [await exportFrom(homeWith(first), { as: 'desk' }), await exportFrom(homeWith(second), { as: 'ci' })];
  const empty = scratchHome();
  expect((await empty.cli('import', ...files)).stdout).toContain('Imported 1 new session for ci.');
  expect((await empty.cli('import', files[1], '--as', 'build')).status).toBe(0);
  expect(await peopleIn(empty)).toEqual([
    ['desk', 2],
    ['build', 1],
  ]);
});

async function pooledExport() {
  const pool = scratchHome();
  await importInto(pool, await exportFrom(homeWith(new ClaudeLog('a').prompt().call().call())), 'desk');
  await importInto(pool, await exportFrom(homeWith(new ClaudeLog('b').prompt().call())), 'ci');
  return { pool, file: await exportFrom(pool, { everyone: true }) };
}

test('a pooled export goes under one name only if that is asked for everyone', async () => {
  const { pool, file } = await pooledExport();
  const apart = await peopleIn(pool);
  const empty = scratchHome();
  for (const home of [pool, empty]) {
    expect(await home.ask('peopleInExport', { file })).toEqual(['ci', 'desk']);
    await expect(importInto(home, file, 'desk')).rejects.toThrow(/sessions of ci and desk.*--everyone/);
  }
  expect([await peopleIn(pool), await peopleIn(empty)]).toEqual([apart, []]);
  expect((await pool.cli('import', file, '--as', 'team', '--everyone')).status).toBe(0);
  expect(await peopleIn(pool)).toEqual([['team', 3]]);
});

test("an export with one name on it doesn't merge people who are known apart", async () => {
  const { pool, file } = await pooledExport();
  const merged = scratchHome();
  await merged.ask('importHistory', { file, as: 'team', everyone: true });
  const relabelled = await exportFrom(merged, { everyone: true });
  await expect(importInto(pool, relabelled, 'team')).rejects.toThrow(/ci and desk/);
});

test.each([
  [{}, { hideProjects: true }, 'shop'],
  [{ details: true }, { hideProjects: true }, '/work/shop'],
  [{ details: true }, {}, '/work/shop'],
])('the names of an export with %o outlast one with %o, in either order', async (telling, vague, project) => {
  const log = new ClaudeLog().prompt().edit('/work/shop/cart.ts', 'a', 'b');
  const short = await exportFrom(homeWith(log), telling);
  const same = await exportFrom(homeWith(log), vague);
  const long = await exportFrom(homeWith(log.prompt().edit('/work/shop/shop.ts', 'a', 'b')), vague);
  for (const order of [
    [short, same, long],
    [long, short, same],
  ]) {
    const empty = scratchHome();
    for (const file of order) await importInto(empty, file);
    const { rows } = await query(await empty.engine(), 'SELECT project, path FROM tool_calls ORDER BY time');
    expect(rows).toEqual([
      [project, `${project}/cart.ts`],
      [project, `${project}/shop.ts`],
    ]);
  }
});

function signed(fields) {
  const lines = [];
  const records = new RecordWriter((line) => lines.push(line));
  records.begin({});
  records.add('facts', { agent: 'codex', id: 'one', person: 'desk', facts: [], ...fields });
  records.end();
  return lines.join('\n');
}

test.each([
  ['empty', () => '', /isn't a Turnmeter export/],
  ['a log', () => '{"type":"user"}\n', /isn't a Turnmeter export/],
  ['a broken database', () => 'SQLite format 3\0 and no more', /Nothing was imported/],
  ['without its end', (text) => text.slice(0, text.lastIndexOf('{"table":"end"')), /cut short/],
  ['cut in a line', (text) => text.slice(0, -100), /line \d+ is damaged/],
  ['edited', (text) => text.replace('"input":1000', '"input":1001'), /checksum/],
  ['in UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le'), /UTF-16/],
  ['in UTF-16 without its mark', (text) => Buffer.from(text, 'utf16le'), /UTF-16/],
  ['in big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(), /UTF-16/],
  ['two in one', (text) => text + text, /follows its end/],
  ['newer', (text) => text.replace('"schemaVersion":1', '"schemaVersion":2'), /version 2/],
  ['of an unknown agent', () => signed({ agent: 'other' }), /"other"/],
  ['with a count as text', () => signed({ facts: [{ type: 'call', id: 1, time: 1, input: '9' }] }), /line 2/],
  ['with a nameless tool', () => signed({ facts: [{ type: 'toolCall', id: 1, time: 1 }] }), /line 2/],
])('a file that is %s is refused whole', async (_, spoil, reason) => {
  const file = path.join(scratchFolder(), 'spoilt.jsonl');
  fs.writeFileSync(file, spoil(fs.readFileSync(await exportFrom(homeWith(threeDays())), 'utf8')));
  const engine = await scratchHome().engine();
  await expect(engine.ask('importHistory', { file })).rejects.toThrow(reason);
  expect((await engine.ask('summary', {})).totals.sessions).toBe(0);
});

test('a forgotten session stays forgotten, and is in no later export', async () => {
  const [file, home] = [await exportFrom(homeWith(threeDays())), scratchHome()];
  await importInto(home, file);
  await home.ask('forget', { sessions: ['claude-code:session'] });
  expect(await importInto(home, file)).toEqual({ added: 0, updated: 0, known: 0, forgotten: 1, people: [] });
  expect(fs.readFileSync(await exportFrom(home), 'utf8')).not.toContain('claude-code');
});

test('a byte order mark and changed line endings do no harm', async () => {
  const file = await exportFrom(homeWith(threeDays()));
  fs.writeFileSync(file, `\ufeff${fs.readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
  expect(await importInto(scratchHome(), file)).toMatchObject({ added: 1 });
});

test('an import is kept when another process has changed history meanwhile', async () => {
  const home = scratchHome();
  const engine = await home.engine();
  new ClaudeLog('own').prompt().call().saveIn(home);
  await home.engine();
  await engine.ask('importHistory', { file: await exportFrom(homeWith(threeDays())) });
  expect(await home.totals()).toMatchObject({ sessions: 2, calls: 4 });
});
