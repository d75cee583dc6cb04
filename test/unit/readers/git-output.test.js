import { expect, test } from 'vitest';
import { isGitMark } from '../../../src/model/session';
import { gitMarksIn } from '../../../src/readers/shared/git-output';
import { shellIntent } from '../../../src/readers/shared/shell-intent';
import { AGENT_LOGS } from '../../support/agent-logs';
import { ClaudeLog } from '../../support/claude-log';
import { CodexLog } from '../../support/codex-log';
import { scratchHome } from '../../support/home';
import { storeText } from '../../support/store-files';

const PR = 'https://github.com/Acme/shop/pull/12';
const COMMITTED = '[cart 1a2b3c4] Mend the xylophone\n 1 file changed, 2 insertions(+)\n';
const PUSHED = 'To https://bot:hunter2@github.com/Acme/shop.git\n * [new branch]      cart -> cart\n';
const SHIP = 'git commit -m x && git push && gh pr create --fill';
const SHIPPED = [
  'commit 1a2b3c4 cart',
  'push cart github.com/acme/shop',
  'pr-opened Acme/shop 12 github.com/acme/shop',
];

const brief = ({ kind, label, amount, branch, repository }) =>
  [kind, label, amount, branch, repository].filter(Boolean).join(' ');

test.each([
  [SHIP, `${COMMITTED}${PUSHED}${PR}\n`, SHIPPED],
  [SHIP, `\u001b[32m${COMMITTED}${PUSHED}${PR}\u001b[0m\n`.replaceAll('\n', '\r\n'), SHIPPED],
  ['git -C ../shop commit -m x', '[main (Basis-Commit) 1a2b3c4] x', ['commit 1a2b3c4 main']],
  ['git commit -m x', '[detached HEAD 1a2b3c4] x', ['commit 1a2b3c4']],
  ['git commit --amend --no-edit', COMMITTED, ['amend 1a2b3c4 cart']],
  ['git cherry-pick a b', `${COMMITTED}[cart 5d6e7f8] y`, ['commit 1a2b3c4 cart', 'commit 5d6e7f8 cart']],
  ['git commit -qam x', '', ['commit']],
  ['git commit -m x | tail -1', ' 1 file changed, 2 insertions(+)', ['commit']],
  ['git commit -q -m x | tail', 'nothing to commit, working tree clean', []],
  ['git commit -m x | tail', 'husky - pre-commit script failed', []],
  ['git push -f | tail -1', ' + 1a2b3c4...5d6e7f8 HEAD -> a/b (forced update)', ['push a/b']],
  ['git push', 'To github.com:a/b.git\n ! [rejected]        cart -> cart (fetch first)', []],
  ['git push --tags', 'To github.com:a/b.git\n * [new tag]         v1 -> v1', []],
  ['git fetch && git push', 'From github.com:a/b\n   1a2b3c4..5d6e7f8  main -> origin/main', []],
  ['git push --dry-run', PUSHED, []],
  ['gh pr create --head me:cart', PR, ['pr-opened Acme/shop 12 cart github.com/acme/shop']],
  ['gh pr create --head="$BRANCH"', PR, ['pr-opened Acme/shop 12 github.com/acme/shop']],
  ['gh pr create', `a pull request already exists:\n${PR}`, ['pr-opened Acme/shop 12 github.com/acme/shop']],
  ['glab mr create', '!3 x\n https://gitlab.com/a/b/c/-/merge_requests/3', ['pr-opened a/b/c 3 gitlab.com/a/b/c']],
  ['git push; gh pr create', 'remote:   https://github.com/a/b/pull/new/cart', []],
  ['gh pr create', `It follows ${PR}\nhttps://me:pw@github.com/a/b/pull/1\nhttp://github.com/a/b/pull/1`, []],
  ['gh pr view 12', PR, []],
  ['cat notes.txt', `${COMMITTED}${PUSHED}${PR}`, []],
])('%s printing %j', (command, output, marks) => {
  const { git = {} } = shellIntent(command, null);
  expect(gitMarksIn(output, git, true).map(brief)).toEqual(marks);
});

