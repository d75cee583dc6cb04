import path from 'node:path';
import { expect, test } from 'vitest';
import { formatCost } from '../../src/format/units';
import { claudeSession } from '../editor/fixture.js';
import { useEditor } from './harness.js';

const editor = useEditor({ trusted: false, settings: { 'security.workspace.trust.startupPrompt': 'never' } });

const textOf = (view) => expect.poll(() => editor.window.view(view).innerText());
const statusBar = () => expect.poll(() => editor.window.statusBar());

test('with no logs, in an untrusted workspace, the welcome view lists the folders searched', async () => {
  const { window } = editor;
  await window.page.locator('.statusbar').getByText('Restricted Mode').waitFor();
  await window.openSidebar();
  await textOf('Usage').toContain('No agent logs were found');
  await expect.poll(() => window.rows('Folders Searched')).toContain('  ~/.claude/projects | not found');
  await statusBar().toBe('Turnmeter');
});

test('sample data is labelled wherever it shows', async () => {
  const { window } = editor;
  await window.view('Usage').getByRole('button', { name: 'Show Sample Data' }).click();
  await statusBar().toMatch(/^Sample: \$[\d.]+ · \$[\d.]+ today$/);
  const total = formatCost(editor.cliOnHistory('summary', '--sample').totals);
  await expect.poll(() => window.rows('Usage')).toContainEqual(expect.stringContaining(`All time | ${total}`));
  for (const view of ['Usage', 'Sessions', 'Savings']) await textOf(view).toMatch(/Sample data/i);

  await window.statusItem.click();
  await expect.poll(() => window.panelText()).toMatch(/sample data[^]*This session cost/i);
});

test('leaving the sample data leaves nothing in history', async () => {
  await editor.window.command('Turnmeter: Leave sample data');
  await textOf('Usage').toContain('No agent logs were found');
  await statusBar().toBe('Turnmeter');
  expect(editor.cliOnHistory('summary').totals.sessions).toBe(0);
});

test('a first session shows up by itself, and Diagnose offers it though it ran elsewhere', async () => {
  const { window, home } = editor;
  claudeSession(home, { id: 'first', cwd: path.join(home, 'blog'), title: 'Write the first post' }).call();
  await statusBar().toBe('$0.45 today');

  await window.command('Turnmeter: Diagnose current session');
  await window.choice('Write the first post').click();
  await expect.poll(() => window.panelText()).toContain('This session cost $0.45');
});
