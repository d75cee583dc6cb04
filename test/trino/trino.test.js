import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { startTrino, TEAM_QUERIES } from '../../scripts/trino.mjs';
import { LEVERS } from '../../src/analysis/savings/levers';
import { parquetColumns } from '../../src/export/parquet-file';
import { PARQUET_TABLE_NAMES } from '../../src/export/tables';
import { ClaudeLog, START } from '../support/claude-log.js';
import { scratchHome } from '../support/home.js';
import { expectSameSessions, OVERLAPS, shareApart } from '../support/overlaps.js';
import { richHome, shareFrom, SUMS, sumsOf } from '../support/portability.js';
import { fullBlockLog } from '../support/sharing.js';
import { ShippingLog } from '../support/shipping.js';

const TYPES = { TEXT: 'varchar', INTEGER: 'bigint', REAL: 'double', TIME: 'timestamp(3)', DAY: 'date' };

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter-shared-'));
let cluster, stop;

const share = (home, person) => shareFrom(home, folder, person);
const sums = async () => (await cluster.ask(SUMS))[0];
const cents = (usd) => expect.closeTo(usd, 2);
const filesOf = (table) =>
  fs
    .readdirSync(path.join(folder, 'parquet', table), { recursive: true })
    .filter((name) => name.endsWith('.parquet'))
    .map((name) => path.join(folder, 'parquet', table, name));

function emptyFolder() {
  for (const name of fs.readdirSync(folder)) fs.rmSync(path.join(folder, name), { recursive: true });
  for (const table of PARQUET_TABLE_NAMES) fs.mkdirSync(path.join(folder, 'parquet', table), { recursive: true });
}

// The tables are defined once, so each test also shows that new files need no loading.
beforeAll(async () => {
  ({ cluster, stop } = await startTrino());
  emptyFolder();
  await cluster.run('trino/schema.sql', folder);
});
beforeEach(emptyFolder);
afterAll(async () => {
  await stop?.();
  fs.rmSync(folder, { recursive: true });
});

test('a coordinator and two workers are running', async () => {
  const nodes = await cluster.ask("SELECT coordinator FROM system.runtime.nodes WHERE state = 'active' ORDER BY 1");
  expect(nodes.flat()).toEqual([false, false, true]);
});

test("the schema has the files' columns and types, and can be run again", async () => {
  await cluster.run('trino/schema.sql', folder);
  for (const table of PARQUET_TABLE_NAMES) {
    const written = parquetColumns(table).filter(([name]) => !name.startsWith('selected'));
    const defined = await cluster.ask(`DESCRIBE turnmeter_files.${table}`);
    expect(defined.map(([name, type]) => [name, type])).toEqual(
      written.map(([name, type]) => [name.toLowerCase(), TYPES[type]]),
    );
  }
});

test('sums equal the summary, for the team and for each person and month', async () => {
  const [desk, laptop] = [richHome(), scratchHome()];
  new ClaudeLog('long')
    .prompt()
    .call()
    .wait(40 * 86_400_000)
    .prompt('Go on.')
    .call()
    .saveIn(laptop);
  await share(laptop, 'laptop');
  await share(desk, 'desk');
  expect(await sums()).toEqual(sumsOf(await desk.totals()));

  const expected = [];
  for (const person of ['desk', 'laptop']) {
    const { rows } = await desk.ask('summary', { by: 'month', filter: { person } });
    expected.push(...rows.map((row) => [row.key, person, row.calls, cents(row.costUsd), row.unpricedCalls]));
  }
  const answer = await cluster.run('queries/cost-by-person.sql');
  expect(answer).toHaveLength(expected.length);
  expect(answer).toEqual(expect.arrayContaining(expected));
  for (const query of TEAM_QUERIES.filter((name) => !name.includes('pull-request')))
    expect((await cluster.run(query))[0].at(-1), query).toEqual(expect.any(Number));
});

test('rows that a rewrite has copied to another place in its file are read whole', async () => {
  const home = scratchHome();
  const [first, second] = [fullBlockLog('first').saveIn(home), fullBlockLog('second', { time: START + 86_400_000 })];
  second.saveIn(home);
  await share(home, 'desk');
  first.prompt('Go on.').call().saveIn(home);
  await share(home, 'desk');
  expect(await sums()).toEqual(sumsOf(await home.totals()));
  // Trino skips the groups of rows whose statistics rule this out.
  const late = "day = DATE '2026-11-04' AND time > TIMESTAMP '2026-11-04 00:00:00' AND sessionId = 'second'";
  const { calls } = await home.totals({ since: '2026-11-04' });
  expect(await cluster.ask(`SELECT count(*) FROM turnmeter_files.calls WHERE ${late}`)).toEqual([[calls]]);
});

