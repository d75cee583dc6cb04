import fs from 'node:fs';
import { expect, test } from 'vitest';
import { METRIC_NAMES } from '../../../src/analysis/metrics';
import { columnNames, TABLE_NAMES } from '../../../src/export/tables';
import { ClaudeLog } from '../../support/claude-log.js';
import { runCommand } from '../../support/command.js';
import { scratchHome } from '../../support/home.js';
import { query, richHome, SUMS, sumsOf } from '../../support/portability.js';

const DOCS = fs.readFileSync('docs/sql.md', 'utf8');
const ENDLESS = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)';

function smallHome() {
  const home = scratchHome();
  new ClaudeLog().prompt('Fix the cart.').call({ model: 'in-house-1' }).saveIn(home);
  return home;
}

test('sums equal the summary, with any filter', async () => {
  const engine = await richHome().engine();
  for (const filter of [{}, { since: '2026-11-03', until: '2026-11-04' }, { model: 'claude-sonnet-4-6' }]) {
    const { totals } = await engine.ask('summary', { filter });
    expect(totals.vendorCostUsd).toBeGreaterThan(0);
    expect((await query(engine, SUMS, filter)).rows).toEqual([sumsOf(totals)]);
    const { wasteUsd } = await engine.ask('waste', { filter });
    const sums = 'SELECT sum(selectedCostUsd), (SELECT total(wasteUsd) FROM findings) FROM sessions';
    expect((await query(engine, sums, filter)).rows).toEqual([
      [expect.closeTo(totals.costUsd, 8), expect.closeTo(wasteUsd, 8)],
    ]);
  }
});

test('the documented queries each give rows', async () => {
  const engine = await richHome().engine();
  const queries = [...DOCS.matchAll(/```sql\n([^`]+)```/g)].map(([, sql]) => sql);
  expect(queries).toHaveLength(5);
  for (const sql of queries) expect((await query(engine, sql)).rows[0], sql).not.toContain(null);
});

test.each([
  'SELECT c.* FROM calls c',
  'SELECT (SELECT count(*) FROM calls NATURAL JOIN calls), (SELECT count(*) FROM sessions NATURAL JOIN findings)',
  `SELECT count(*) FROM (SELECT "MODEL", [turn] FROM calls JOIN tool_calls USING (model, turn)) WHERE turn > 0`,
])('the columns that a query uses are filled: %s', async (sql) => {
  const engine = await richHome().engine();
  expect((await query(engine, sql)).rows).toEqual((await query(engine, `${sql} /* with all columns */`)).rows);
});

test('the docs name every column, and sessions has every metric', () => {
  for (const table of TABLE_NAMES) for (const name of columnNames(table)) expect(DOCS).toContain(`\`${name}\``);
  expect(columnNames('sessions')).toEqual(expect.arrayContaining(METRIC_NAMES));
});

test('unknown is NULL, and an empty answer has its columns', async () => {
  const engine = await smallHome().engine();
  const sql = 'select title, calls.costUsd, calls.unpricedCalls from CALLS join sessions on key = sessionKey';
  expect((await query(engine, sql)).rows).toEqual([['Fix the cart.', null, 1]]);
  expect(await query(engine, '-- none\nSELECT kind FROM findings; -- yet')).toEqual({ columns: ['kind'], rows: [] });
});

test.each([
  ['DELETE FROM calls', /read-only/],
  ['WITH old AS (SELECT 1) DELETE FROM calls', /read-only/],
  ['PRAGMA query_only = OFF', /read-only/],
  ["ATTACH 'other.db' AS other", /read-only/],
  ['', /read-only/],
  [`${'-'.repeat(80)}\n${'/**/'.repeat(80)} DELETE FROM calls`, /read-only/],
  ['selct 1', /near "selct": syntax error/],
  ['-- totals\n(SELECT 1)', /near "\(": syntax error/],
  ['SELECT 1; DROP TABLE calls', /more than one statement/],
  ['SELECT nothing_like_it FROM calls', /no such column/],
  [`${ENDLESS} SELECT i FROM n`, /million rows/],
])('"%s" is refused', async (sql, reason) => {
  await expect(query(await smallHome().engine(), sql)).rejects.toThrow(reason);
});

test('too many wide rows are refused before they fill memory, and a large answer below the limit is whole', async () => {
  const engine = await smallHome().engine();
  const wide = `${ENDLESS} SELECT printf('%0500d', i) FROM n`;
  const before = process.memoryUsage().heapUsed;
  await expect(query(engine, wide)).rejects.toThrow(/million rows/);
  // All of its million rows would take 500 MB.
  expect(process.memoryUsage().heapUsed - before).toBeLessThan(200e6);
  const { rows } = await query(engine, `${wide} LIMIT 50000`);
  expect([rows.length, Number(rows.at(-1)[0])]).toEqual([50_000, 50_000]);
});

test('the command answers, refuses a write as a wrong call, and stops a runaway query', () => {
  const home = smallHome();
  expect(JSON.parse(runCommand(home, ['sql', 'SELECT model FROM calls', '--json']).stdout)).toEqual({
    columns: ['model'],
    rows: [['in-house-1']],
  });
  expect(runCommand(home, ['sql', 'DROP TABLE calls'])).toMatchObject({ status: 2, stdout: '' });
  expect(runCommand(home, ['sql', `${ENDLESS} SELECT count(*) FROM n`, '--timeout', '2'])).toMatchObject({
    status: 1,
    stderr: 'turnmeter: The query was stopped after 2 s.\n',
  });
});

test('the command narrows the tables by its filter, and prints CSV', () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt();
  for (const gitBranch of ['main', 'main', 'main', 'docs']) log.bash('make', { exit: 1, gitBranch });
  log.saveIn(home);
  const sql = 'SELECT round(wasteUsd, 4) AS whole, round(selectedWasteUsd, 4) AS part FROM findings';
  expect(runCommand(home, ['sql', sql, '--branch', 'docs', '--csv']).stdout).toBe('whole,part\n0.018,0.0045\n');
});
