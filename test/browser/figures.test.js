import { beforeEach, expect, test } from 'vitest';
import { formatCost, formatUsd } from '../../src/format/units';
import { ODD_TITLE, writeLogs } from '../editor/fixture.js';
import { figures, useEditor } from './harness.js';

// No test here changes the logs, and each undoes its pin or filter, so they run in any order.
const editor = useEditor({ prepare: writeLogs });
beforeEach(() => editor.window.openSidebar());

const rows = (view) => expect.poll(() => editor.window.rows(view));
const statusBar = () => expect.poll(() => editor.window.statusBar());
const panel = () => expect.poll(() => editor.window.panelText());

test("the status bar has the command line's figures for the session and for today", async () => {
  const session = formatUsd(editor.cli('diagnose', 'checkout').session.metrics.costUsd);
  const today = formatCost(editor.cli('summary', '--since', '1d').totals);
  expect([session, today]).toEqual(['$1.80', '$1.80']);
  await statusBar().toBe(`${session} · ${today} today`);

  // The top finding follows the figures.
  const hoverText = async () => (await editor.window.hover(editor.window.statusItem)).text;
  for (const part of ['Fix the checkout', 'claude-sonnet-4-6', 'Retry loop, $1.35'])
    await expect.poll(hoverText).toContain(part);
});

test("Usage has the command line's totals for each period, and for each agent", async () => {
  const totals = (...flags) => editor.cli('summary', ...flags).totals;
  expect(formatCost(totals())).toBe('$2.65');
  await rows('Usage').toEqual([
    `Today | ${figures(totals('--since', '1d'))}`,
    `7 days | ${figures(totals('--since', '7d'))}`,
    `30 days | ${figures(totals('--since', '30d'))}`,
    `All time | ${figures(totals())}`,
    'Limits and budgets',
    expect.stringContaining('  $1.80 · Claude Code 5-hour block | about'),
    '  Set a budget…',
  ]);

  await editor.window.expand('Usage', 'All time');
  await rows('Usage').toContain(`    Claude Code | ${figures(totals('--agent', 'claude-code'))}`);
  await rows('Usage').toContain(`    Codex | ${figures(totals('--agent', 'codex'))}`);
});

test("Sessions and Savings have the command line's sessions and waste", async () => {
  const labels = editor
    .cli('sessions')
    .sessions.map(
      ({ title, metrics, grade }) => `  ${[formatUsd(metrics.costUsd), grade, title].filter(Boolean).join(' · ')}`,
    );
  const sessionRows = async () => (await editor.window.rows('Sessions')).filter((row) => row.startsWith('  '));
  await expect.poll(async () => (await sessionRows()).map((row) => row.split(' | ')[0])).toEqual(labels);
  expect(await sessionRows()).toContain('  $1.80 · D · Fix the checkout | live · Claude Code · shop');

  await editor.window.expand('Sessions', 'Fix the checkout');
  await rows('Sessions').toContainEqual(expect.stringContaining('    $1.35 · Retry loop | npm'));
  await rows('Savings').toEqual([
    '~12% · Move to claude-sonnet-5-6 | ~$0.33 · Claude Code · outside the total',
    '$1.35 · Retry loop | npm test',
    '3 low-priority findings (no action needed)',
  ]);
  expect(await editor.window.view('Savings').innerText()).toContain(
    `${formatUsd(editor.cli('waste').wasteUsd)} wasted`,
  );
});

test("the report has the command line's total", async () => {
  await editor.window.clickAction(editor.window.row('Usage', 'All time'), 'Show in report');
  await panel().toContain(formatCost(editor.cli('summary').totals));
});

test('"Diagnose current session" shows the session of this workspace', async () => {
  await editor.window.command('Turnmeter: Diagnose current session');
  await panel().toContain(editor.cli('diagnose', 'checkout').findings[0].message);
  await panel().toMatch(/Fix the checkout[^]*This session cost \$1\.80/);
});

test("a pinned session takes over the status bar, and its title's marks stay text", async () => {
  const { window } = editor;
  const row = window.row('Sessions', ODD_TITLE);
  await window.clickAction(row, 'Pin session');
  await statusBar().toBe('$0.45 · $1.80 today');

  const { text, marks } = await window.hover(window.statusItem);
  expect(text).toContain(ODD_TITLE);
  expect(marks).toEqual(['Diagnose', 'Open Report', 'Unpin', 'Settings']);

  await window.command('Turnmeter: Unpin session');
  await statusBar().toBe('$1.80 · $1.80 today');
});

test('Sessions narrows to this workspace', async () => {
  await rows('Sessions').toContainEqual(expect.stringContaining('Add a feed'));
  await editor.window.command("Turnmeter: Show this workspace's sessions");
  await rows('Sessions').not.toContainEqual(expect.stringContaining('Add a feed'));
  await rows('Sessions').toContainEqual(expect.stringContaining('Fix the checkout'));

  await editor.window.command('Turnmeter: Show all sessions');
  await rows('Sessions').toContainEqual(expect.stringContaining('Add a feed'));
});
