import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { formatGrade, formatOutcome, NO_GRADE, OUTCOMES } from '../../src/reports/quality';
import { formatBytes, formatCost, formatUsd } from '../../src/format/units';
import { ODD_TITLE, writeLogs } from '../editor/fixture.js';
import { useEditor } from './harness.js';
import { panelOf, textOf } from './panel.js';

let current;
const editor = useEditor({ prepare: (folders) => (current = writeLogs(folders)) });

const { button, choose, column, expectAccessible, section, tab, tile } = panelOf(editor);

const costs = (rows) => rows.map(({ costUsd }) => formatUsd(costUsd));

test("the Overview has the command line's figures, under each filter", async () => {
  await editor.window.command('Turnmeter: Open report');
  await textOf(tile('Cost')).toContain(formatCost(editor.cli('summary', '--since', '30d').totals));
  await textOf(tile('Waste')).toContain(formatUsd(editor.cli('waste').wasteUsd));
  await column('Most expensive projects', 2).toEqual(editor.cli('summary', '--by', 'project').rows.map(formatCost));
  const { outcomes } = editor.cli('summary', '--quality').totals;
  await column('Outcomes', 0).toEqual(OUTCOMES.map(formatOutcome));
  await column('Outcomes', 1).toEqual(OUTCOMES.map((outcome) => String(outcomes[outcome])));
  await column('Most expensive turns', 4).toEqual(costs(editor.cli('attribution', '--by', 'turn').rows));
  await expectAccessible();

  await choose('Agent', 'Codex');
  await textOf(tile('Cost')).toContain('$0.40');
  await button('Clear the filters').click();
  await choose('Span', 'Last 7 days');
  await textOf(tile('Cost')).toMatch(/\$2\.25\s+↑ from \$0\.40/);
  await choose('Span', 'All time');
});

test('a figure leads to the sessions behind it, whose titles stay text, and Back returns', async () => {
  await section('Most expensive projects').getByRole('button', { name: 'blog' }).click();
  await column('Sessions', 0).toEqual([ODD_TITLE, 'Add a feed']);
  expect(await section('Sessions').locator('a, b').count()).toBe(0);
  await button('Back').click();
  await textOf(tile('Cost')).toContain('$2.65');
});

test('an outcome leads to its sessions, and an expensive turn to its text and its first call', async () => {
  await section('Outcomes').getByRole('button', { name: 'Completed' }).click();
  const completed = editor.cli('sessions').sessions.filter(({ outcome }) => outcome === 'completed');
  await column('Sessions', 0).toEqual(completed.map(({ title }) => title));
  await button('Back').click();
  await button('Turn 1 · Fix the checkout').click();
  await textOf(section('Turn 1')).toMatch(/Please have a look\.[^]*npm test/);
  await button('Show on the timeline').click();
  await textOf(section('Timeline')).toMatch(/Call 1 of 4[^]*Please have a look\./);
  await button('Close the call').click();
});

test('sessions sort, with unknown last either way, and can be searched and compared', async () => {
  await tab('Sessions');
  await column('Sessions', 1).toEqual(['$1.80', '$0.45', '$0.40']);
  const grades = editor.cli('sessions').sessions.map((row) => (row.grade ? formatGrade(row) : `—\n${NO_GRADE}`));
  await column('Sessions', 4).toEqual(grades);
  await button('Columns').click();
  await editor.window.panel.getByRole('checkbox', { name: 'Reasoning tokens' }).check();
  await editor.window.panel.getByRole('checkbox', { name: 'Cache write tokens' }).check();
  for (let click = 0; click < 2; click++) {
    await button('Cost').click();
    await button('Cache write tokens').click();
    if (click === 1) await button('Cache write tokens').click();
    await textOf(section('Sessions').getByRole('row').last()).toMatch(/Add a feed[^]*—/);
  }
  await expectAccessible();

  await editor.window.panel.getByRole('checkbox', { name: 'Compare Add a feed' }).check();
  await editor.window.panel.getByRole('checkbox', { name: 'Compare Fix the checkout' }).check();
  await textOf(section('Side by side')).toMatch(/Cost\s+\$0\.40\s+\$1\.80\s+\+350%/);
  await button('Stop comparing').click();

  await editor.window.panel.getByRole('searchbox').fill('FEED blog');
  await column('Sessions', 0).toEqual(['Add a feed']);
});

test('a table is saved as CSV, with raw values and empty cells for unknown ones', async () => {
  const { page } = editor.window;
  await button('Export as CSV: Sessions').click();
  await expect.poll(() => page.locator('.quick-input-box input').inputValue()).toMatch(/turnmeter-sessions\.csv$/);
  await page.getByRole('button', { name: 'OK', exact: true }).click();
  const file = path.join(editor.workspace, 'turnmeter-sessions.csv');
  await expect
    .poll(() => fs.readFileSync(file, 'utf8'))
    .toMatch(/^\ufefftitle,costUsd,.*,cacheWriteTokens,reasoningTokens,id\nAdd a feed,0\.4\d*,.*,,,[\da-f-]{36}\n$/);
});

