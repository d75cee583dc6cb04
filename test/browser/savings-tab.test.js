import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { formatPercent, formatUsd } from '../../src/format/units';
import { savingsHeadline } from '../../src/reports/savings';
import { ODD_TITLE } from '../editor/fixture.js';
import { START } from '../support/claude-log.js';
import { jsonLines } from '../support/home.js';
import { DAY, GrowingLog } from '../unit/savings/support.js';
import { useEditor } from './harness.js';
import { panelOf, textOf } from './panel.js';

const logFrom = (id, daysAgo, options) =>
  new GrowingLog(id, { model: 'claude-opus-5-6', day: (Date.now() - START) / DAY - daysAgo, ...options });

function save(home, log) {
  const file = path.join(home, log.file);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, jsonLines(log.records));
}

const editor = useEditor({
  settings: { 'files.autoSave': 'off' },
  prepare({ home, workspace }) {
    const long = logFrom('long', 2, { cwd: workspace, effort: 'high' }).growTo(350_000, 1000);
    long.records.push({ type: 'ai-title', aiTitle: ODD_TITLE, sessionId: 'long' });
    save(home, long);
    save(
      home,
      logFrom('break', 3, { cwd: workspace }).at(20_000).at(140_000).wait(DAY).prompt().at(141_000, { cached: 0 }),
    );
    save(home, logFrom('old', 60, { cwd: workspace }).growTo(300_000, 1000));
    save(home, logFrom('short', 4, { cwd: path.join(home, 'blog') }).growTo(40_000));
  },
});

const { button, choose, column, expectAccessible, section, tab, tile } = panelOf(editor);

const totalOf = ({ saving, costUsd }) => `about ${formatPercent(saving.usual / costUsd)} less`;
const tried = (...levers) => editor.cli('savings', '--since', '30d', ...levers.flatMap((lever) => ['--try', lever]));
const trialResult = () => section('Try other settings').getByRole('status');

test('the Overview leads with the plan, and its waste leads to the findings below the plan', async () => {
  await editor.window.command('Turnmeter: Open report');
  await textOf(section('What to change')).toContain(savingsHeadline(editor.cli('savings')));
  await textOf(section('What to change')).toMatch(/Compact at 150K tokens[^]*Expired cache/);
  await expectAccessible();

  await tile('Waste').click();
  await section('Saving by cap').waitFor();
  const isInView = (element) => scrollY > 0 && element.getBoundingClientRect().top < innerHeight / 2;
  await expect.poll(() => section('Waste').evaluate(isInView)).toBe(true);
});

test("the plan has the command line's figures, with hints outside its total", async () => {
  const plan = editor.cli('savings');
  const [[change], [hint]] = [plan.changes, plan.hints];
  const text = await section('Plan').innerText();
  const range = [plan.saving.low, plan.saving.high].map((usd) => formatPercent(usd / plan.costUsd)).join(' to ');
  for (const part of [totalOf(plan), range, formatUsd(change.saving.usual), change.title, change.givesUp])
    expect(text).toContain(part);
  await textOf(section('Outside the total')).toContain(hint.reason);
  expect(await section('Outside the total').getByRole('button', { name: 'Apply' }).count()).toBe(0);
  expect((await editor.window.panelText()).match(/quality/g)).toHaveLength(1);

  await section('Plan').getByText('The setting').click();
  await textOf(section('Plan')).toContain('"autoCompactWindow": 183000');
  await section('Plan').getByText('What reasoning cost').click();
  await column('Effort in Claude Code', 2).toEqual(plan.effort[0].levels.map(({ costUsd }) => formatUsd(costUsd)));
  await expectAccessible();
});

test('the plan follows the filters, and says when there is little to save', async () => {
  await choose('Span', 'All time');
  await textOf(section('Plan')).toContain(formatUsd(editor.cli('savings', '--since', '2000-01-01').saving.usual));
  await choose('Project', 'blog');
  await textOf(section('Plan')).toMatch(/^Little to save/);
  await choose('Span', 'Today');
  await textOf(section('Plan')).toMatch(/^Nothing to replay/);
  await section('Plan').getByRole('button', { name: 'Show all time' }).click();
  await textOf(section('Plan')).toMatch(/^Little to save/);
  await button('Clear the filters').click();
  await choose('Span', 'Last 30 days');
});

