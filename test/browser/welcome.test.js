import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { formatCost } from '../../src/format/units';
import { claudeSession } from '../editor/fixture.js';
import { useEditor } from './harness.js';
import { panelOf } from './panel.js';

const editor = useEditor({ trusted: false, settings: { 'security.workspace.trust.startupPrompt': 'never' } });

const panel = panelOf(editor);

/** A handle on the list of all texts that an element has from now on. */
const recordTexts = (locator) =>
  locator.evaluateHandle((element) => {
    const texts = [];
    const observer = new globalThis.MutationObserver(() => texts.push(element.innerText));
    observer.observe(element, { subtree: true, childList: true, characterData: true });
    return texts;
  });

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

test('with no logs, a step of the walkthrough stays open until it has been shown on sample data', async () => {
  const { window } = editor;
  const ticked = window.page.locator('.getting-started-step .codicon.complete');
  await window.command('Turnmeter: Get started');
  // The command opens the tour twice, 300 ms apart. The oldest VS Code shows it both times, so a click between is undone.
  await vi.waitFor(async () => {
    await window.page.getByText('Find out why').first().click();
    await window.page.getByRole('button', { name: 'Diagnose Current Session' }).click({ timeout: 3000 });
  }, 30_000);
  await expect.poll(() => window.notifications()).toEqual([expect.stringContaining('No agent logs')]);
  expect(await ticked.count()).toBe(0);

  await window.answer('No agent logs', 'Show It with Sample Data');
  await expect.poll(() => window.panelText()).toMatch(/sample data[^]*This session cost/i);
  await window.command('View: Close Editor');
  await expect.poll(() => ticked.count()).toBe(1);
  await window.command('View: Close All Editors');
  await window.command('Turnmeter: Leave sample data');
});

test('with no logs, Diagnose says so, and the report offers Doctor', async () => {
  const { window } = editor;
  await textOf('Usage').toContain('No agent logs were found');
  await window.command('Turnmeter: Diagnose current session');
  await window.answer('no session to choose', 'Run Doctor');
  await window.page.getByRole('tab', { name: /Turnmeter Doctor/ }).waitFor();
  await window.command('View: Close All Editors');
  await window.command('Turnmeter: Open report');
  await panel.button('run Doctor').click();
  await window.page.getByRole('tab', { name: /Turnmeter Doctor/ }).waitFor();
  await window.command('View: Close All Editors');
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

test('leaving the sample data leaves no figure of it, even for a moment, and nothing in history', async () => {
  const { window } = editor;
  await panel.tab('Overview');
  await panel.tile('Cost').first().waitFor();
  await panel.tab('Models');
  await panel.section('Models').waitFor();
  const places = [window.panel.locator('body'), window.view('Usage'), window.statusItem];
  const recordings = await Promise.all(places.map(recordTexts));

  await window.command('Turnmeter: Leave sample data');
  await textOf('Usage').toContain('No agent logs were found');
  await statusBar().toBe('Turnmeter');
  await panel.tab('Overview');
  await expect.poll(() => window.panelText()).toContain('No sessions');
  const texts = (await Promise.all(recordings.map((recording) => recording.jsonValue()))).flat();
  expect(texts.filter((text) => /\$\d/.test(text) && !/sample/i.test(text))).toEqual([]);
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

test("switching to sample data leaves a session's page, and a budget is set only after leaving it", async () => {
  const { window } = editor;
  await window.command('Turnmeter: Show sample data');
  await panel.tile('Cost').first().waitFor();
  await panel.section('Most expensive projects').waitFor();
  expect(await window.panel.getByRole('alert').count()).toBe(0);

  await window.command('Turnmeter: Set a budget');
  await window.answer('looking at sample data', 'Leave Sample Data and Continue');
  await window.choice('Day').click();
  await window.enter('Budget for each day', '20');
  await expect.poll(() => window.rows('Usage')).toContain('  $19.55 left | Daily budget · $0.45 of $20');
});

test('"Add a home folder" says what to choose, and takes the home above a folder of logs', async () => {
  const { window, home, workspace } = editor;
  async function choose(folder) {
    await window.choice('..').waitFor();
    await window.input.fill(`${folder}/`);
    await window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
  }
  const other = path.join(home, 'other');
  claudeSession(other, { id: 'second', cwd: workspace, title: 'Fix the checkout' }).call();
  await window.command('Turnmeter: Add a home folder');
  await choose(workspace);
  await window.answer('Choose the folder that holds .claude', 'Choose Another');
  await choose(path.join(other, '.claude/projects'));
  await expect
    .poll(() => window.notifications())
    .toContain(`Found folders of Claude Code under ${other}, and will read their logs too.`);
  await statusBar().toBe('$0.45 · $0.90 today');
});
