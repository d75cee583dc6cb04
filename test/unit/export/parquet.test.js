import path from 'node:path';
import { expect, test } from 'vitest';
import { LEVERS } from '../../../src/analysis/savings/levers';
import { parquetColumns, ParquetFile } from '../../../src/export/parquet-file';
import { PARQUET_TABLE_NAMES, TABLE_NAMES } from '../../../src/export/tables';
import { scratchFolder, scratchHome } from '../../support/home.js';
import { parquetRows } from '../../support/parquet.js';
import { exportFrom, query, richHome } from '../../support/portability.js';

const rowsIn = (folder, table) => parquetRows(path.join(folder, `${table}.parquet`));

const TYPED = {
  TEXT: String,
  REAL: Number,
  INTEGER: BigInt,
  TIME: (text) => new Date(text),
  DAY: (text) => new Date(text),
};

test('each cell is that of SQL, in its own type, and what is unknown is null', async () => {
  const home = richHome();
  const folder = await exportFrom(home, { format: 'parquet', details: true });
  const engine = await home.engine();
  for (const table of TABLE_NAMES) {
    const columns = parquetColumns(table).filter(([name]) => ['path', 'sessionTokens'].every((one) => one !== name));
    const { rows } = await query(engine, `SELECT ${columns.map(([name]) => name)} FROM ${table}`);
    const expected = rows.map((row) => row.map((cell, i) => (cell === null ? null : TYPED[columns[i][1]](cell))));
    expect(expected.flat(), table).toContain(null);
    expect((await rowsIn(folder, table)).map((row) => columns.map(([name]) => row[name]))).toEqual(expected);
  }
});

test('an empty history gives files with no rows', async () => {
  const folder = await exportFrom(scratchHome(), { format: 'parquet' });
  for (const table of PARQUET_TABLE_NAMES) expect(await rowsIn(folder, table)).toEqual([]);
});

test('rows beyond one group all arrive, in order', async () => {
  const target = path.join(scratchFolder(), 'savings.parquet');
  const file = new ParquetFile(target, 'savings');
  const blanks = Array(parquetColumns('savings').length - 1).fill(null);
  const numbers = Array.from({ length: 40_001 }, (_, i) => i);
  for (const number of numbers) file.add([...blanks, number]);
  file.close();
  expect((await parquetRows(target)).map(({ sessionTokens }) => Number(sessionTokens))).toEqual(numbers);
});

test("a lever's rows of one month add up to its trial", async () => {
  const home = richHome();
  const filter = { since: '2026-11-01' };
  const rows = await rowsIn(await exportFrom(home, { format: 'parquet', filter }), 'savings');
  const engine = await home.engine();
  expect(rows.filter(({ usualUsd }) => usualUsd > 0).length).toBeGreaterThan(5);
  for (const { name } of LEVERS) {
    const { changes } = await engine.ask('trySavings', { filter, levers: [name] });
    for (const { agent, saving } of changes) {
      const own = rows.filter((row) => row.lever === name && row.agent === agent);
      const [low, usual, high] = ['lowUsd', 'usualUsd', 'highUsd'].map((column) =>
        own.reduce((sum, row) => sum + row[column], 0),
      );
      expect([Math.min(low, usual, high), usual, Math.max(low, usual, high)], name).toEqual(
        [saving.low, saving.usual, saving.high].map((usd) => expect.closeTo(usd, 8)),
      );
    }
  }
});
