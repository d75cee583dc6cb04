import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { AGENT_TOOLS } from '../../../src/engine/agent-tools';
import { ClaudeLog, START } from '../../support/claude-log';
import { CodexLog } from '../../support/codex-log';
import { scratchFolder, scratchHome } from '../../support/home';
import { exportFrom, query } from '../../support/portability';

const SHOP = 'https://git.example/acme/shop.git';
const BLOG = 'https://git.example/acme/blog.git';

let order = 0;

/** One session for each `[folder, logged address, addresses that it pushed to]`, a minute apart. */
function addSessions(home, ...places) {
  for (const [cwd, address, pushes = []] of places) {
    const log = new CodexLog(++order * 10, {
      cwd,
      time: START + order * 60_000,
      git: { branch: 'main', repository_url: address },
    });
    log.prompt();
    for (const target of pushes) log.command('git push', 0, `To ${target}\n   1a2b3c4..5d6e7f8  main -> main`);
    log.reply().saveIn(home);
  }
  return home;
}

const homeWith = (...places) => addSessions(scratchHome(), ...places);

async function sessionsByLabel(home, filter) {
  const { rows } = await home.ask('summary', { by: 'project', filter });
  return Object.fromEntries(rows.map(({ projectLabel, sessions }) => [projectLabel, sessions]));
}

function cloneOf(name, config) {
  const folder = path.join(scratchFolder(), name).replaceAll('\\', '/');
  fs.mkdirSync(`${folder}/.git`, { recursive: true });
  fs.writeFileSync(`${folder}/.git/HEAD`, 'ref: refs/heads/main\n');
  fs.writeFileSync(`${folder}/.git/config`, config);
  return folder;
}

const remote = (name, url) =>
  `[remote "${name}"]\r\n\tfetch = +refs/heads/*:refs/remotes/${name}/*\r\n\turl = ${url}\r\n`;

