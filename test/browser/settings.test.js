import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { claudeSession, DAY_MS, storeIn } from '../editor/fixture.js';
import { useEditor } from './harness.js';

const HOUR_MS = 3_600_000;

const NOW = new Date();

/** A zone in which it is past two now, while the machine's has noon. These names have the opposite sign of their offset. */
const hoursBehind = NOW.getUTCHours() - 14;
const ZONE = `Etc/GMT${hoursBehind < 0 ? '' : '+'}${hoursBehind}`;

const SETTINGS = `{
  // What the team agreed on.
  "budgets": { "day": 9, "month": 100 },
  "plans": [
    { "agents": ["claude-code"], "usd": 200, "renewalDay": 15 },
    { "agents": ["codex"], "usd": 20, "renewalDay": 2 },
  ],
  "price": [],
}
`;

const fileIn = (home) => path.join(storeIn(home), 'turnmeter.json');

const editor = useEditor({
  settings: { 'turnmeter.timeZone': ZONE, 'turnmeter.statusBar': ['today'] },
  prepare({ home, workspace }) {
    // In any other zone, today has one of these more or fewer.
    const sinceFullHour = Date.now() - new Date(NOW).setUTCMinutes(0, 0, 0);
    for (let ago = sinceFullHour; ago < DAY_MS; ago += HOUR_MS)
      claudeSession(home, { id: `at-${ago}`, cwd: workspace, title: 'Hourly', ago }).call();
    fs.mkdirSync(storeIn(home), { recursive: true });
    fs.writeFileSync(fileIn(home), SETTINGS);
  },
});

const text = () => fs.readFileSync(fileIn(editor.home), 'utf8');
const budget = (period) => editor.cliOnHistory('limits').budgets.find((each) => each.period === period);

test("the editor's time zone is the command line's too", async () => {
  await expect.poll(text).toContain(`"timeZone": "${ZONE}"`);
  await expect.poll(() => editor.window.statusBar()).toBe('$6.75 today');
  expect(budget('day').spent.costUsd).toBeCloseTo(15 * 0.45, 9);
});

test('an unknown key is named with the nearest right one, and its line opens', async () => {
  const { window } = editor;
  await expect
    .poll(() => window.notifications())
    .toContainEqual(expect.stringContaining('line 8, price is not a setting. Did you mean "prices"?'));
  await window.screenshot('unknown-setting');
  await window.answer('is not a setting', 'Open Setting');
  await window.page.getByText('Ln 8, Col 1').waitFor();
  await window.screenshot('settings-file');
});

test("a plan's new price leaves the monthly budget's period, and the file's comments", async () => {
  const { window } = editor;
  const { days } = budget('month');
  await window.command("Turnmeter: Set a subscription's price");
  await window.choice('Claude Code').click();
  await window.page.getByRole('button', { name: 'OK', exact: true }).click();
  await window.enter("The subscription's price", '100');
  await window.enter("The subscription's renewal", '20');
  await expect.poll(text).toContain('{ "agents": ["claude-code"], "usd": 100, "renewalDay": 20 }');
  expect(text()).toContain('// What the team agreed on.');
  expect(budget('month').days).toEqual(days);
});

test("the budget's period moves when the user says so", async () => {
  const { window } = editor;
  await window.command('Turnmeter: Set a budget');
  await window.choice('Billing month').click();
  await window.enter('Budget for each month', '120');
  await window.enter("The budget's month", '7');
  await expect.poll(() => budget('month')).toMatchObject({ usd: 120, days: { since: expect.stringMatching(/-07$/) } });
});
