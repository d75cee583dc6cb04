import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parquetRows } from '../support/parquet.js';
import { ClaudeLog } from '../support/claude-log.js';
import { jsonLines } from '../support/home.js';
import { useEditor } from './harness.js';

function save(log, home) {
  const file = path.join(home, log.file);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, jsonLines(log.records));
}

const sessionWith = (id) => new ClaudeLog(id, { time: Date.now() - 600_000 }).prompt('Fix the cart.').call();

const editor = useEditor({ prepare: ({ home }) => save(sessionWith('own').call(), home) });

const notices = () => expect.poll(async () => (await editor.window.notifications()).join('\n'));

/** The editor shows at most three new toasts in 800 ms, and a person is never that quick. */
const TOAST_PAUSE_MS = 1000;

/** Types into the input box with this title. */
async function answer(title, text) {
  const { page } = editor.window;
  await page.locator('.quick-input-title', { hasText: title }).waitFor();
  await page.waitForTimeout(TOAST_PAUSE_MS);
  await editor.window.input.fill(text);
  await editor.window.input.press('Enter');
}

/** The file dialog fills in its default a moment after it opens. */
async function chooseFile(title, file) {
  await expect.poll(() => editor.window.input.inputValue()).toContain(editor.home);
  await answer(title, file);
}

const peopleIn = (file) =>
  fs
    .readFileSync(file, 'utf8')
    .trimEnd()
    .split('\n')
    .map(JSON.parse)
    .flatMap(({ table, person }) => (table === 'sessions' ? person : []))
    .sort();

async function importFile(file) {
  await editor.window.command('Turnmeter: Import history');
  await chooseFile('Import History', file);
}

async function query(sql) {
  await editor.window.command('Turnmeter: Query history with SQL');
  await answer('Query History', sql);
}

test('a runaway query is cancelled, a write is refused, and the next query answers', async () => {
  const { page } = editor.window;
  await expect.poll(() => editor.window.statusBar()).toContain('$');
  await query('WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n');
  await notices().toContain('Running the query');
  await page.locator('.notifications-toasts').getByRole('button', { name: 'Cancel' }).click();
  await notices().not.toContain('Running the query');
  await query('DELETE FROM calls');
  await notices().toContain('read-only');
  await query('selct 1');
  await notices().toContain('near "selct": syntax error');
  await query('SELECT model, sum(calls) AS n FROM calls');
  await expect.poll(() => page.locator('.part.editor .view-lines').innerText()).toMatch(/claude-sonnet-4-6\s+2/);
});

test('an export is written where the user says, under the name that they give', async () => {
  const { window, home } = editor;
  await window.command('Turnmeter: Export history');
  for (const choice of ['All history', 'For a team', 'JSON Lines']) await window.choice(choice).click();
  await window.enter('Which name goes on your sessions?', 'desk');
  await chooseFile('Export History', path.join(home, 'mine.jsonl'));
  await notices().toContain('Exported 1 session (2 calls');
  expect(peopleIn(path.join(home, 'mine.jsonl'))).toEqual(['desk']);
});

test('an export as Parquet is a folder of tables', async () => {
  const { window, home } = editor;
  await window.command('Turnmeter: Export history');
  for (const choice of ['All history', 'For a team', 'Parquet']) await window.choice(choice).click();
  await window.enter('Which name goes on your sessions?', 'desk');
  await chooseFile('Export History', path.join(home, 'tables'));
  await notices().toContain('tables');
  expect(await parquetRows(path.join(home, 'tables/calls.parquet'))).toMatchObject([{ person: 'desk' }, { calls: 1n }]);
});

test('an import shows under its person, in the Usage view and in the report', async () => {
  const { window, home } = editor;
  const [other, file] = [path.join(home, 'other'), path.join(home, 'theirs.jsonl')];
  save(sessionWith('theirs'), other);
  editor.cliOnHistory('export', file, '--home', other);
  await importFile(file);
  await window.page.getByText('Whose sessions are these?').first().waitFor();
  await answer('Import History', 'laptop');
  await notices().toContain('Imported 1 new session for laptop');

  await window.openSidebar();
  await window.expand('Usage', 'Today');
  await window.expand('Usage', 'People');
  await window.row('Usage', 'laptop').click();
  await expect.poll(() => window.panel.getByLabel('Person').locator('option:checked').innerText()).toBe('laptop');
});

test("a pooled export keeps its people's names, also with a byte order mark, and one in UTF-16 is told so", async () => {
  const { window, home } = editor;
  const file = path.join(home, 'pool.jsonl');
  for (const name of ['design', 'support']) save(sessionWith(name), path.join(home, name));
  editor.cliOnHistory(
    'export',
    file,
    ...['design', 'support'].flatMap((name) => ['--home', `${name}=${home}/${name}`]),
  );
  const text = `\ufeff${fs.readFileSync(file, 'utf8')}`;
  fs.writeFileSync(file, text, 'utf16le');
  await importFile(file);
  await notices().toContain('it was saved as UTF-16');

  fs.writeFileSync(file, text);
  await importFile(file);
  await expect.poll(() => window.choice('Keep their names').innerText()).toContain('design and support');
  await window.page.waitForTimeout(TOAST_PAUSE_MS);
  await window.choice('Keep their names').click();
  await notices().toContain('Imported 2 new sessions for design and support');
});

test.each([
  ['Only mine', 'It leaves out 3 sessions imported from other people', ['desk']],
  ["Everyone's", 'Exported 4 sessions', ['design', 'desk', 'laptop', 'support']],
])('an export asks whose sessions it holds: %s', async (whose, notice, people) => {
  const { window, home } = editor;
  const file = path.join(home, `of-${people.length}.jsonl`);
  await window.command('Turnmeter: Export history');
  for (const choice of ['All history', 'For a team', 'JSON Lines']) await window.choice(choice).click();
  await expect.poll(() => window.choice("Everyone's").innerText()).toContain('design, laptop and support');
  await window.choice(whose).click();
  await window.enter('Which name goes on your sessions?', 'desk');
  await chooseFile('Export History', file);
  await notices().toContain(notice);
  expect(peopleIn(file)).toEqual(people);
});
