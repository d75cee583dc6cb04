import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../support/claude-log.js';
import { jsonLines } from '../support/home.js';
import { useEditor } from './harness.js';

const editor = useEditor({
  prepare({ home }) {
    for (const [id, cwd] of Object.entries({ a: '/gone/work/shop', b: '/gone/old/shop' })) {
      const log = new ClaudeLog(id, { cwd, time: Date.now() - 60_000 }).prompt().call();
      const file = path.join(home, log.file);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, jsonLines(log.records));
    }
  },
});

const usage = () => expect.poll(async () => (await editor.window.rows('Usage')).join('\n'));
const labels = () => editor.cliOnHistory('projects').projects.map(({ label }) => label);

async function tick(text) {
  await editor.window.choice(text).click();
  await editor.window.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();
}

test('a suggested merge, a rename and a split show in the tree and on the command line', async () => {
  const { window } = editor;
  await window.openSidebar();
  for (const view of ['Sessions', 'Savings']) await window.view(view).locator('.pane-header').click();
  await window.expand('Usage', 'All time');
  await window.expand('Usage', 'Projects');
  await usage().toMatch(/old\/shop.*\n.*work\/shop.*\n.*Merge the 2 projects named shop/);
  await window.row('Usage', 'Merge the 2').click();
  await window.choice('suggested').waitFor();
  await window.screenshot('projects-merge');
  await window.input.press('Enter');
  await usage().toMatch(/Projects\n +shop \|/);
  expect(labels()).toEqual(['shop']);

  await window.command('Turnmeter: Rename a project');
  await window.choice('/gone/').click();
  await window.enter('Rename shop', 'Web store');
  await usage().toMatch(/Projects\n +Web store \|/);

  await window.command('Turnmeter: Split a project');
  await window.choice('Web store').click();
  await tick('/gone/work/shop');
  await usage().toMatch(/Web store.*\n +shop \|/);
  expect(labels()).toEqual(['Web store', 'shop']);
});