describe('what is one project', () => {
  test.each([
    [
      'clones, in any spelling',
      [['/a/shop', SHOP], ['/b/second', 'git@git.example:Acme/shop'], ['/b/second']],
      { shop: 3 },
    ],
    ['no two that share only a name', [['/x/a/shop'], ['/x/b/shop', SHOP]], { 'a/shop': 1, 'b/shop': 1 }],
    ["a folder's sole push", [['/a/shop', SHOP], ['/b/copy', undefined, [SHOP]], ['/b/copy']], { shop: 3 }],
    [
      'no push among several',
      [
        ['/a/shop', SHOP],
        ['/b/copy', undefined, [SHOP]],
        ['/b/copy', undefined, [BLOG]],
      ],
      { shop: 1, copy: 2 },
    ],
    [
      'no push beside a logged address',
      [
        ['/a/shop', SHOP],
        ['/a/blog', BLOG, [SHOP]],
      ],
      { shop: 1, blog: 1 },
    ],
    [
      'no push from a home folder',
      [
        ['/a/shop', SHOP],
        ['/home/ann', undefined, [SHOP]],
      ],
      { shop: 1, ann: 1 },
    ],
    [
      'a repository that moved',
      [
        ['/a/old', 'git@git.example:ann/shop'],
        ['/a/shop', 'git@git.example:ann/shop'],
        ['/a/shop', SHOP],
        ['/a/new', SHOP],
      ],
      { shop: 4 },
    ],
    [
      'a repository that was renamed',
      [
        ['/a/shop', SHOP],
        ['/a/shop', 'git@git.example:acme/store'],
      ],
      { shop: 2 },
    ],
    [
      'no two repositories through one folder',
      [['/a/shop', SHOP], ['/workspace', SHOP], ['/workspace', BLOG], ['/workspace']],
      { shop: 2, blog: 1, workspace: 1 },
    ],
    [
      'worktrees beside a clone',
      [['/a/shop.worktrees/fix'], ['/a/shop__worktrees/cart/src'], ['/b/blog']],
      { shop: 2, blog: 1 },
    ],
    [
      "the worktrees of tools, with their own home's clone",
      [
        ['/home/ann/code/shop'],
        ['/home/ann/.codex/worktrees/a1/shop'],
        ['/home/ann/.warp/worktrees/shop/feat/cart'],
        ['/home/ann/conductor/workspaces/shop/oslo'],
        ['/home/bob/src/shop'],
      ],
      { 'code/shop': 4, 'src/shop': 1 },
    ],
    [
      'worktrees whose clone has no session',
      [['/home/ann/.warp/worktrees/shop/a'], ['/home/ann/.warp/worktrees/shop/b']],
      { shop: 2 },
    ],
    [
      'no worktree that two clones could have made',
      [['/home/ann/a/shop'], ['/home/ann/b/shop'], ['/home/ann/.codex/worktrees/1/shop']],
      { 'a/shop': 1, 'b/shop': 1, '1/shop': 1 },
    ],
    [
      'no worktree of another repository',
      [
        ['/home/ann/a/shop', SHOP],
        ['/home/ann/.codex/worktrees/1/shop', 'git@git.example:other/shop'],
      ],
      { 'a/shop': 1, '1/shop': 1 },
    ],
  ])('%s', async (_, places, expected) => {
    expect(await sessionsByLabel(homeWith(...places))).toEqual(expected);
  });

  test("a checkout's own remote counts, and its credentials reach no file", async () => {
    const secret = 'https://ann:hunter2@git.example/acme/shop.git';
    const clone = cloneOf('copy', `[core]\n\turl = no\n${remote('upstream', BLOG)}${remote('origin', secret)}`);
    const home = homeWith(['/a/shop', secret], ['/a/blog', BLOG]);
    new ClaudeLog('a', { cwd: `${clone}/src` }).prompt().call().saveIn(home);
    expect(await sessionsByLabel(home)).toEqual({ shop: 2, blog: 1 });
    const exported = await exportFrom(home, { details: true });
    const stored = fs.readdirSync(home.store, { recursive: true }).map((name) => path.join(home.store, name));
    const files = [...stored.filter((file) => fs.statSync(file).isFile()), exported];
    const text = files.map((file) => fs.readFileSync(file, 'latin1')).join();
    expect(text).toContain('git.example/acme/shop');
    expect(text).not.toContain('hunter2');
  });

  test('a fresh clone finds its project and its branch by its remote', async () => {
    const home = homeWith(['/a/shop', SHOP], ['/a/blog', BLOG]);
    const folders = [cloneOf('fresh', remote('origin', SHOP))];
    expect(await sessionsByLabel(home, { folders })).toEqual({ shop: 1 });
    expect((await home.ask('branches', { folders })).checkedOut).toEqual({ project: '/a/shop', branch: 'main' });
  });
});

const twoRepositories = () => homeWith(['/a/shop', SHOP], ['/b/copy', SHOP], ['/a/blog', BLOG]);

test.each(['shop', 'SHOP', 'copy', '/b/copy/', '/a/shop', 'git.example/acme/shop'])(
  'a filter for %s selects the whole project',
  async (project) => expect(await sessionsByLabel(twoRepositories(), { project })).toEqual({ shop: 2 }),
);

test('a label selects one of the projects that a name selects', async () => {
  const home = homeWith(['/x/a/shop'], ['/x/b/shop']);
  expect(await sessionsByLabel(home, { project: 'shop' })).toEqual({ 'a/shop': 1, 'b/shop': 1 });
  expect(await sessionsByLabel(home, { project: 'b/shop' })).toEqual({ 'b/shop': 1 });
});

test('a branch belongs to its project, in the engine, the command line and the tools', async () => {
  const home = twoRepositories();
  expect((await home.ask('summaryWithQuality', { by: 'branch' })).rows).toMatchObject([
    { key: 'main', project: '/a/shop', sessions: 2 },
    { key: 'main', project: '/a/blog', sessions: 1 },
  ]);
  expect((await home.cli('summary', '--by', 'branch')).stdout).toMatch(/main +shop +2 .*\nmain +blog +1 /);
  expect((await home.cli('summary', '--by', 'branch', '--csv')).stdout).toMatch(
    /,project,projectLabel,missingLogs\s+main,.*,\/a\/shop,shop/,
  );
  const { ask } = await home.engine();
  const answer = await AGENT_TOOLS.usage.answer({ ask, folders: ['/b/copy'] }, { by: 'branch', since: '2026-01-01' });
  expect(answer).toMatch(/"main": .*, in project "shop"/);
  expect(answer).not.toContain('blog');
});

