import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { claudeSession } from '../editor/fixture.js';
import { ClaudeLog } from '../support/claude-log.js';
import { jsonLines } from '../support/home.js';
import { useEditor } from './harness.js';

const editor = useEditor({
  settings: { 'files.autoSave': 'off' },
  prepare({ home, workspace }) {
    fs.writeFileSync(path.join(workspace, 'CLAUDE.md'), '# Shop\n');
    for (const [i, command] of ['cargo test', 'pytest'].entries()) {
      const log = new ClaudeLog(`loud-${i}`, { time: Date.now() - 3_600_000, cwd: workspace }).prompt();
      log.tool('Bash', { command }, { result: 'x'.repeat(200_000) }).call({ input: 51_100 });
      const file = path.join(home, log.file);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, jsonLines(log.records));
    }
  },
});

test('a fix counts from its save, and shows under its own cause alone', async () => {
  const { window, home, workspace } = editor;
  const fixRows = async () => (await window.rows('Savings')).filter((row) => row.includes('this fix'));
  await window.openSidebar();
  for (const view of ['Usage', 'Sessions']) await window.view(view).locator('.pane-header .title').click();
  await window.expand('Savings', 'pytest');
  await window.row('Savings', 'Add an instruction').click();
  await window.page.locator('.view-lines').getByText('--tb=short').waitFor();

  claudeSession(home, { id: 'between', cwd: workspace, title: 'Before the save', ago: 0 }).call();
  await expect.poll(() => window.statusBar()).toMatch(/^\$0\.45/);
  await window.command('File: Save');
  await expect.poll(fixRows).toEqual([expect.stringContaining('no priced session since')]);

  await window.expand('Savings', 'cargo test');
  await expect
    .poll(async () => (await window.rows('Savings')).filter((row) => row.includes('Add an instruction')))
    .toHaveLength(2);
  expect(await fixRows()).toHaveLength(1);
  await window.screenshot('own-fix');
});
