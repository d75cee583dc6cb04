import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { ClaudeLog } from '../../support/claude-log.js';
import { runCommand } from '../../support/command.js';
import { scratchHome } from '../../support/home.js';
import { changeReader, inputOf, withHistory } from '../../support/stores.js';

afterEach(() => vi.restoreAllMocks());

test.each(['copyFileSync', 'writeFileSync'])(
  'a process that stalls past its lock in %s harms no later commit',
  async (call) => {
    const { home, grow } = await withHistory();
    grow();
    const original = fs[call];
    let hasStalled = false;
    vi.spyOn(fs, call).mockImplementation((file, ...rest) => {
      if (!hasStalled && (call === 'copyFileSync' || file.includes('manifest'))) {
        hasStalled = true;
        fs.utimesSync(path.join(home.store, 'lock'), 1, 1);
        const { file: log } = new ClaudeLog('meanwhile').prompt().call({ input: 50_000 }).saveIn(home);
        expect(runCommand(home, []).status).toBe(0);
        home.remove(log);
      }
      return original(file, ...rest);
    });
    await home.engine();
    expect([hasStalled, await inputOf(home)]).toEqual([true, 51_023]);
  },
);

test.each([
  ['a new time', (home, log) => home.append(log.file, '')],
  ['an upgrade', () => changeReader(1)],
])("a removed worktree's session keeps its project through %s", async (_, causeReread) => {
  const home = scratchHome();
  const [shop, tree] = ['shop', 'feature'].map((name) => path.join(home.path, name));
  // The home folder is a repository too, as where dotfiles are kept.
  for (const folder of ['.git', 'shop/.git/worktrees/w'])
    fs.mkdirSync(path.join(home.path, folder), { recursive: true });
  home.write('feature/.git', `gitdir: ${shop}/.git/worktrees/w\n`);
  const log = new ClaudeLog('one', { cwd: tree }).prompt().call().saveIn(home);
  // In another process, since this one would remember the worktree's repository.
  expect(runCommand(home, []).status).toBe(0);
  home.remove('feature');
  await causeReread(home, log);
  expect((await home.ask('sessions')).sessions).toMatchObject([{ project: shop }]);
});