test("the Models tab has the command line's comparison and repricing, and leads to a model's sessions", async () => {
  await tab('Models');
  const { models } = editor.cli('compare', '--reprice', 'gpt-5.4');
  await column('Models', 2).toEqual(models.map(({ modelCost }) => formatCost(modelCost)));
  await column('Models', 3).toEqual(models.map(({ medianCostUsd }) => formatUsd(medianCostUsd)));
  await choose('Price as', 'gpt-5.4');
  await column("At another model's prices", 2).toEqual([formatUsd(models[0].repriced.thereUsd)]);
  await expectAccessible();

  await section('Models').getByRole('button', { name: 'gpt-5.4' }).click();
  await column('Sessions', 0).toEqual(['Add a feed']);
  await button('Back').click();
});

test("the Context and Savings tabs have the command line's rows", async () => {
  await tab('Context');
  const bytes = editor.cli('context').rows.map((row) => row.bytes);
  await column('What fills the context', 3).toEqual(bytes.sort((a, b) => b - a).map(formatBytes));
  await column('Where the money went', 1).toEqual(costs(editor.cli('attribution').rows));
  await expectAccessible();

  await choose('Group by', 'By command');
  const { rows } = editor.cli('attribution', '--by', 'command');
  await column('Where the money went', 1).toEqual(costs(rows));
  await button('npm test').click();
  await column('Sessions', 0).toEqual(['Fix the checkout']);
  await column('Sessions', 1).toEqual(costs(rows.filter(({ source }) => source === 'npm test')));

  await tab('Savings');
  const waste = editor.cli('waste').findings.filter(({ category }) => category === 'waste');
  for (const { message } of waste) await textOf(section('Causes')).toContain(message);
  await textOf(section('Waste by kind')).toMatch(/Retry loop\s+1\s+1\s+\$1\.35/);
  await expectAccessible();
});

test('a finding opens its session, with the failing command and its error', async () => {
  await section('Causes')
    .getByRole('button', { name: /failed 3 times/ })
    .click();
  await textOf(section('Findings')).toMatch(/First attempt[^]*npm test[^]*Exit code 1/);
  await expectAccessible();
  await button('Copy as Markdown').click();
  await expect.poll(() => editor.window.clipboard()).toMatch(/^## Fix the checkout[^]*\*\*Retry loop, \$1\.35\.\*\*/);
});

test("a session's page has the command line's grade, penalties, receipt and turns", async () => {
  const { session, health, attribution, turns } = editor.cli('diagnose', 'checkout');
  await textOf(tile('Grade')).toMatch(new RegExp(`${session.grade}\\s+${session.score} of 100`));
  await textOf(tile('Outcome')).toMatch(
    /In progress\s+Its last three tool calls failed\. If it ended now, it would count as errored/,
  );
  const penalties = editor.window.panel.getByRole('list', { name: 'Points lost' });
  expect(await penalties.getByRole('button').allInnerTexts()).toEqual(health.penalties.map(({ detail }) => detail));
  await choose('Group by', 'By tool');
  await column('Receipt', 1).toEqual(costs(attribution));
  await column('Turns', 1).toEqual(['Please have a look.']);
  await column('Turns', 5).toEqual(costs(turns));

  await button('Its last three tool calls failed').click();
  await textOf(editor.window.panel.locator('main > .excerpt')).toMatch(/The end[^]*Done\./);
  await button('Its last three tool calls failed').click();
});

test('the timeline works by keyboard, and a live refresh keeps focus, scroll and the open call', async () => {
  const timeline = editor.window.panel.getByRole('slider');
  await timeline.press('Home');
  await expect.poll(() => timeline.getAttribute('aria-valuetext')).toMatch(/^Call 1,.*\$0\.45.*npm test · 1 error/);
  await timeline.press('Enter');
  await textOf(section('Timeline')).toMatch(/Call 1 of 4[^]*Please have a look\.[^]*npm test/);
  await timeline.evaluate(() => scrollTo(0, 150));

  current.call();
  await textOf(section('Timeline')).toMatch(/Call 1 of 5[^]*Please have a look\./);
  expect(await timeline.evaluate((element) => [document.activeElement === element, scrollY])).toEqual([true, 150]);
});

test('the panel comes back after a reload, on the same page and with the same filter', async () => {
  // The editor's own reload saves its state first, which loading the address again does not.
  await Promise.all([editor.window.page.waitForEvent('load'), editor.window.command('Developer: Reload Window')]);
  await textOf(section('Timeline')).toContain('Call 1 of 5');
  await tab('Overview');
  await textOf(editor.window.panel.getByRole('combobox', { name: 'Span' }).locator(':checked')).toBe('All time');
});

test('the filter outlives the panel too', async () => {
  await choose('Span', 'Last 7 days');
  await textOf(tile('Cost')).toContain('$2.70');
  await editor.window.command('View: Close All Editors');
  await expect.poll(() => editor.window.page.locator('iframe.webview').count()).toBe(0);
  await editor.window.command('Turnmeter: Open report');
  await textOf(editor.window.panel.getByRole('combobox', { name: 'Span' }).locator(':checked')).toBe('Last 7 days');
});

test('a list of choices stays open when the report takes the focus', async () => {
  const { window } = editor;
  await window.command('Turnmeter: Export history');
  await window.choice('All history').waitFor();
  await window.panel.getByRole('combobox', { name: 'Span' }).focus();
  await window.choice('All history').click();
  await window.choice('For a team').waitFor();
  await window.input.press('Escape');
});
