import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import { formatBytes, formatCost, formatUsd } from '../../src/format/units';
import { ODD_TITLE, writeLogs } from '../editor/fixture.js';
import { useEditor } from './harness.js';

const AXE = fs.readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

let current;
const editor = useEditor({ prepare: (folders) => (current = writeLogs(folders)) });

const button = (name) => editor.window.panel.getByRole('button', { name, exact: true });
const tab = (name) => editor.window.panel.getByRole('navigation').getByRole('button', { name }).click();
const section = (name) => editor.window.panel.getByRole('region', { name, exact: true });
const tile = (label) => editor.window.panel.locator('.tile', { hasText: new RegExp(`^${label}`) });
const textOf = (locator) => expect.poll(() => locator.innerText());
const column = (name, index) =>
  expect.poll(() =>
    section(name)
      .locator(`td:nth-child(${index + 1})`)
      .allInnerTexts(),
  );
const choose = (name, label) => editor.window.panel.getByRole('combobox', { name }).selectOption({ label });

async function expectAccessible() {
  const body = editor.window.panel.locator('body');
  const frame = await (await body.elementHandle()).ownerFrame();
  await frame.evaluate(AXE);
  const { violations } = await frame.evaluate(() => window.axe.run());
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
}

test("the Overview has the command line's figures, under each filter", async () => {
  await editor.window.command('Turnmeter: Open report');
  await textOf(tile('Cost')).toContain(formatCost(editor.cli('summary', '--since', '30d').totals));
  await textOf(tile('Waste')).toContain(formatUsd(editor.cli('waste').wasteUsd));
  await column('Dearest projects', 2).toEqual(editor.cli('summary', '--by', 'project').rows.map(formatCost));
  await expectAccessible();

  await choose('Agent', 'Codex');
  await textOf(tile('Cost')).toContain('$0.40');
  await button('Clear the filters').click();
  await choose('Span', 'Last 7 days');
  await textOf(tile('Cost')).toMatch(/\$2\.25\s+↑ from \$0\.40/);
  await choose('Span', 'All time');
});

test('a figure leads to the sessions behind it, whose titles stay text, and Back returns', async () => {
  await section('Dearest projects').getByRole('button', { name: 'blog' }).click();
  await column('Sessions', 0).toEqual([ODD_TITLE, 'Add a feed']);
  expect(await section('Sessions').locator('a, b').count()).toBe(0);
  await button('Back').click();
  await textOf(tile('Cost')).toContain('$2.65');
});

test('sessions sort, with unknown last either way, and can be searched and compared', async () => {
  await tab('Sessions');
  await column('Sessions', 1).toEqual(['$1.80', '$0.45', '$0.40']);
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
    .toMatch(/^title,costUsd,.*,cacheWriteTokens,reasoningTokens\nAdd a feed,0\.4\d*,.*,,\n$/);
});

test("the Context and Waste tabs have the command line's rows", async () => {
  await tab('Context');
  const bytes = editor.cli('context').rows.map((row) => row.bytes);
  await column('What fills the context', 3).toEqual(bytes.sort((a, b) => b - a).map(formatBytes));
  await expectAccessible();

  await tab('Waste');
  await column('Findings', 0).toEqual(editor.cli('waste').findings.map(({ message }) => message));
  await textOf(section('Waste by kind')).toMatch(/Retry loop\s+1\s+1\s+\$1\.35/);
  await expectAccessible();
});

test('a finding opens its session, with the failing command and its error', async () => {
  await section('Findings')
    .getByRole('button', { name: /failed 3 times/ })
    .click();
  await textOf(section('Findings')).toMatch(/First attempt[^]*npm test[^]*Exit code 1/);
  await expectAccessible();
  await button('Copy as Markdown').click();
  await expect.poll(() => editor.window.clipboard()).toMatch(/^## Fix the checkout[^]*\*\*Retry loop, \$1\.35\.\*\*/);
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
  await editor.window.open(editor.window.page.url());
  await textOf(section('Timeline')).toContain('Call 1 of 5');
  await tab('Overview');
  await textOf(editor.window.panel.getByRole('combobox', { name: 'Span' }).locator(':checked')).toBe('All time');
});
