import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { branchMarkdown } from '../../../src/reports/branch-cost';
import { evidenceText } from '../../../src/reports/evidence';
import { fileTag, fixDetail, fixTag, sectionTag, serverTag } from '../../../src/reports/price-tags';
import { ClaudeLog, START } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

const MINUTE = 60_000;
const SOON = { now: START + MINUTE };
const folders = ['/work/shop'];

/** Each attempt costs $0.30. */
function looping(log, attempts = 3) {
  log.prompt();
  for (let i = 0; i < attempts; i++) log.bash('npm test', { exit: 1, input: 100_000, output: 0 });
  return log;
}

test('a loop is live only in its own window, after that opened, and for a few minutes', async () => {
  const home = scratchHome();
  const { key } = looping(new ClaudeLog()).saveIn(home);
  const costs = async (request, options = SOON) =>
    (await home.ask('liveLoops', { folders, since: START, ...request }, options)).map(({ finding }) => finding.costUsd);
  expect(await costs()).toEqual([expect.closeTo(0.9)]);
  expect(await costs({ folders: ['/work/blog'] })).toEqual([]);
  expect(await costs({ folders: ['/work/blog'], pinned: key })).toHaveLength(1);
  expect(await costs({ since: START + MINUTE / 2 })).toEqual([]);
  expect(await costs({}, { now: START + 6 * MINUTE })).toEqual([]);
});

test("a loop is a session's top finding while it goes on, though another cost more", async () => {
  const home = scratchHome();
  const log = looping(new ClaudeLog('a', { time: START - 120 * MINUTE }), 6);
  log
    .call()
    .wait(120 * MINUTE)
    .prompt();
  for (let i = 0; i < 3; i++) log.bash('make', { exit: 1, input: 100_000, output: 0 });
  log.saveIn(home);
  const subjectAt = async (minutes) =>
    (await home.ask('topFinding', { session: log.key }, { now: START + minutes * MINUTE })).subject;
  expect([await subjectAt(2), await subjectAt(10)]).toEqual(['make', 'npm test']);
});

test('polling is a loop too, which keeps its id as it grows', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt();
  async function after(polls) {
    for (let i = 0; i < polls; i++) log.bash('gh run view', { result: 'in progress' });
    log.saveIn(home);
    return (await home.ask('liveLoops', { folders, since: START }, SOON))[0]?.finding;
  }
  expect(await after(4)).toBeUndefined();
  const { id, kind } = await after(1);
  expect([kind, await after(2)]).toMatchObject(['poll-loop', { id, polls: 7 }]);
});

test('a file that is logged has its price, one that is only read has an estimate, and another has none', async () => {
  const text = `# A\n${'x'.repeat(995)}\n# B\n${'x'.repeat(2995)}\n`;
  const pricesAfter = (log, file) => {
    const home = scratchHome();
    log.prompt('Hi').call({ input: 100_000, output: 0 }).saveIn(home);
    return home.ask('instructionPrices', { file, text }, SOON);
  };
  const files = [{ path: '/work/shop/CLAUDE.md', content: text }];
  const logged = new ClaudeLog().line('attachment', { attachment: { type: 'instructions', files } });
  const prices = await pricesAfter(logged, '/work/shop/CLAUDE.md');
  expect(fileTag(prices)).toBe('$0.003 in 30 days · 1.0K tokens a call · sent in 1 session');
  expect(prices.sections.map(({ costUsd }) => costUsd)).toEqual([
    expect.closeTo(0.00075, 7),
    expect.closeTo(0.00225, 7),
  ]);
  expect(fileTag(await pricesAfter(new ClaudeLog(), '/work/shop/CLAUDE.md'))).toBe(
    'about $0.003 in 30 days at this size · 1.0K tokens a call',
  );
  expect(await pricesAfter(new ClaudeLog(), '/work/shop/AGENTS.md')).toMatchObject({ costUsd: null, sessions: 0 });
});

test('a file that has changed its size is priced at the size that was sent, also once the new one was', async () => {
  const home = scratchHome();
  const file = '/work/shop/CLAUDE.md';
  const text = `# A\n${'x'.repeat(1995)}\n# B\n${'x'.repeat(1995)}\n`;
  function send(id, content, time) {
    const attachment = { type: 'instructions', files: [{ path: file, content }] };
    new ClaudeLog(id, { time })
      .line('attachment', { attachment })
      .prompt('Hi')
      .call({ input: 100_000, output: 0 })
      .saveIn(home);
    return home.ask('instructionPrices', { file, text }, SOON);
  }
  const prices = await send('long', 'x'.repeat(36_000), START - 60 * MINUTE);
  expect(fileTag(prices)).toBe(
    '$0.03 in 30 days, sent in 1 session at an average of 9.0K tokens a call · now 1.0K tokens a call',
  );
  expect(prices.sections[0].costUsd).toBeCloseTo(0.0015, 7);
  expect(sectionTag(prices.sections[0])).toMatch(/in 30 days at this size · 500 tokens a call$/);
  expect(fileTag(await send('short', text, START))).toContain('sent in 2 sessions at an average of 5.0K tokens a call');
});

