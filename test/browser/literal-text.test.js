import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../support/claude-log.js';
import { useEditor } from './harness.js';
import { AXE } from './panel.js';

const MARKS = '<img src=x> **b** $(zap) [r](command:a) `c` &lt;';
const odd = (name) => `${name}\u001b[31m${MARKS}`;
const quoted = (text) => text.replace(/[$()*[\]]/g, '\\$&');
/** The escape character may be spelled out, and a space of no width may part a would-be icon or link. */
const shown = (name) => new RegExp(`${name}(\\\\u001b|\u001b)${quoted(`[31m${MARKS}`)}`);
const visible = (text) => text.replaceAll('\u200b', '').replaceAll('\u00a0', ' ');

const editor = useEditor({
  prepare({ home }) {
    const common = { time: Date.now() - 60_000, cwd: path.join(home, odd('path')), gitBranch: odd('branch') };
    const log = new ClaudeLog('odd', common).prompt(odd('title'));
    for (let attempt = 0; attempt < 3; attempt++) log.tool(odd('tool'), {}, { error: odd('error'), input: 100_000 });
    log.call({ model: odd('model') });
    fs.mkdirSync(path.dirname(path.join(home, log.file)), { recursive: true });
    fs.writeFileSync(path.join(home, log.file), log.records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  },
});

function expectShown(text, ...names) {
  for (const name of names) expect(visible(text)).toMatch(shown(name));
}

test("the status bar's tooltip shows a log's marks as text", async () => {
  const { window } = editor;
  await window.openSidebar();
  await window.clickAction(window.row('Sessions', 'title'), 'Pin session');
  await expect.poll(() => window.statusBar()).toMatch(/\$0\.90 · /);
  const { text, marks } = await window.hover(window.statusItem);
  expectShown(text, 'title', 'model');
  expect(marks.filter((mark) => !/^[A-Z][a-z]+( [A-Za-z]+)*$/.test(mark))).toEqual([]);
});

test('so do the trees and their hovers', async () => {
  const { window } = editor;
  for (const row of ['All time', 'Projects', 'Models']) await window.expand('Usage', row);
  await window.expand('Sessions', 'title');
  const rows = async (view) => visible((await window.rows(view)).join('\n'));
  await expect.poll(() => rows('Usage')).toMatch(shown('model'));
  await expect.poll(() => rows('Sessions')).toMatch(shown('tool'));
  await expect.poll(() => rows('Usage')).toMatch(shown('path'));
  expectShown(await rows('Sessions'), 'title', 'path');
  expectShown(await rows('Savings'), 'tool');
  for (const [view, name] of [
    ['Sessions', 'title'],
    ['Savings', 'tool'],
  ]) {
    // The last row's hover can linger.
    const hover = () => window.hover(window.row(view, name));
    await expect.poll(hover).toEqual({ text: expect.stringMatching(shown(name)), marks: [] });
  }
  expect(
    await window.page.locator('img[src$="x"], .codicon-zap, [data-href="command:a"], [href="command:a"]').count(),
  ).toBe(0);
});

test("so does every tab of the panel, and a session's page", async () => {
  const { window } = editor;
  async function expectPage(...names) {
    for (const name of names) await expect.poll(() => window.panelText()).toMatch(shown(name));
    expect(await window.panel.locator('img, .codicon-zap, [href^="command:"]').count()).toBe(0);
  }
  await window.command('Turnmeter: Open report');
  const tabs = {
    Sessions: ['title', 'path'],
    Models: ['model'],
    Context: ['tool'],
    Savings: ['tool'],
    Overview: ['path'],
  };
  for (const [name, names] of Object.entries(tabs)) {
    await window.panel.getByRole('navigation').getByRole('button', { name }).click();
    await expectPage(...names);
  }
  await window.command('Turnmeter: Diagnose current session');
  await expectPage('title', 'path', 'tool', 'model', 'error');
});

test("the panel's policy refuses a script, a handler, a style and an image that are not its own", async () => {
  const refused = await editor.window.panel.locator('body').evaluate(async (body) => {
    const directives = [];
    document.addEventListener('securitypolicyviolation', (event) => directives.push(event.effectiveDirective));
    const script = Object.assign(document.createElement('script'), { text: 'document.title = "ran"' });
    const markup = document.createElement('div');
    markup.innerHTML = '<img src="data:," onerror="document.title = `ran`"><p style="color: red">';
    body.append(script, markup);
    while (new Set(directives).size < 4 && document.title !== 'ran') await new Promise((next) => setTimeout(next, 20));
    return [...new Set(directives)].sort();
  });
  expect(refused).toEqual(['img-src', 'script-src-attr', 'script-src-elem', 'style-src-attr']);
});

test.each([
  ['Light Modern', 'vscode-light'],
  ['Dark Modern', 'vscode-dark'],
  ['Dark High Contrast', 'vscode-high-contrast'],
  ['Light High Contrast', 'vscode-high-contrast-light'],
])("a session's page is legible in %s", async (theme, kind) => {
  const { window } = editor;
  await window.command('Preferences: Color Theme');
  await window.page.locator('.quick-input-box input[placeholder*="Color Theme"]').fill(theme);
  await window.choice(theme).click();
  const body = window.panel.locator(`body[data-vscode-theme-kind="${kind}"]`);
  const frame = await (await body.elementHandle()).ownerFrame();
  await frame.evaluate(AXE);
  const { violations, passes } = await frame.evaluate(() => globalThis.axe.run({ runOnly: ['color-contrast'] }));
  expect(
    violations.flatMap(({ nodes }) => nodes.map(({ html, failureSummary }) => `${html} ${failureSummary}`)),
  ).toEqual([]);
  expect(passes).toHaveLength(1);
});