test('times, days, nulls and odd text arrive as they are', async () => {
  const home = scratchHome();
  const gitBranch = 'é"\',😀';
  const log = new ClaudeLog('one', { gitBranch }).prompt().call({ model: 'in-house-1' }).saveIn(home);
  await share(home, 'desk');
  const time = log.records.at(-1).timestamp;
  expect(await cluster.ask('SELECT time, day, branch, costUsd, thread FROM calls')).toEqual([
    [time.replace('T', ' ').replace('Z', ''), new Date(START).toISOString().slice(0, 10), gitBranch, null, null],
  ]);
});

test('a call that two machines hold counts once, from the fuller copy', async () => {
  const [full, stale] = [scratchHome(), scratchHome()];
  const log = new ShippingLog('one').on('cart').turn(1).bash('ls').saveIn(stale);
  log.turn(2, 'Ship it.').commit().open(12).saveIn(full);
  await share(full, 'desk');
  await share(stale, 'desk');
  const totals = await full.totals();
  expect(await sums()).toEqual(sumsOf(totals));
  expect(await cluster.ask('SELECT count(*) FROM turnmeter_files.sessions')).toEqual([[2]]);
  expect(await cluster.ask('SELECT count(*) - count(DISTINCT lever) FROM savings')).toEqual([[0]]);
  expect(await cluster.run('queries/cost-by-pull-request.sql')).toEqual([
    ['Acme/shop#12', 1, 1, totals.calls, cents(totals.costUsd), 0],
  ]);
});

test.each(Object.keys(OVERLAPS))('every table counts a call once, in the session that made it: %s', async (name) => {
  const { reader } = await shareApart(OVERLAPS[name](), folder);
  await expectSameSessions((sql) => cluster.ask(sql), reader);
  expect(await sums()).toEqual(sumsOf(await reader.totals()));
});

test("a fork saves nothing on its parent's calls", async () => {
  const { reader } = await shareApart(OVERLAPS['a fork of a fork'](), folder);
  const rows = await cluster.run('trino/queries/savings-by-person.sql');
  for (const person of ['desk', 'laptop', 'server']) {
    const { saving } = await reader.ask('trySavings', { filter: { person }, levers: ['model'] });
    expect(saving.usual).toBeGreaterThan(1);
    expect(rows.find(([whose, lever]) => whose === person && lever === 'model')[4]).toEqual(cents(saving.usual));
  }
});

test("what is forgotten leaves, even if a sync tool's copy still has it", async () => {
  const home = scratchHome();
  for (const id of ['kept', 'secret']) new ClaudeLog(id).prompt(id).bash('ls').saveIn(home);
  await share(home, 'desk');
  for (const file of PARQUET_TABLE_NAMES.flatMap(filesOf)) {
    fs.copyFileSync(file, file.replace('part.', 'part (conflicted copy).'));
    fs.writeFileSync(path.join(path.dirname(file), '.part.parquet.tmp'), 'PAR1');
  }
  await home.cli('forget', 'secret', '--yes');
  await share(home, 'desk');
  expect(await cluster.ask('SELECT id FROM sessions')).toEqual([['kept']]);
  expect(await sums()).toEqual(sumsOf(await home.totals()));
});

test('a half-copied file fails the query, and so lowers no total', async () => {
  await share(richHome(), 'desk');
  fs.truncateSync(filesOf('calls')[0], 1000);
  await expect(sums()).rejects.toThrow(/part\.parquet/);
});

test("each lever's saving is that of a trial", async () => {
  const home = richHome();
  await share(home, 'desk');
  // A shared file is a month's, and so is each lever's value.
  const filter = { since: '2026-11-01' };
  for (const file of PARQUET_TABLE_NAMES.flatMap(filesOf)) if (!file.includes('month=2026-11')) fs.rmSync(file);
  const rows = await cluster.run('trino/queries/savings-by-person.sql');
  expect(rows.length).toBeGreaterThan(2);
  for (const { name } of LEVERS) {
    const { saving } = await home.ask('trySavings', { filter, levers: [name] });
    expect(rows.find(([, lever]) => lever === name)?.[4] ?? 0, name).toEqual(cents(saving.usual));
  }
});