test("a server goes by its name in the configuration, and a project's by that project's sessions", async () => {
  const home = scratchHome();
  const tools = [{ name: 'mcp__my_tickets__find', schema: { about: 'x'.repeat(31_988) } }];
  const log = new ClaudeLog().line('attachment', { attachment: { type: 'prompt_snapshot', tools } });
  log.prompt().call({ input: 20_000 }).saveIn(home);
  const text = '{ "mcpServers": { "my.tickets": {} } }';
  const tags = async (folder) =>
    (await home.ask('serverPrices', { file: '.mcp.json', text, folder }, SOON)).map(serverTag);
  expect(await tags('/work/shop')).toEqual(['$0.02 in 30 days · never called · 8.0K tokens a call']);
  expect(await tags('/work/blog')).toEqual(['not in the logs of the last 30 days']);
});

test('only files that cost enough are expensive', async () => {
  const home = scratchHome();
  const log = new ClaudeLog()
    .prompt()
    .tool('Read', { file_path: '/work/shop/big.js' }, { result: 'x'.repeat(400_000) });
  log.tool('Read', { file_path: '/work/shop/small.js' }, { input: 101_100 }).call({ input: 101_210 }).saveIn(home);
  expect(await home.ask('expensiveFiles', { folders }, SOON)).toMatchObject([
    { path: '/work/shop/big.js', costUsd: expect.closeTo(0.6, 1) },
  ]);
});

test('a fix compares the sessions that started before and after it, for as long as its line is in the file', async () => {
  const home = scratchHome();
  const line = 'When a command or tool call fails, read the error and change something before you run it again.';
  const file = home.write('shop/CLAUDE.md', `${line}\n`);
  const project = path.dirname(file);
  looping(new ClaudeLog('before', { cwd: project })).saveIn(home);
  await home.ask('recordFix', { project, root: project, file: 'CLAUDE.md', line, kind: 'retry-loop' }, SOON);
  fs.utimesSync(file, new Date(SOON.now), new Date(SOON.now));
  await home.ask('noteSavedFixes');
  const tags = async () => (await home.ask('fixes')).map(fixTag);
  expect(await tags()).toEqual(['$0.30 a call before this fix · no priced session since']);
  const details = async () => (await home.ask('fixes')).map(fixDetail);
  expect(await details()).toEqual([expect.stringMatching(/^It is too early to tell whether it helps: [^—$]*$/)]);

  new ClaudeLog('after', { cwd: project, time: SOON.now }).prompt().call({ input: 40_000, output: 0 }).saveIn(home);
  expect(await tags()).toEqual(['$0.30 → $0.12 a call since this fix (−60%)']);
  expect((await details())[0]).toMatch(
    /^Since the line was saved, "Retry loop" has wasted \$0\.00 in 1 call\. In the 30 days before, it wasted \$0\.90 in/,
  );
  expect(await home.ask('fixes')).toMatchObject([
    { before: { wasteUsd: expect.closeTo(0.9) }, after: { wasteUsd: 0 } },
  ]);
  home.write('shop/CLAUDE.md', '');
  expect(await tags()).toEqual([]);
  fs.writeFileSync(path.join(home.store, 'fixes.json'), '{');
  expect(await tags()).toEqual([]);
});

test("a branch's cost leaves out what a session did on another, and a worktree has its own branch", async () => {
  const home = scratchHome();
  const project = path.resolve(home.write('shop/.git/HEAD', 'ref: refs/heads/main\n'), '../..');
  home.write('shop/.git/worktrees/cart/HEAD', 'ref: refs/heads/feature/*cart*\n');
  const worktree = path.dirname(home.write('cart/.git', `gitdir: ${project}/.git/worktrees/cart\n`));
  const log = looping(new ClaudeLog('both', { cwd: project })).wait(60 * MINUTE);
  log.common.gitBranch = 'feature/*cart*';
  log.prompt().call({ input: 100_000, output: 10_000 }).saveIn(home);

  const { branches, checkedOut } = await home.ask('branches', { folders: [worktree] });
  expect(branches.map(({ branch }) => branch)).toEqual(['feature/*cart*', 'main']);
  expect(checkedOut).toEqual({ project, branch: 'feature/*cart*' });
  const markdown = branchMarkdown(await home.ask('branchCost', checkedOut));
  expect(markdown).toMatch(
    /^\*\*Agent cost of feature\/\\\*cart\\\*: \$0\.45\*\*[^]*Claude Code \$0\.45[^]*Waste: \$0\.00\n/,
  );
  expect(branchMarkdown(await home.ask('branchCost', { project, branch: 'main' }))).toContain('(retry loop $0.90)');
});

test('in evidence, no line of a log can pass for a heading, and a log that is gone says so', () => {
  const evidence = [{ label: 'First' }, { label: 'Last' }];
  const excerpts = [{ passages: [{ kind: 'tool-result', text: 'a\rLast\n' }] }, { passages: null }];
  expect(evidenceText({ kind: 'poll-loop', costUsd: null, message: 'Why.', evidence }, excerpts)).toMatchObject({
    text: 'Polling, —\nWhy.\n\nFirst\n  Result\n  │ a\n  │ Last\n\nLast\n  This part of the log is gone.\n',
    shown: [{ start: 3 }, { start: 8 }],
  });
});
