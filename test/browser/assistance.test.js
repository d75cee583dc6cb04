import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { claudeSession } from '../editor/fixture.js';
import { ClaudeLog } from '../support/claude-log.js';
import { useEditor } from './harness.js';

const LINE = 'When a command or tool call fails, read the error and change something before you run it again.';

/** 4,000 bytes, and so 1,000 tokens: a fifth on style, and the rest on tests. */
const section = (title, bytes) => `## ${title}\n\n- ${'Keep it simple. '.repeat(bytes).slice(0, bytes - 13)}\n\n`;
const INSTRUCTIONS = section('Style', 800) + section('Tests', 3200);

function save(home, { file, records }) {
  fs.mkdirSync(path.dirname(path.join(home, file)), { recursive: true });
  fs.writeFileSync(path.join(home, file), records.map((record) => `${JSON.stringify(record)}\n`).join(''));
}

const editor = useEditor({
  settings: { 'files.autoSave': 'off', 'turnmeter.explorerBadges': true },
  prepare({ home, workspace }) {
    const write = (name, text) => fs.writeFileSync(path.join(workspace, name), text);
    write('CLAUDE.md', INSTRUCTIONS);
    write('cart.js', '');
    write('.git/HEAD', 'ref: refs/heads/checkout\n');
    write('.mcp.json', JSON.stringify({ mcpServers: { tickets: { command: 'a' }, maps: { command: 'b' } } }, null, 2));

    // 100 calls of 20,000 tokens at $3 a million. A twentieth is the instructions, and two fifths a server's tools.
    const files = [{ path: path.join(workspace, 'CLAUDE.md'), content: INSTRUCTIONS }];
    const tools = [{ name: 'mcp__tickets__find', schema: { about: 'x'.repeat(32_000 - 12) } }];
    const log = new ClaudeLog('priced', { time: Date.now() - 3_600_000, cwd: workspace, gitBranch: 'checkout' })
      .line('attachment', { attachment: { type: 'prompt_snapshot', tools } })
      .line('attachment', { attachment: { type: 'instructions', files } })
      .prompt();
    for (let call = 0; call < 100; call++) log.call({ input: 20_000 + call, output: 1, text: 'Ok' });
    save(home, log);

    const reading = new ClaudeLog('reading', { time: Date.now() - 3_600_000, cwd: workspace }).prompt();
    reading.tool('Read', { file_path: path.join(workspace, 'cart.js') }, { result: 'x'.repeat(400_000) });
    save(home, reading.call({ input: 101_100 }));

    const earlier = claudeSession(home, { id: 'earlier', cwd: workspace, title: 'An earlier loop' });
    for (let attempt = 0; attempt < 4; attempt++) earlier.failingCall();
  },
});

const page = () => editor.window.page;
const lenses = () => expect.poll(() => page().locator('.codelens-decoration:visible a').allInnerTexts());
const editorText = () =>
  expect.poll(async () => (await page().locator('.view-lines:visible').innerText()).replace(/\s/g, ' '));
const openFile = (name) => page().locator('.explorer-folders-view').getByText(name, { exact: true }).dblclick();
const screenshot = (name, window = editor.window) => window.screenshot(name);

function loop(id, title, cwd = editor.workspace) {
  const session = claudeSession(editor.home, { id, cwd, title, ago: 0 });
  for (let attempt = 0; attempt < 3; attempt++) session.failingCall();
  return session;
}

test('instructions, their headings and MCP servers show their prices, and an expensive file has a badge', async () => {
  await openFile('.mcp.json');
  await lenses().toEqual([
    '$2.40 in 30 days · never called · 8.0K tokens a call',
    'not in the logs of the last 30 days',
  ]);
  await openFile('CLAUDE.md');
  await lenses().toEqual([
    '$0.30 in 30 days · 1.0K tokens a call · sent in 1 session',
    'Section: about $0.06 in 30 days · 200 tokens a call',
    'Section: about $0.24 in 30 days · 800 tokens a call',
  ]);
  await page().locator('.explorer-item[aria-label*="cart.js"][aria-label*="Agents spent $0.3"]').waitFor();
  await screenshot('code-lens');
});

