import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { execute } from '../../../src/export/sql';
import { ClaudeLog } from '../../support/claude-log.js';
import { scratchFolder, scratchHome } from '../../support/home.js';
import { parquetRows } from '../../support/parquet.js';
import { exportFrom, richHome, SUMMED, SUMS, sumsOf } from '../../support/portability.js';

const linesOf = (file) => fs.readFileSync(file, 'utf8').trimEnd().split('\n');

const jsonRows = (file, table) =>
  linesOf(file)
    .map((line) => JSON.parse(line))
    .filter((row) => row.table === table);

/** The sample data has no cell that needs quotes. */
function csvRows(folder, table) {
  const [header, ...rows] = linesOf(path.join(folder, `${table}.csv`)).map((line) => line.split(','));
  return rows.map((cells) => Object.fromEntries(header.map((name, i) => [name, cells[i]])));
}

function sumsIn(rowsOf) {
  const sum = (table, name) => rowsOf(table).reduce((total, row) => total + Number(row[name]), 0);
  const counts = [rowsOf('sessions').length, rowsOf('tool_calls').length, sum('tool_calls', 'isError')];
  return [...counts, ...SUMMED.map((name) => sum('calls', name))];
}

const SUMS_BY_FORMAT = {
  jsonl: (file) => sumsIn((table) => jsonRows(file, table)),
  csv: (folder) => sumsIn((table) => csvRows(folder, table)),
  sqlite: async (file) => (await execute(fs.readFileSync(file), SUMS)).rows[0],
  async parquet(folder) {
    const rows = {};
    for (const table of ['sessions', 'calls', 'tool_calls'])
      rows[table] = await parquetRows(path.join(folder, `${table}.parquet`));
    return sumsIn((table) => rows[table]);
  },
};
const FORMATS = Object.keys(SUMS_BY_FORMAT);

async function wholeText(place) {
  if (fs.statSync(place).isDirectory())
    return (await Promise.all(fs.readdirSync(place).map((name) => wholeText(path.join(place, name))))).join();
  // Parquet is compressed.
  if (place.endsWith('.parquet')) return (await parquetRows(place)).flatMap(Object.values).join();
  return fs.readFileSync(place, 'latin1');
}

function privateHome() {
  const home = scratchHome();
  const log = new ClaudeLog('one', {
    cwd: '/home/hushuser/code/skunkworks',
    gitBranch: 'skunkworks-2',
    entrypoint: 'sdk-cli',
  });
  log.prompt('Whisper the launch date.').tool('Read', { file_path: '/home/hushuser/diary/divorce.txt' });
  for (let i = 0; i < 3; i++) log.bash('/home/hushuser/bin/deploy --token opensesame', { exit: 2 });
  log.edit('src/cart.ts', 'a', 'b').edit('src/cart.ts', 'b', 'a').call().saveIn(home);
  new ClaudeLog('two', { cwd: '/home/hushuser' }).prompt('Whisper.').edit('diary/divorce.txt', 'a', 'b').saveIn(home);
  return home;
}

test.each(FORMATS)('sums in %s equal the summary', async (format) => {
  const home = richHome();
  for (const filter of [{}, { since: '2026-11-03', until: '2026-11-05' }]) {
    const sums = await SUMS_BY_FORMAT[format](await exportFrom(home, { format, filter }));
    expect(sums).toEqual(sumsOf(await home.totals(filter)));
  }
});

test.each(FORMATS)('%s holds no prompt, title or home path unless asked, and can hide projects', async (format) => {
  const home = privateHome();
  const textWith = async (request) => wholeText(await exportFrom(home, { format, ...request }));
  const [plain, hidden, detailed] = [
    await textWith({}),
    await textWith({ hideProjects: true }),
    await textWith({ details: true }),
  ];
  for (const secret of ['Whisper', 'hushuser', 'divorce']) {
    expect(detailed).toContain(secret);
    expect(plain + hidden).not.toContain(secret);
  }
  expect(plain + hidden + detailed).not.toContain('opensesame');
  expect(plain + hidden + detailed).not.toContain(home.path);
  expect(plain).toContain('skunkworks/src/cart.ts');
  expect(hidden).not.toContain('skunkworks');
});

test('ids are unique, and the same from any home and with any privacy', async () => {
  const [one, other] = [await exportFrom(richHome()), await exportFrom(richHome(), { hideProjects: true })];
  for (const table of ['sessions', 'calls', 'tool_calls', 'findings']) {
    const [ids, others] = [one, other].map((file) => jsonRows(file, table).map(({ id }) => id));
    expect(new Set(ids).size).toBe(ids.length);
    expect(others.toSorted()).toEqual(ids.toSorted());
  }
});

test('no cell is a formula, and Excel is told that the text is UTF-8', async () => {
  const home = scratchHome();
  new ClaudeLog('one', { gitBranch: '=1+1', cwd: '/work/café' }).prompt().call().saveIn(home);
  const text = fs.readFileSync(path.join(await exportFrom(home, { format: 'csv' }), 'calls.csv'), 'utf8');
  expect(text).toMatch(/^\ufeffid,/);
  expect(text).toContain(",'=1+1,");
  expect(text).toContain(',café,');
});

test('the command overwrites only with --force, and leaves nothing else behind', async () => {
  const home = privateHome();
  const folder = scratchFolder();
  const file = path.join(folder, 'mine.jsonl');
  fs.writeFileSync(file, 'precious');
  expect(await home.cli('export', file)).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect(fs.readFileSync(file, 'utf8')).toBe('precious');
  expect((await home.cli('export', file, '--force')).stdout).toMatch(/^Exported 2 sessions \(8 calls, \$0\.04\)/);
  expect(fs.readdirSync(folder)).toEqual(['mine.jsonl']);
});
