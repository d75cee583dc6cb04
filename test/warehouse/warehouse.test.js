import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { columnNames, TABLE_NAMES } from '../../src/export/tables';
import { ClaudeLog, START } from '../support/claude-log.js';
import { scratchFolder, scratchHome } from '../support/home.js';
import { expectSameSessions, OVERLAPS, shareApart } from '../support/overlaps.js';
import { exportFrom, richHome, shareFrom, SUMS, sumsOf } from '../support/portability.js';
import { ShippingLog } from '../support/shipping.js';
import { startCluster } from './cluster.js';

let cluster;
const run = (file, input) => cluster.psql(['--file', `warehouse/${file}`], input);
const ask = (sql) => cluster.psql(['--command', 'SET search_path = turnmeter', '--command', sql]);
const load = (file) => run('load.sql', fs.readFileSync(file));

beforeAll(() => void (cluster = startCluster()));
afterAll(() => cluster?.stop());
beforeEach(() => {
  ask('DROP SCHEMA IF EXISTS turnmeter CASCADE');
  run('schema.sql');
});

test("the schema has the export's columns, and can be run again", () => {
  run('schema.sql');
  for (const table of TABLE_NAMES) {
    const names = [...columnNames(table).filter((name) => !name.startsWith('selected')), 'exportedAt'];
    const stored = ask(`SELECT attname FROM pg_attribute WHERE attrelid = '${table}'::regclass AND attnum > 0`);
    expect(stored.flat().sort()).toEqual(names.map((name) => name.toLowerCase()).sort());
  }
});

test('after loading a part, and then the whole twice, sums equal the summary', async () => {
  const home = richHome();
  const [part, whole] = [await exportFrom(home, { filter: { since: '2026-11-03' } }), await exportFrom(home)];
  for (const file of [part, whole, whole]) load(file);
  expect(ask(SUMS)[0].map(Number)).toEqual(sumsOf(await home.totals()));
});

test('the later export stands whichever is loaded last, and odd text arrives as it is', async () => {
  const home = scratchHome();
  const gitBranch = 'é"\\u0000,\'\u0000';
  const log = new ClaudeLog('one', { gitBranch }).prompt().call().saveIn(home);
  const earlier = await exportFrom(home, {}, { now: START + 10_000 });
  log.call({ model: 'in-house-1' }).saveIn(home);
  load(await exportFrom(home, {}, { now: START + 20_000 }));
  load(earlier);
  expect(ask('SELECT assistantMessages, branch FROM sessions')).toEqual([['2', gitBranch.replace('\0', '\ufffd')]]);
  expect(ask('SELECT count(*), count(costUsd) FROM calls')).toEqual([['2', '1']]);
});

test('a foreign, newer or shortened file loads nothing', async () => {
  const text = fs.readFileSync(await exportFrom(richHome()), 'utf8');
  expect(() => run('load.sql', '{"type":"user"}\n')).toThrow(/not a Turnmeter export/);
  expect(() => run('load.sql', text.replace('"schemaVersion":1', '"schemaVersion":2'))).toThrow(/version 2/);
  expect(() => run('load.sql', text.replace(/\{"table":"calls".*\n/, ''))).toThrow(/cut short/);
  expect(ask('SELECT count(*) FROM sessions')).toEqual([['0']]);
});

test('the team queries answer', async () => {
  const home = richHome();
  new ShippingLog('shipped').on('cart').turn(1).commit().open(12).saveIn(home);
  const parts = { desk: { agent: 'claude-code' }, laptop: { agent: 'codex' } };
  for (const [as, filter] of Object.entries(parts)) load(await exportFrom(home, { as, filter }));
  for (const name of fs.readdirSync('warehouse/queries')) expect(run(`queries/${name}`)[0], name).not.toContain('');
  const { calls, costUsd } = await home.totals({ agent: 'codex', since: '2026-11-01' });
  expect(run('queries/cost-by-person.sql')).toContainEqual(['2026-11', 'laptop', `${calls}`, costUsd.toFixed(2), '0']);
});

const monthFilesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => fs.readFileSync(path.join(folder, name)));

const loadAll = (files) => files.forEach((bytes) => run('load.sql', bytes));
const typed = (cell) => (cell === '' ? null : isNaN(cell) ? cell : Number(cell));
const askTyped = (sql) => ask(sql).map((row) => row.map(typed));
const sums = () => askTyped(SUMS)[0];

test('what someone forgets or stops sharing is removed, and an older copy brings none of it back', async () => {
  const [home, folder] = [richHome(), scratchFolder()];
  await shareFrom(home, folder, 'desk');
  const older = monthFilesIn(folder);
  loadAll(older);
  expect(sums()).toEqual(sumsOf(await home.totals()));

  const [[wasteful]] = ask('SELECT sessionId FROM findings LIMIT 1');
  await home.cli('forget', wasteful, '--yes');
  await shareFrom(home, folder, 'desk');
  loadAll([...monthFilesIn(folder), ...older]);
  expect(ask(`SELECT count(*) FROM findings WHERE sessionId = '${wasteful}'`)).toEqual([['0']]);
  expect(sums()).toEqual(sumsOf(await home.totals()));

  await home.cli('share', '--off');
  loadAll([...monthFilesIn(folder), ...older]);
  for (const table of [...TABLE_NAMES, 'shared_rows']) expect(ask(`SELECT count(*) FROM ${table}`)).toEqual([['0']]);

  await shareFrom(home, folder, 'desk');
  loadAll(monthFilesIn(folder));
  expect(sums()).toEqual(sumsOf(await home.totals()));
});

test.each(['first', 'last'])(
  'a session that two machines hold stays while one does, if the fuller came %s',
  async (order) => {
    const [full, stale] = [scratchHome(), scratchHome()];
    const log = new ShippingLog('one').on('cart').turn(1).bash('ls').saveIn(stale);
    log.turn(2, 'Ship it.').commit().open(12).saveIn(full);
    const [fulls, stales] = [scratchFolder(), scratchFolder()];
    await shareFrom(full, fulls, 'desk');
    await shareFrom(stale, stales, 'laptop');
    loadAll((order === 'first' ? [fulls, stales] : [stales, fulls]).flatMap(monthFilesIn));
    const totals = await full.totals();
    expect(sums()).toEqual(sumsOf(totals));
    expect(run('queries/cost-by-pull-request.sql')).toEqual([
      ['Acme/shop#12', '1', '1', `${totals.calls}`, totals.costUsd.toFixed(2), '0'],
    ]);

    await full.cli('share', '--off');
    loadAll(monthFilesIn(fulls));
    expect(sums()).toEqual(sumsOf(await stale.totals()));
    expect(ask('SELECT person FROM calls UNION SELECT person FROM sessions')).toEqual([['laptop']]);
  },
);

test.each(Object.keys(OVERLAPS))('every table counts a call once, in the session that made it: %s', async (name) => {
  const folder = scratchFolder();
  const { homes, reader } = await shareApart(OVERLAPS[name](), folder);
  for (const files of [monthFilesIn(folder), monthFilesIn(folder).reverse()]) {
    ask('DROP SCHEMA turnmeter CASCADE');
    run('schema.sql');
    loadAll(files);
    await expectSameSessions(askTyped, reader);
    expect(sums()).toEqual(sumsOf(await reader.totals()));
  }

  // With the parent gone, the copies are all that is known of its calls.
  await homes.desk.cli('share', '--off');
  await reader.cli('share');
  loadAll(monthFilesIn(folder));
  await expectSameSessions(askTyped, reader);
});
