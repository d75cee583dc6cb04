import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../support/claude-log.js';
import { jsonLines } from '../support/home.js';
import { figures, useEditor } from './harness.js';

function save(id, home) {
  const log = new ClaudeLog(id, { time: Date.now() - 600_000 }).prompt('Fix the cart.').call();
  const file = path.join(home, log.file);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, jsonLines(log.records));
}

const editor = useEditor({ prepare: ({ home }) => save('own', home) });

const notices = () => expect.poll(async () => (await editor.window.notifications()).join('\n'));
const dialog = () => editor.window.page.locator('.monaco-dialog-box');

function idsInHistory() {
  const { sessions } = editor.cliOnHistory('sessions');
  return sessions.map(({ id }) => id).sort();
}

/** A teammate's sessions, in a repository with the name of the user's own. Returns once the editor has them too. */
async function importFor(person, ids) {
  const [theirs, file] = [path.join(editor.home, person), path.join(editor.home, `${person}.jsonl`)];
  for (const id of ids) save(id, theirs);
  editor.cliOnHistory('export', file, '--home', theirs, '--as', person, '--force');
  editor.cliOnHistory('import', file);
  await editor.window.openSidebar();
  const allTime = `All time | ${figures(editor.cliOnHistory('summary').totals)}`;
  await expect.poll(() => editor.window.rows('Usage')).toContain(allTime);
}

async function chooseToForget(kind, row) {
  await editor.window.command('Turnmeter: Forget');
  await editor.window.choice(kind).click();
  await editor.window.choice(row).click();
}

test("forgetting a teammate's project leaves the user's own of that name", async () => {
  await expect.poll(() => editor.window.statusBar()).toContain('$');
  await importFor('design', ['design-1', 'design-2']);
  await chooseToForget('A project', 'shop (imported)');
  await expect.poll(() => dialog().innerText()).toContain('2 sessions of design in shop (imported)');
  await editor.window.screenshot('forget-project');
  await dialog().getByRole('button', { name: 'Forget', exact: true }).click();
  await notices().toContain('Forgot 2 sessions');
  expect(idsInHistory()).toEqual(['own']);
});

test("a person's import is removed as such, and can be imported again", async () => {
  await importFor('support', ['support-1']);
  await chooseToForget('An import', 'support');
  await dialog().getByRole('button', { name: 'Remove', exact: true }).click();
  await notices().toContain('Removed 1 session');
  expect(idsInHistory()).toEqual(['own']);
  await importFor('support', ['support-1']);
  expect(idsInHistory()).toEqual(['own', 'support-1']);
});

test('a save that fails shows in a notice and in the status bar, until one works', async () => {
  const { store } = editor.cliOnHistory('doctor');
  // A file where the lock's folder belongs stops every save, also for root.
  const lock = path.join(store.folder, 'lock');
  fs.writeFileSync(lock, '');
  fs.utimesSync(lock, 1, 1);
  save('unsaved', editor.home);
  await notices().toContain("History can't be saved");
  await expect.poll(() => editor.window.statusBar()).toContain('History at risk');
  await editor.window.screenshot('history-at-risk');

  fs.rmSync(lock);
  save('saved', editor.home);
  await expect.poll(() => editor.window.statusBar()).not.toContain('History at risk');
});
