import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/programs.mjs';
import { claudeSession } from '../editor/fixture.js';
import { useEditor } from './harness.js';

let inShop;
let inWorktree;
const editor = useEditor({
  prepare({ home, workspace }) {
    fs.mkdirSync(`${home}/cart`);
    fs.writeFileSync(`${home}/cart/.git`, `gitdir: ${workspace}/.git/worktrees/cart\n`);
    fs.symlinkSync(`${home}/cart`, `${home}/link`);
    inShop = claudeSession(home, { id: 'shop', cwd: workspace, title: 'Fix the checkout', ago: 0 });
    inWorktree = claudeSession(home, { id: 'cart', cwd: `${home}/cart`, title: 'Build the cart', ago: 0 });
    for (const session of [inShop, inWorktree, inWorktree]) session.call();
  },
});

const statusBar = (window = editor.window) => expect.poll(() => window.statusBar());

test('two worktrees, one opened through a link, each have their own session and warnings', async () => {
  const [shop, cart] = [editor.window, await editor.window.another(`${editor.home}/link`)];
  await statusBar(shop).toBe('$0.45 · $1.35 today');
  await statusBar(cart).toBe('$0.90 · $1.35 today');

  for (let attempt = 0; attempt < 4; attempt++) inWorktree.failingCall();
  await expect.poll(() => cart.notifications()).toEqual([expect.stringMatching(/retry loop.*Build the cart/)]);
  await statusBar(shop).toBe('$0.45 · $3.15 today');
  expect(await shop.notifications()).toEqual([]);

  inShop.call();
  await statusBar(cart).toBe('$2.70 · $3.60 today');
  await cart.page.close();
});

test("the editor follows a session in a folder that only the terminal's CLAUDE_CONFIG_DIR names", async () => {
  const { window, home, workspace } = editor;
  const session = claudeSession(`${home}/work`, { id: 'moved', cwd: workspace, title: 'Pay by card', ago: 0 });
  session.call();
  const env = { HOME: home, CLAUDE_CONFIG_DIR: `${home}/work/.claude` };
  execFileSync(process.execPath, [path.join(ROOT, 'dist/cli.js')], { env });
  await statusBar().toBe('$0.45 · $4.05 today');
  session.call();
  await statusBar().toBe('$0.90 · $4.50 today');

  await window.statusItem.click();
  await expect.poll(() => window.panelText()).toContain('Pay by card');
  expect(await window.panelText()).not.toContain('deleted');
});