async function marksIn(home) {
  const { sessions } = await home.ask('sessions');
  const threads = (await Promise.all(sessions.map(({ key }) => home.session(key)))).flatMap(({ threads }) => threads);
  return threads.flatMap(({ marks }) => marks.map(({ fact }) => fact).filter(isGitMark)).map(brief);
}

const SHOWS_NO_COMMAND = ['copilot-cli store', 'copilot-cli agent host'];

test.each(Object.keys(AGENT_LOGS).filter((name) => !SHOWS_NO_COMMAND.includes(name)))('%s shows them', async (name) => {
  const home = scratchHome();
  // The words are both the quoted argument of a command and its output.
  AGENT_LOGS[name](home, `cart" && ${SHIP} && echo "\n${COMMITTED}${PUSHED}${PR}\n`);
  expect([...new Set(await marksIn(home))]).toEqual(SHIPPED);
});

test('they are the same if the output comes in a later read, and no message or password is stored', async () => {
  const home = scratchHome();
  const { file, records } = new ClaudeLog().prompt().bash(SHIP, { result: `${COMMITTED}${PUSHED}${PR}` });
  home.write(file, records.slice(0, -1));
  expect(await marksIn(home)).toEqual([]);
  home.append(file, records.slice(-1));
  expect(await marksIn(home)).toEqual(SHIPPED);
  expect(storeText(home)).not.toMatch(/xylophone|hunter2/);
});

test("Claude Code's own records fill in what the output lacks, and count nothing twice", async () => {
  const home = scratchHome();
  const logged = (gitOperation, result) => ({ result, toolUseResult: { gitOperation } });
  const link = { prNumber: 12, prUrl: PR, prRepository: 'Acme/shop' };
  new ClaudeLog()
    .prompt()
    .bash('git commit -m x', logged({ commit: { sha: '1a2b3c4', kind: 'committed' } }, COMMITTED))
    .bash('git commit -q -m y', logged({ commit: { sha: '5d6e7f8', kind: 'committed' } }, ''))
    .bash('./ship', logged({ push: { branch: 'cart' }, pr: { number: 12, url: PR, action: 'created' } }))
    .line('pr-link', link)
    .line('pr-link', link)
    .line('pr-link', { ...link, prNumber: 13, prUrl: 'javascript:alert(1)' })
    .saveIn(home);
  expect(await marksIn(home)).toEqual([
    'commit 1a2b3c4 cart',
    'commit 5d6e7f8',
    'push cart',
    'pr-opened Acme/shop 12 github.com/acme/shop',
    'pr-linked Acme/shop 12 github.com/acme/shop',
    'pr-linked Acme/shop 13',
  ]);
});

test('a command in the background shows them when it is looked at', async () => {
  const home = scratchHome();
  const running = 'Chunk ID: 1\nProcess running with session ID 7\nOutput:\n';
  new CodexLog()
    .prompt()
    .tool('exec_command', { cmd: SHIP }, running)
    .tool('write_stdin', { session_id: 7 }, running + COMMITTED)
    .tool('write_stdin', { session_id: 7 }, `Chunk ID: 2\nProcess exited with code 0\nOutput:\n${PUSHED}${PR}`)
    .saveIn(home);
  new ClaudeLog()
    .prompt()
    .bash(SHIP, { toolUseResult: { backgroundTaskId: 'b1' } })
    .tool('TaskOutput', { task_id: 'b1' }, { result: COMMITTED })
    .tool('TaskOutput', { task_id: 'b1' }, { result: `${COMMITTED}${PUSHED}${PR}` })
    .saveIn(home);
  expect(await marksIn(home)).toEqual([...SHIPPED, ...SHIPPED]);
});

test("a Codex script and a host's own tool show them too", async () => {
  const home = scratchHome();
  const printed = [JSON.stringify({ chunk_id: 'a', exit_code: 0, output: COMMITTED + PUSHED })];
  new CodexLog().prompt().script('await tools.exec_command({cmd: "git commit && git push"})', { printed }).saveIn(home);
  new ClaudeLog('b', { time: 1e12 })
    .prompt()
    .tool('mcp__github__create_pull_request', {}, { result: JSON.stringify({ url: PR, next: { url: `${PR}3` } }) })
    .saveIn(home);
  expect(await marksIn(home)).toEqual(SHIPPED);
});
