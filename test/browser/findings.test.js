import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../support/claude-log.js';
import { jsonLines } from '../support/home.js';
import { useEditor } from './harness.js';
import { panelOf, textOf } from './panel.js';

const DAY_MS = 86_400_000;
const RULES = '# Shop\n\n1. Be brief.\n';

/** The window has a subfolder of the shop open. The most expensive loop is in another project. */
const editor = useEditor({
  subfolder: 'web',
  settings: { 'files.autoSave': 'off' },
  prepare({ home, workspace }) {
    fs.mkdirSync(path.join(workspace, 'web'));
    fs.writeFileSync(path.join(workspace, 'CLAUDE.md'), RULES);
    for (const [id, cwd, output, days] of [
      ['site', '/work/site', 20_000, 1],
      ['shop', workspace, 10_000, 2],
      ['tiny', workspace, 200, 3],
      ['old', workspace, 8000, 90],
    ]) {
      const log = new ClaudeLog(id, { time: Date.now() - days * DAY_MS, cwd }).prompt(`Build ${id}`);
      for (let i = 0; i < 3; i++) log.bash(`make-${id}`, { exit: 2, input: 1, output });
      const file = path.join(home, log.call({ output: 50_000 }).file);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, jsonLines(log.records));
    }
  },
});

const { section, button, tab, choose, column, expectAccessible } = panelOf(editor);
const rows = (view) => expect.poll(() => editor.window.rows(view));
const foldings = () =>
  Object.fromEntries(editor.cliOnHistory('waste').findings.map((one) => [one.sessionId, one.folded]));

test('a cause has one row and one figure in the Overview, the Savings tab and the tree', async () => {
  const { window } = editor;
  await window.command('Turnmeter: Open report');
  await textOf(section('What to change')).toMatch(/Retry loop\s+3 times in 3 sessions\s+\$1\.36/);
  await window.screenshot('causes-overview');
  await tab('Savings');
  await textOf(section('Waste by kind')).toMatch(/Retry loop\s+3\s+3\s+\$1\.36/);
  await textOf(section('Causes')).toMatch(/Retry loop\s+3 times in 3 sessions\s+\$1\.36/);
  await button('Show 2 findings of 3').click();
  await column('Findings', 1).toEqual(['$0.90', '$0.45']);
  await button('Show 1 low-priority finding (small)').click();
  await column('Findings', 0).toContainEqual(expect.stringMatching(/small.*make-tiny/));
  await expectAccessible();
  await button('Hide 1 low-priority finding (small)').click();
  await window.screenshot('causes-savings');

  await window.openSidebar();
  for (const view of ['Usage', 'Sessions']) await window.view(view).locator('.pane-header .title').click();
  await rows('Savings').toContain('$1.36 · Retry loop | 3 times in 3 sessions');
});

test('a finding is dismissed in the panel, and Undo brings it back', async () => {
  await section('Findings').getByRole('button', { name: 'Dismiss this finding' }).first().click();
  await textOf(section('Set aside')).toMatch(/1 dismissed and 0 muted[^]*make-site/);
  await textOf(section('Causes')).toMatch(/\$1\.36[^]*make-shop[^]*1 small, 1 dismissed/);
  await editor.window.answer('is dismissed', 'Undo');
  await column('Findings', 1).toEqual(['$0.90', '$0.45']);
  expect(foldings().site).toBeNull();
});

test('muting a row that spans projects asks which, and says which', async () => {
  const { window } = editor;
  await window.clickAction(window.row('Savings', 'Retry loop'), 'Mute this kind of finding');
  await window.choice('site').waitFor();
  await window.input.press('Enter');
  await expect
    .poll(() => window.notifications())
    .toContainEqual(
      expect.stringMatching(
        /^Muted "Retry loop" in (shop and site|site and shop)\. Those findings still count in every figure\.$/,
      ),
    );
  await rows('Savings').toContain('Set aside | 0 dismissed · 2 muted');

  await window.expand('Savings', 'Set aside');
  await window.clickAction(window.row('Savings', 'muted in site'), 'Bring back');
  await expect.poll(foldings).toMatchObject({ site: null, shop: 'muted' });
  await window.answer('Muted', 'Undo');
  await expect.poll(foldings).toMatchObject({ site: null, shop: null });
});

test("an old finding is dismissed on its session's page, marked there, and brought back from the tree", async () => {
  const { window } = editor;
  await tab('Sessions');
  await choose('Span', 'All time');
  await button('Build old').click();
  await button('Dismiss this finding').click();
  await button('Show 1 low-priority finding (dismissed)').click();
  await textOf(section('Findings')).toMatch(/dismissed The same command, which began with make-old,/);
  await expectAccessible();
  await window.screenshot('dismissed');

  await window.expand('Savings', 'Set aside');
  await window.clickAction(window.row('Savings', 'make-old'), 'Bring back');
  await textOf(section('Findings')).not.toContain('dismissed');
});

test('an instruction goes to the open project, from a subfolder of it, as a new paragraph', async () => {
  const { window, workspace } = editor;
  await window.expand('Savings', 'Retry loop');
  await window.row('Savings', 'Add an instruction').click();
  await window.page.locator('.view-lines').getByText('read the error').waitFor();
  await window.command('File: Save');
  await expect
    .poll(() => fs.readFileSync(path.join(workspace, 'CLAUDE.md'), 'utf8'))
    .toBe(`${RULES}\n${editor.cli('waste').findings[0].action.line}\n`);
});
