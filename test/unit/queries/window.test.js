import fs from 'node:fs';
import { expect, test } from 'vitest';
import { AGENT_TOOLS } from '../../../src/engine/agent-tools';
import { ClaudeLog, START } from '../../support/claude-log.js';
import { scratchFolder, scratchHome } from '../../support/home.js';

/** A repository `shop`, with the worktree `fix` beside it and `cart` inside it, and `link`, which leads to it. */
function repository() {
  const top = scratchFolder();
  for (const folder of ['shop/.git', 'shop/api', 'shop/web', 'shop/.claude/worktrees/cart', 'fix'])
    fs.mkdirSync(`${top}/${folder}`, { recursive: true });
  for (const worktree of ['fix', 'shop/.claude/worktrees/cart'])
    fs.writeFileSync(`${top}/${worktree}/.git`, `gitdir: ${top}/shop/.git/worktrees/${worktree.split('/').at(-1)}\n`);
  fs.symlinkSync(`${top}/shop`, `${top}/link`, 'junction');
  return top;
}

/** A session in each folder, named after it, each later than the one before. */
async function withSessionsIn(...folders) {
  const [top, home] = [repository(), scratchHome()];
  folders.forEach((folder, i) => {
    const log = new ClaudeLog(folder.split('/').at(-1), { cwd: `${top}/${folder}` });
    log
      .wait(i * 9000)
      .prompt(`Work in ${folder}`)
      .call()
      .saveIn(home);
  });
  const { ask } = await home.engine({ now: START + 60_000 });
  const currentIn = async (folder) => (await ask('status', { folders: [`${top}/${folder}`] })).current?.session.id;
  return { top, ask, currentIn };
}

test('each worktree follows its own session, whichever wrote last, and a folder above them follows all', async () => {
  const folders = ['shop', 'fix', 'shop/.claude/worktrees/cart'];
  const { currentIn } = await withSessionsIn(...folders);
  expect(await Promise.all([...folders, '.'].map(currentIn))).toEqual(['shop', 'fix', 'cart', 'cart']);
});

test("a worktree with no session doesn't borrow its repository's", async () => {
  const { currentIn } = await withSessionsIn('shop');
  expect(await Promise.all(['fix', 'shop/.claude/worktrees/cart'].map(currentIn))).toEqual([undefined, undefined]);
});

test("a subfolder follows a session at the top of its repository, but not its sibling's", async () => {
  const { currentIn } = await withSessionsIn('shop', 'shop/api');
  expect(await Promise.all(['shop/web', 'shop/api', 'shop'].map(currentIn))).toEqual(['shop', 'api', 'api']);
});

test('a link is followed, be it in the path of the window or in that of the log', async () => {
  const real = await withSessionsIn('shop');
  expect(await real.currentIn('link')).toBe('shop');
  expect((await real.ask('summary', { filter: { folders: [`${real.top}/link`] } })).totals.sessions).toBe(1);
  const linked = await withSessionsIn('link');
  expect(await Promise.all(['shop', 'link'].map(linked.currentIn))).toEqual(['link', 'link']);
});

test('an agent in a worktree is told of its own session', async () => {
  const { top, ask } = await withSessionsIn('fix', 'shop');
  expect(await AGENT_TOOLS.diagnose.answer({ ask, folders: [`${top}/fix`] }, {})).toContain('Work in fix');
});