test('a fix is an edit that can be undone, and once saved it shows the cost per call before and after', async () => {
  const { window } = editor;
  const file = path.join(editor.workspace, 'CLAUDE.md');
  await window.openSidebar();
  await window.expand('Savings', 'Retry loop');
  const apply = () => window.row('Savings', 'Add an instruction to CLAUDE.md').click();
  await apply();
  await editorText().toContain(LINE);
  await page().keyboard.press('ControlOrMeta+z');
  await editorText().not.toContain(LINE);
  expect(fs.readFileSync(file, 'utf8')).toBe(INSTRUCTIONS);

  await apply();
  await editorText().toContain(LINE);
  await window.command('File: Save');
  await lenses().toContain('$0.08 a call before this fix · no priced session since');
  claudeSession(editor.home, { id: 'later', cwd: editor.workspace, title: 'After the fix', ago: 0 }).call(undefined, {
    input_tokens: 10_000,
    output_tokens: 0,
  });
  const effect = /\$0\.08 → \$0\.03 a call since this fix \(−6\d%\)/;
  await lenses().toContainEqual(expect.stringMatching(effect));
  await expect.poll(() => window.rows('Savings')).toContainEqual(expect.stringMatching(effect));
  await screenshot('fix');
});

test('~/.claude.json has the prices of its servers, each in the project that it is listed under', async () => {
  const { window, home, workspace } = editor;
  const mcpServers = { tickets: { command: 'a' } };
  const file = { mcpServers, projects: { [workspace]: { mcpServers }, [`${home}/blog`]: { mcpServers } } };
  fs.writeFileSync(path.join(home, '.claude.json'), JSON.stringify(file, null, 2));
  await window.command('Go to File...');
  await page().locator('.quick-input-box input').fill(path.join(home, '.claude.json'));
  await window.choice('.claude.json').click();
  const priced = expect.stringContaining('$2.40');
  await lenses().toEqual([priced, priced, expect.not.stringContaining('$')]);
});

test("a finding's evidence opens as text from its row, and leads to the raw line", async () => {
  await editor.window.clickAction(editor.window.row('Savings', 'which began with npm test'), 'Open evidence');
  await editorText().toMatch(/First attempt.*npm test.*Exit code 1/);
  await lenses().toEqual(Array(4).fill('Raw line'));
  await screenshot('evidence');
  await page().getByText('Raw line').first().click();
  await editorText().toContain('"type":"assistant"');
});

test("one command copies the branch's cost, which is the command line's", async () => {
  await editor.window.command("Turnmeter: Copy this branch's cost");
  const { costUsd } = editor.cli('summary', '--branch', 'checkout').totals;
  // Some of the project's sessions log no branch, and may have been on this one.
  await expect.poll(() => editor.window.clipboard()).toContain(`**Agent cost of checkout: ≥ $${costUsd.toFixed(2)}**`);
});

test('the walkthrough opens with its pages', async () => {
  await editor.window.command('Turnmeter: Get started');
  await page().getByText('See what it costs').first().waitFor();
  await editor.window.panel.getByText('Nothing to set up').waitFor();
  await screenshot('walkthrough');
});

test('a live loop warns once over two windows, never for history or another project, until it is turned off', async () => {
  const windows = [editor.window, await editor.window.another()];
  const warningsOf = async (window) => (await window.notifications()).filter((text) => text.includes(' loop '));
  const warnings = async () => (await Promise.all(windows.map(warningsOf))).flat();
  /** Both windows have read all that is written, and have had time to warn of it. */
  async function caughtUp() {
    const today = `$${editor.cli('summary', '--since', '1d').totals.costUsd.toFixed(2)} today`;
    for (const window of windows) await expect.poll(() => window.statusBar()).toContain(today);
    await page().waitForTimeout(3000);
  }

  loop('elsewhere', 'Another project', path.join(editor.home, 'blog'));
  await caughtUp();
  expect(await warnings()).toEqual([]);

  const session = loop('live', 'Fix the checkout');
  const warning =
    'Claude Code is in a retry loop that has cost $1.35 so far, in "Fix the checkout". The same command, which began with npm test, failed 3 times in a row, with nothing changed between tries.';
  await expect.poll(warnings).toEqual([warning]);
  const toldWindow = async () => ((await warningsOf(windows[0])).length > 0 ? windows[0] : windows[1]);
  const first = await toldWindow();
  await first.page.getByRole('button', { name: 'Diagnose', exact: true }).hover();
  await screenshot('warning', first);
  await first.answer('retry loop', 'Diagnose');
  await first.page.locator('.tab[aria-label^="Turnmeter"]').waitFor();
  session.failingCall();
  await caughtUp();
  expect(await warnings()).toEqual([]);

  loop('second', 'Try again');
  await expect.poll(warnings).toEqual([expect.stringContaining('"Try again"')]);
  const told = await toldWindow();
  await told.answer('retry loop', 'Turn Off Warnings');
  await expect.poll(warnings).toEqual([]);
  // In code-server, another window learns of a changed user setting only when it loads.
  await caughtUp();
  await windows.find((window) => window !== told).open(told.page.url());
  await caughtUp();
  loop('unheard', 'Once more');
  await caughtUp();
  expect(await warnings()).toEqual([]);
});