test('levers begin at the plan, work by keyboard, and are replayed together', async () => {
  await textOf(trialResult()).toBe(savingsHeadline(editor.cli('savings')));
  const cap = editor.window.panel.getByRole('slider', { name: 'Compact at' });
  await cap.press('ArrowRight');
  await cap.press('ArrowRight');
  expect(await cap.getAttribute('aria-valuetext')).toBe('200K tokens');
  const alone = tried('compact-at=200k');
  await textOf(trialResult()).toBe(savingsHeadline(alone));
  await choose('Cache life', '1h');
  await textOf(trialResult()).toBe(savingsHeadline(tried('compact-at=200k', 'cache-life=1h')));

  await section('Saving by cap').getByRole('button', { name: 'Show as a table' }).click();
  const { low, usual, high } = alone.saving;
  const row = section('Saving by cap').getByRole('row', { name: '200K' });
  expect(await row.getByRole('cell').allInnerTexts()).toEqual(['200K', ...[low, usual, high].map(formatUsd)]);
  await expectAccessible();
  await button('Back to the plan').click();
  await textOf(trialResult()).toBe(savingsHeadline(editor.cli('savings')));
});

test('a change leads to its session, which names the saving and shows the replayed context', async () => {
  await section('Plan').getByText('The 1 session behind it').first().click();
  await button(ODD_TITLE).first().click();
  await textOf(editor.window.panel.locator('.headline')).toBe(editor.cli('diagnose', 'long').headline);
  await textOf(editor.window.panel.locator('.headline')).toMatch(/would have saved about .*: compact at 150K tokens\./);

  const timeline = section('Timeline').getByRole('slider');
  const chart = () =>
    section('Timeline')
      .locator('canvas')
      .first()
      .evaluate((canvas) => canvas.toDataURL());
  expect(await timeline.getAttribute('aria-valuetext')).toMatch(/350\.0K context.*about [\d.]+K context in the replay/);
  await expectAccessible();
  const withReplay = await chart();
  await section('Timeline').getByRole('checkbox', { name: 'Replay: Compact at 150K tokens' }).uncheck();
  await expect.poll(chart).not.toBe(withReplay);
  expect(await timeline.getAttribute('aria-valuetext')).not.toContain('replay');
  await tab('Savings');
});

test('a change is applied from the plan, checked on new sessions, and taken back', async () => {
  const { window, home, workspace } = editor;
  const settings = () => JSON.parse(fs.readFileSync(path.join(home, '.claude/settings.json'), 'utf8'));
  async function saveEdit(notice) {
    await expect.poll(async () => (await window.notifications()).join()).toMatch(notice);
    await window.command('File: Save');
    await window.command('Notifications: Clear All Notifications');
    await window.command('Turnmeter: Open report');
  }

  await section('Plan')
    .getByRole('button', { name: /^Apply.*Compact at 150K/ })
    .click();
  await window.choice('for every project').click();
  await saveEdit(/holds for new sessions/);
  await textOf(section('Changes you applied')).toMatch(/Compact at 150K[^]*No session has begun since/);
  expect(settings()).toEqual({ autoCompactWindow: 183_000 });
  await textOf(section('Plan')).not.toContain('Compact at 150K');

  save(home, logFrom('capped', 0, { cwd: workspace }).growTo(150_000).autoCompact().growTo(140_000, 2000));
  await textOf(section('Changes you applied')).toMatch(/1 follows it\. So far it has saved about \$/);
  await expectAccessible();
  await window.screenshot('savings-applied');

  await section('Changes you applied').getByRole('button', { name: 'Take back' }).click();
  await saveEdit(/take the change back/);
  await expect.poll(() => section('Changes you applied').count()).toBe(0);
  expect(settings()).toEqual({});
});
