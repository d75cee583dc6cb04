import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../support/claude-log.js';
import { homeAt } from '../support/home.js';
import { useEditor } from './harness.js';

/** The editor reads the folder once a minute. */
const ROUND = { timeout: 90_000 };

const sessionWith = (id, cwd) => new ClaudeLog(id, { time: Date.now() - 60_000, cwd }).prompt('Fix the cart.').call();

const editor = useEditor({
  prepare({ home }) {
    sessionWith('shared', '/work/shop').saveIn(homeAt(home));
    sessionWith('private', '/work/diary').saveIn(homeAt(home));
    fs.mkdirSync(folder());
  },
});

const folder = () => path.join(editor.home, 'team');
const dialog = () => editor.window.page.locator('.monaco-dialog-box');
const notices = () => expect.poll(async () => (await editor.window.notifications()).join('\n'));
const usage = async () => (await editor.window.rows('Usage')).join('\n');

const teammate = () => homeAt(path.join(editor.home, 'teammate'), path.join(editor.home, 'their-store'));
const asTeammate = (...args) => editor.cliOnHistory(...args, '--home', teammate().path, '--store', teammate().store);
const teammatesSessions = () =>
  asTeammate('sessions')
    .sessions.map(({ id }) => id)
    .sort();

test('sharing is set up after a preview, and nothing is written before it', async () => {
  const { window } = editor;
  const { page } = window;
  await expect.poll(() => window.statusBar()).toContain('$');
  await window.command('Turnmeter: Share history');
  await expect.poll(() => window.input.inputValue()).toContain(editor.home);
  await window.input.fill(`${folder()}/`);
  await window.choice('.local').waitFor({ state: 'detached' });
  await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  await window.enter('Which name goes on your sessions?', 'design');
  for (const choice of ['With a team', 'Only some', 'shop']) await window.choice(choice).click();
  await page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();

  await expect.poll(() => dialog().innerText()).toMatch(/only shop[^]*Left out: diary[^]*Not shared: titles, prompts/);
  await window.screenshot('sharing-preview');
  expect(fs.readdirSync(folder())).toEqual([]);
  await dialog().getByRole('button', { name: 'Share', exact: true }).click();
  await notices().toContain('Wrote');
});

test("a teammate arrives under People by itself, and isn't counted in the status bar", async () => {
  const { window } = editor;
  const own = await window.statusBar();
  sessionWith('theirs', '/work/shop').call({ output: 1e6 }).saveIn(teammate());
  asTeammate('share', folder(), '--as', 'support', '--yes');
  expect(teammatesSessions()).toEqual(['shared', 'theirs']);

  await window.openSidebar();
  await window.expand('Usage', '7 days');
  await expect.poll(usage, ROUND).toContain('People');
  await window.expand('Usage', 'People');
  await expect.poll(usage).toMatch(/support \| \$15\.01 · updated (just now|\dm ago)/);
  await window.screenshot('sharing-people');
  expect(await window.statusBar()).toBe(own);
}, 150_000);

test("stopping takes the sessions out of the teammate's history", async () => {
  const { window } = editor;
  await window.command('Turnmeter: Share history');
  await window.choice('Stop sharing').click();
  await notices().toContain('Sharing is off');
  expect(asTeammate('share').removed).toBe(1);
  expect(teammatesSessions()).toEqual(['theirs']);
});