describe('the user', () => {
  const run = async (home, ...args) => (await home.cli('projects', ...args)).stdout.trim();

  test('is offered a merge by name, which reaches sessions whose logs are gone', async () => {
    const home = homeWith(['/x/a/shop'], ['/x/b/shop'], ['/x/blog']);
    expect(await run(home)).toMatch(/share only a name.*\n {2}shop: \/x\/a\/shop, \/x\/b\/shop/);
    home.remove('.codex');
    expect(await run(home, 'merge', 'shop')).toBe('Merged into shop.');
    expect(await sessionsByLabel(home)).toEqual({ shop: 2, blog: 1 });
    expect((await home.ask('projects')).suggestions).toEqual([]);
    expect(await run(home, 'merge', 'blog', 'shop')).toBe('Merged into blog.');
    expect(await sessionsByLabel(home)).toEqual({ blog: 3 });
  });

  test('may confirm a name that two projects share, and finds a merged one among the filter choices', async () => {
    const home = homeWith(['/x/a/shop'], ['/x/b/shop']);
    expect(await run(home, 'rename', '/x/b/shop', 'shop')).toBe('It is now called b/shop.');
    await run(home, 'merge', 'shop');
    const { project } = await home.ask('choices');
    expect(project).toEqual([{ key: '/x/a/shop', name: 'shop', aliases: ['/x/a/shop', '/x/b/shop'] }]);
  });

  test('splits a clone off for good, and later clones join the rest', async () => {
    const home = homeWith(['/x/a/shop', SHOP], ['/x/b/shop', SHOP], ['/x/b/shop.worktrees/fix']);
    expect(await run(home, 'split', '/x/b/shop')).toBe('Split into a/shop and b/shop.');
    addSessions(home, ['/x/c/copy', SHOP]);
    await run(home, 'rename', '/x/a/shop');
    expect(await sessionsByLabel(home, { project: '/x/c/copy' })).toEqual({ 'a/shop': 2 });
    expect((await home.ask('projects')).suggestions).toEqual([]);
    await run(home, 'merge', 'shop');
    expect(await sessionsByLabel(home)).toEqual({ shop: 4 });
  });

  test('renames a project at once, for views, filters, SQL and exports, and can take that back', async () => {
    const home = twoRepositories();
    const engine = await home.engine();
    await engine.ask('renameProject', { project: 'copy', name: 'Web store' });
    const { sessions } = await engine.ask('sessions', { filter: { project: 'web store' } });
    expect(sessions.map(({ projectLabel }) => projectLabel)).toEqual(['Web store', 'Web store']);
    const { rows } = await query(engine, 'SELECT project, projectName, checkout FROM sessions ORDER BY 3 DESC LIMIT 1');
    expect(rows).toEqual([['/a/shop', 'Web store', '/b/copy']]);
    expect(fs.readFileSync(await exportFrom(home), 'utf8')).toContain('"project":"Web store"');
    expect(await run(home, 'rename', 'Web store')).toBe('It is now called shop.');
  });

  test.each([
    [['merge', 'shop', 'copy'], 'one already'],
    [['merge', 'shop', 'nothing'], 'no project "nothing"'],
    [['split', '/a/blog'], 'Nothing would be left'],
    [['split', '/a/blog', '/b/copy'], 'folders of one project'],
    [['rename', 'shop', '../up'], 'no slash'],
    [['rename', 'shop', ' Blog '], 'Another project is called blog. Choose another name, or merge'],
  ])('is refused %j', async (args, reason) => {
    const home = twoRepositories();
    expect(await home.cli('projects', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
    expect(await sessionsByLabel(home)).toEqual({ shop: 2, blog: 1 });
  });

  test('forgets one folder by its path, which then leaves the settings too', async () => {
    const home = twoRepositories();
    await run(home, 'rename', 'shop', 'Store');
    await home.cli('forget', '--project', '/a/shop', '--yes');
    expect(await sessionsByLabel(home)).toEqual({ Store: 1, blog: 1 });
    expect(fs.readFileSync(path.join(home.store, 'turnmeter.json'), 'utf8')).not.toContain('/a/shop');
  });

  test("forgets one clone by that clone's name", async () => {
    const home = twoRepositories();
    await home.cli('forget', '--project', 'copy', '--yes');
    expect(await sessionsByLabel(home)).toEqual({ shop: 1, blog: 1 });
  });

  test("keeps a clone's mute, fix and exclusion once it is part of another project", async () => {
    const [home, copy] = [scratchHome(), scratchFolder()];
    for (const [id, cwd] of [
      ['a', '/a/shop'],
      ['b', '/a/shop'],
      ['c', copy],
    ]) {
      const log = new ClaudeLog(id, { cwd }).prompt();
      for (let i = 0; i < 4; i++) log.bash('npm test', { exit: 1, input: 200_000 });
      log.call().saveIn(home);
    }
    const now = START + 3_600_000;
    const ask = (name, request) => home.ask(name, request, { now });
    const { project } = (await ask('sessions')).sessions.find(({ id }) => id === 'c');
    const { kind } = (await ask('findingGroups')).groups[0];
    await ask('setAside', { mute: { kind, projects: [{ project }] } });
    await ask('changePromptList', { list: 'neverJudge', entry: project, isListed: true });
    await ask('recordFix', { project, root: copy, file: 'CLAUDE.md', line: 'Read the error.', kind });
    fs.writeFileSync(path.join(copy, 'CLAUDE.md'), 'Read the error.');
    await ask('noteSavedFixes');
    const proposed = async () => (await ask('findingGroups')).groups.filter((group) => group.kind === kind);
    expect(await proposed()).toHaveLength(1);

    await ask('mergeProjects', { projects: ['/a/shop', project] });
    expect(await proposed()).toEqual([]);
    expect(await ask('fixes')).toMatchObject([{ project: '/a/shop', projectLabel: 'shop' }]);
    expect((await ask('promptClusters')).clusters).toMatchObject([{ project: '/a/shop', excluded: true }]);
  });
});

describe('an import', () => {
  const importInto = async (home, as, from, request) =>
    home.ask('importHistory', { file: await exportFrom(from, request), as });

  test('joins by its remote, and never by its name', async () => {
    const home = homeWith(['/a/shop', SHOP]);
    await importInto(home, 'ann', homeWith(['/ann/store', SHOP], ['/ann/store']));
    await importInto(home, 'bob', homeWith(['/bob/shop']));
    await importInto(home, 'cy', homeWith(['/cy/shop', BLOG]));
    await importInto(home, 'di', homeWith(['/di/copy', undefined, [SHOP]]), { details: true });
    expect(await sessionsByLabel(home)).toEqual({ shop: 4, 'shop (bob)': 1, 'shop (cy)': 1 });
    for (const { key, sessions } of (await home.ask('summary', { by: 'project' })).rows)
      expect((await home.totals({ project: key })).sessions).toBe(sessions);
    await home.ask('mergeProjects', { projects: ['/a/shop', 'shop (bob)'] });
    expect(await sessionsByLabel(home)).toEqual({ shop: 5, 'shop (cy)': 1 });
  });

  test("is not forgotten along with one's own sessions by a name", async () => {
    const home = homeWith(['/a/shop', SHOP]);
    await importInto(home, 'ann', homeWith(['/ann/shop', SHOP]));
    expect((await home.cli('forget', '--project', 'shop', '--yes')).stderr).toContain('Nothing was forgotten');
    await home.cli('forget', '--project', '/a/shop', '--yes');
    expect((await home.ask('summary', { by: 'person' })).rows).toMatchObject([{ key: 'ann', sessions: 1 }]);
  });

  test("with hidden projects holds none of a project's names, nor its remote", async () => {
    const home = homeWith(['/a/shop', SHOP]);
    const clone = cloneOf('checkout2', remote('origin', SHOP));
    const log = new ClaudeLog('a', { cwd: clone, gitBranch: 'checkout2-shop-market' }).prompt();
    log.edit(`${clone}/src/cart.ts`, 'a', 'b').saveIn(home);
    await home.ask('renameProject', { project: 'shop', name: 'market' });
    const text = fs.readFileSync(await exportFrom(home, { hideProjects: true }), 'utf8');
    expect(text).toMatch(/"project-\w+\/src\/cart.ts"/);
    expect(text).not.toMatch(/shop|checkout2|market|acme|"remote"/);
  });
});
