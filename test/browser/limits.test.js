import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/programs.mjs';
import { Events } from '../unit/readers/copilot-cli/logs.js';
import { claudeSession, shareSettings, storeIn } from '../editor/fixture.js';
import { useEditor } from './harness.js';

/** $0.15: 100,000 tokens read at $0.30 a million, and 20,000 written for an hour at $6. */
const CACHED = {
  input_tokens: 0,
  output_tokens: 0,
  cache_read_input_tokens: 100_000,
  cache_creation_input_tokens: 20_000,
  cache_creation: { ephemeral_1h_input_tokens: 20_000, ephemeral_5m_input_tokens: 0 },
};

let session;
const editor = useEditor({
  settings: { 'turnmeter.statusBar': ['today', 'context', 'cache', 'next', 'limit', 'credits'] },
  prepare({ home, workspace }) {
    session = claudeSession(home, { id: 'checkout', cwd: workspace, title: 'Fix the checkout', ago: 0 });
    session.call(undefined, CACHED);
    shareSettings(home, { plans: [{ agents: ['claude-code'], usd: 200 }] });
  },
});

const statusBar = (window = editor.window) => expect.poll(() => window.statusBar());
const rows = () => expect.poll(() => editor.window.rows('Usage'));

test("the status bar has the context, the cache's countdown and the next prompt's cost, warm and cold", async () => {
  await statusBar().toMatch(/^\$0\.15 today · 12% context · cache (1h 00m|5\dm) · \$0\.04 next$/);
  const { text } = await editor.window.hover(editor.window.statusItem);
  expect(text).toMatch(
    /prompt, while cached\s+from \$0\.04[^]*prompt, once the cache expires\s+from \$0\.72[^]*on a \$200 plan/,
  );
});

test("the limits that Claude Code hands to its status line show in the editor, and its block is the command line's", async () => {
  const limit = (used_percentage, hours) => ({
    used_percentage,
    resets_at: Math.round(Date.now() / 1000) + hours * 3600,
  });
  const input = JSON.stringify({
    session_id: 'checkout',
    rate_limits: { five_hour: limit(12, 2), seven_day: limit(14, 50) },
  });
  const args = [path.join(ROOT, 'dist/cli.js'), 'statusline', '--home', editor.home, '--store', storeIn(editor.home)];
  expect(String(execFileSync(process.execPath, args, { input, env: {} }))).toContain('5-hour limit 12%');
  await statusBar().toMatch(/Claude Code weekly limit 86% left$/);

  await editor.window.openSidebar();
  const [block] = editor.cliOnHistory('blocks', '--active').blocks;
  expect([block.isEstimated, block.costUsd.toFixed(2)]).toEqual([false, '0.15']);
  await rows().toContainEqual(expect.stringMatching(/^ {2}88% left till \d\d:\d\d \| Claude Code 5-hour limit · /));
  await rows().toContainEqual(expect.stringMatching(/^ {2}\$0\.15 · Claude Code 5-hour block \| \dh \d\dm left/));
});

test("at the sidebar's default width, a limit shows what is left, its reset and its agent", async () => {
  const row = editor.window.row('Usage', 'weekly limit');
  const isUncut = await row.evaluate((element) => {
    const agent = element.ownerDocument.createRange();
    agent.setStart(element.querySelector('.label-description').firstChild, 0);
    agent.setEnd(agent.startContainer, 'Claude Code'.length);
    const room = element.querySelector('.monaco-icon-label-container').getBoundingClientRect();
    const ellipsis = 12;
    return agent.getBoundingClientRect().right < room.right - ellipsis;
  });
  await editor.window.screenshot('limits');
  expect(isUncut).toBe(true);
  expect((await editor.window.hover(row)).text).toMatch(/^86% left till \w{3} \d\d:\d\d · Claude Code weekly limit/);
  const { text } = await editor.window.hover(editor.window.statusItem);
  expect(text).toMatch(/Claude Code 5-hour limit\s+88% left till \d\d:\d\d/);
});

test("a budget that is set in the editor is the command line's too", async () => {
  await editor.window.row('Usage', 'Set a budget').click();
  await editor.window.choice('Day').click();
  await editor.window.enter('Budget for each day', '1,000');
  await rows().toContain('  $999.85 left | Daily budget · $0.15 of $1,000');
  await editor.window.command('Turnmeter: Set a budget');
  await editor.window.choice('Day').click();
  await editor.window.enter('Budget for each day', '$0.70');
  await statusBar().toMatch(/daily budget \$0\.55 left$/);
  await rows().toContain('  $0.55 left | Daily budget · $0.15 of $0.70');
  expect(editor.cliOnHistory('limits').budgets).toMatchObject([{ period: 'day', usd: 0.7 }]);
});

test('it notifies once at 80% and once at 100%, in one of two windows', async () => {
  const windows = [editor.window, await editor.window.another()];
  const notices = async () => (await Promise.all(windows.map((window) => window.notifications()))).flat().sort();
  const expected = [
    'Today has cost $0.60 at API prices, 85% of your daily budget of $0.70.',
    'Today has cost $1.05 at API prices, which uses up your daily budget of $0.70.',
  ];
  await statusBar(windows[1]).toMatch(/daily budget \$0\.55 left$/);
  expect(await notices()).toEqual([]);

  session.call();
  await expect.poll(notices).toEqual(expected.slice(0, 1));
  session.call(undefined, { input_tokens: 0, output_tokens: 1000 });
  for (const window of windows) await statusBar(window).toMatch(/daily budget \$0\.0[89] left$/);
  session.call(undefined, { input_tokens: 100_000, output_tokens: 9000 });
  for (const window of windows) await statusBar(window).toMatch(/daily budget \$0\.35 over$/);
  await expect.poll(notices).toEqual(expected);

  const told = (await windows[0].notifications()).includes(expected[1]) ? windows[0] : windows[1];
  await told.answer('uses up', 'Show Why');
  await expect.poll(() => told.panelText()).toContain('$1.05');
});

test("Copilot's credits are held against an allowance, in the tree and the status bar", async () => {
  const { window, home } = editor;
  const { lines } = new Events().prompt().call('a', [1000, 0, 100], { credits: 412 });
  const timestamp = new Date().toISOString();
  const file = path.join(home, '.copilot/session-state/s1/events.jsonl');
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, lines.map((line) => `${JSON.stringify({ ...line, timestamp })}\n`).join(''));

  await window.page.bringToFront();
  await window.command("Turnmeter: Set Copilot's monthly credits");
  await window.enter("Copilot's monthly credits", '1,500');
  await statusBar().toMatch(/ · 412 credits used, 1,088 left$/);
  await rows().toContain('  1,088 credits left | Copilot this month · 412 of 1,500 used');
  await window.screenshot('credits');
});
