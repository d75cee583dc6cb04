import { expect, test } from 'vitest';
import { CodexLog } from '../../support/codex-log';
import { scratchHome } from '../../support/home';

const onMain = () => new CodexLog(100, { git: { branch: 'main' } }).prompt();

async function branchesOf(home, { key }) {
  const { threads } = await home.session(key);
  return threads[0].calls.map(({ fact }) => fact.branch);
}

test.each([
  ['git switch -c cart', 0, "Switched to a new branch 'cart'", 'cart'],
  ['git checkout cart', 0, "Switched to branch 'cart'", 'cart'],
  ['git checkout -qb cart origin/main', 0, '', 'cart'],
  ['git checkout -q cart', 0, '', 'cart'],
  ['git switch cart', 0, "Zu Branch 'cart' gewechselt", 'cart'],
  ['git switch -', 0, "Switched to branch 'cart'", 'cart'],
  ['git switch -c "$NAME"', 0, "Switched to a new branch 'cart'", 'cart'],
  ['git branch -m cart', 0, '', 'cart'],
  ['gh pr checkout 12', 0, "Switched to a new branch 'cart'", 'cart'],
  ['cd src && git switch cart && npm test', 1, "Switched to branch 'cart'\n1 failed", 'cart'],
  ['git switch next && git switch -q -c cart', 0, "Switched to branch 'next'", 'cart'],
  ['git commit -m Fix', 0, '[cart 1a2b3c4] Fix', 'cart'],
  ['cd ../blog && git commit -m Fix', 0, '[cart 1a2b3c4] Fix', 'main'],
  ['git checkout --detach v2', 0, 'HEAD is now at 1a2b3c4 Release', null],
  ['git checkout 1a2b3c4', 0, "Note: switching to '1a2b3c4'.", null],
  ['git switch cart', 128, 'fatal: invalid reference: cart', 'main'],
  ['git switch cart; git status', 0, 'fatal: invalid reference: cart', 'main'],
  ['git checkout Makefile', 0, 'Updated 1 path from the index', 'main'],
  ['git checkout -q src/cart.ts', 0, '', 'main'],
  ['git checkout -q next -- docs', 0, '', 'main'],
  ['git branch -m old new', 0, '', 'main'],
  ['git -C ../blog switch cart', 0, "Switched to branch 'cart'", 'main'],
  ['cd /work/blog && git switch cart', 0, "Switched to branch 'cart'", 'main'],
  ['cd .worktrees/fix && git switch cart', 0, "Switched to branch 'cart'", 'main'],
  ['grep -r "git switch cart" docs', 0, "Switched to branch 'cart'", 'main'],
])('after `%s` with status %i and %j, calls are on %s', async (command, exit, output, branch) => {
  const home = scratchHome();
  const log = onMain().command(command, exit, output).reply().saveIn(home);
  expect(await branchesOf(home, log)).toEqual(['main', branch]);
});

test('a switch holds across turns and reads, and may come from a script', async () => {
  const home = scratchHome();
  const log = onMain().command('git switch -c cart').saveIn(home);
  await home.engine();
  const ran = { type: 'CommandExecution', command: ['sh', '-c', 'git switch next'], exit_code: 0 };
  log.prompt().script('await tools.exec_command({ cmd: "git switch next" })', { events: [ran] });
  log.reply().saveIn(home);
  expect(await branchesOf(home, log)).toEqual(['main', 'cart', 'next']);
});
