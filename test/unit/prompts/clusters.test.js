import fs from 'node:fs';
import path from 'node:path';
import { blake2b } from '@noble/hashes/blake2.js';
import { describe, expect, test } from 'vitest';
import { templateOf } from '../../../src/analysis/openings';
import { digestOf } from '../../../src/prompts/digest';
import { runJudges } from '../../../src/prompts/judging';
import { formatCluster } from '../../../src/reports/prompts';
import { ClaudeLog, START } from '../../support/claude-log.js';
import { runSql } from '../../support/sqlite.js';
import { command, DAY, homeWithJobs, judgeServer, promptHome } from './support.js';

const openingsOf = async (home) => (await home.clusters()).map(({ opening }) => opening).sort();
const withSystemPrompt = (log, text) =>
  log.line('attachment', { attachment: { type: 'prompt_snapshot', systemPrompt: [text] } });

describe('clusters', () => {
  test('one template with a hundred different file names is one cluster', async () => {
    const home = promptHome();
    const word = (i) => i.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);
    const shapes = [
      (name) => `${name}.ts`,
      (name) => `src/${name}/index.test.js`,
      (name) => `/srv/${'deep/'.repeat(9)}${name}`,
      (name) => `C:\\Code\\${name}.cs`,
      (name) => `"my ${name} notes.md"`,
      (name) => `\`${name}.py\``,
      (name) => `.${name}rc`,
      (name) => `${name}.c, ${name}.h and lib/${name}.c`,
      (name) => `${name}.go:12`,
      (name) => `${name}/Makefile`,
    ];
    home.scripts(
      Array.from({ length: 100 }, (_, i) => `Review ${shapes[i % 10](word(i))} for ticket ${i}. Start at ${word(i)}.`),
    );
    expect(await home.clusters()).toMatchObject([
      { opening: 'Review <path> for ticket <n>', requests: 100, paired: 0 },
    ]);
  });

  test.each([
    ['Fix issue #412 in v2.3.1.', 'Fix issue <n> in <n>'],
    ['Summarise commit 9f3c2ab at https://example.com/a?', 'Summarise commit <n> at <path>'],
    ['Profile the Makefile parser!', 'Profile the <path> parser!'],
    ["Don't touch a.js, it's fine.", "Don't touch <path>, it's fine"],
  ])('the template of %s', (opening, template) => expect(templateOf(opening)).toBe(template));

  test('the same work on two models is one cluster, with a paired count', async () => {
    const home = promptHome();
    home.scripts(['Review a.ts.', 'Review b.ts.', 'Review c.ts.']);
    home.scripts(['Review a.ts.', 'Review b.ts.'], { model: 'claude-haiku-4-5' });
    const models = [
      { model: 'claude-sonnet-4-6', requests: 3 },
      { model: 'claude-haiku-4-5', requests: 2 },
    ];
    expect(await home.clusters()).toMatchObject([{ requests: 5, paired: 4, models }]);
    expect(await home.clusters({ model: 'claude-haiku-4-5' })).toMatchObject([{ requests: 2, paired: 2 }]);
    expect(home.sql('SELECT day, requests, paired, calls, output_tokens FROM cluster_days')).toEqual([
      { day: '2026-11-03', requests: 5, paired: 4, calls: 5, output_tokens: 500 },
    ]);
  });

  test('a short reply that two models got is no comparison, and no repeated prompt', async () => {
    const home = promptHome();
    const log = new ClaudeLog();
    for (const model of ['claude-opus-4-8', 'claude-haiku-4-5', 'claude-haiku-4-5'])
      log.prompt('go on').call({ model });
    log.saveIn(home);
    expect(await home.clusters()).toMatchObject([{ requests: 3, paired: 0 }]);
    expect((await home.ask('promptRepeats', {})).repeats).toEqual([]);
  });

  test("Turnmeter's own judge requests are in no cluster, but in the report", async () => {
    const home = homeWithJobs();
    const { endpoint, calls } = await judgeServer();
    await home.judge({ judges: ['a'], endpoint, limit: 1 });
    const before = await home.clusters();
    home.scripts([calls[0].text, `User: ${calls[0].text}`]);
    new ClaudeLog('typed').prompt(calls[0].text).call().saveIn(home);
    expect(await home.clusters()).toEqual(before);
    expect((await home.ask('promptReport', {})).totals.requests).toBe(6);
  });

  test('an opening is the first that applies', async () => {
    const home = promptHome();
    new ClaudeLog('a').prompt(command('ship', 'now')).call().prompt('And the docs?').call().saveIn(home);
    withSystemPrompt(new ClaudeLog('a', { agentId: 'x', isSidechain: true }), 'You find files. Be quick.')
      .prompt('Find the cart.')
      .call()
      .saveIn(home);
    new ClaudeLog('a', { agentId: 'y', isSidechain: true }).prompt('Check the cart.').call().saveIn(home);
    home.write('.claude/projects/-work-shop/a/subagents/agent-y.meta.json', '{"agentType":"checker"}');
    withSystemPrompt(new ClaudeLog('b'), 'You are a tutor. Be kind.').prompt().call().saveIn(home);
    withSystemPrompt(new ClaudeLog('c'), 'You are an agent based on GPT-5.').prompt().call().saveIn(home);
    home.scripts(['Bump to 1.2.']);
    expect(await openingsOf(home)).toEqual([
      '/ship',
      'Bump to <n>',
      'Discussion',
      'Discussion: You are a tutor.',
      'You find files.',
      'checker',
    ]);
  });

  test('a fingerprint covers project, person, agent, opening and activity', async () => {
    const home = promptHome();
    new ClaudeLog().prompt().call().saveIn(home);
    const { ask } = await home.engine({ now: home.now, homes: [{ path: home.path, person: 'night shift' }] });
    const digest = blake2b(Buffer.from('/work/shop\0night shift\0claude-code\0(interactive)\0conversation'), {
      dkLen: 8,
    });
    expect((await ask('promptClusters', {})).clusters[0].fingerprint).toBe(Buffer.from(digest).toString('hex'));
  });

  test('typed work, and that of a subagent with no type, is split and named by activity', async () => {
    const home = promptHome();
    const log = new ClaudeLog('a');
    log.prompt('Fix the crash in the cart').edit('a.ts', 'A', 'B').call();
    log.prompt('The totals are broken as well').edit('a.ts', 'B', 'C').call();
    log.prompt('Where is the tax worked out?').tool('Read', { file_path: 'tax.ts' }).call().saveIn(home);
    new ClaudeLog('a', { agentId: 'x', isSidechain: true })
      .prompt('Try the suite.')
      .bash('npm test')
      .call()
      .saveIn(home);
    expect((await home.clusters()).map((cluster) => [formatCluster(cluster), cluster.requests]).sort()).toEqual([
      ['Debugging in shop', 2],
      ['Exploring the code in shop', 1],
      ['Testing by a subagent in shop', 1],
    ]);
  });

  test('a prompt that two models went about differently is still paired', async () => {
    const home = promptHome();
    new ClaudeLog('a').prompt('Tidy up the cart').edit('a.ts', 'A', 'B').saveIn(home);
    new ClaudeLog('b', { model: 'claude-haiku-4-5' }).prompt('Tidy up the cart').call().saveIn(home);
    expect(await home.clusters()).toMatchObject([{ paired: 1 }, { paired: 1 }]);
  });

  test("the report has the summary's cost under any filter, and no prompt text", async () => {
    const home = promptHome();
    new ClaudeLog().prompt('Mend the turnip peeler.').call().call({ model: 'claude-haiku-4-5' }).call().saveIn(home);
    home.scripts(['Count the turnips.'], { cwd: '/work/farm', time: START - 200 * DAY });
    for (const filter of [{}, { model: 'claude-haiku-4-5' }, { since: '30d' }]) {
      const { totals, rows } = await home.ask('promptReport', { filter });
      const { costUsd } = (await home.ask('summary', { filter })).totals;
      expect(totals.costUsd).toBe(costUsd);
      expect(rows.reduce((sum, row) => sum + row.costUsd, 0)).toBeCloseTo(costUsd, 12);
      expect(JSON.stringify(rows)).not.toContain('turnip');
    }
    expect((await home.ask('promptReport', {})).rows.map(({ requests }) => requests)).toEqual([1, 1, 0]);
    expect(fs.existsSync(home.file)).toBe(false);
  });

  test('a prompt typed three times is listed, with the file that makes it a command', async () => {
    const home = promptHome();
    const log = new ClaudeLog();
    for (let i = 0; i < 3; i++) log.prompt('Run the "unit" tests and fix them').call();
    for (let i = 0; i < 2; i++) log.prompt('Only said twice so far').call();
    log.saveIn(home);
    const reusable = {
      file: path.join('/work/shop/.claude/commands/run-the-unit-tests.md'),
      call: '/run-the-unit-tests',
      text: '---\ndescription: "Run the \\"unit\\" tests and fix them"\n---\n\nRun the "unit" tests and fix them\n',
    };
    expect((await home.ask('promptRepeats', {})).repeats).toMatchObject([{ requests: 3, reusable }]);
    home.remove(log.file);
    expect((await home.ask('promptRepeats', {})).repeats).toMatchObject([
      { requests: 3, prompt: null, reusable: null },
    ]);
  });

  test('prompts that start alike get commands of their own, and none takes a file that holds another', async () => {
    const home = promptHome();
    const cwd = path.join(home.path, 'shop');
    const log = new ClaudeLog('a', { cwd });
    const prompts = [
      'Run the unit tests of the cart',
      'Run the unit tests of the checkout',
      'Run the unit tests',
      'Bump the version number',
    ];
    prompts.forEach((prompt, i) => Array.from({ length: 6 - i }, () => log.prompt(prompt).call()));
    log.saveIn(home);
    const listed = async (request) => (await home.ask('promptRepeats', request)).repeats;
    const repeats = await listed({});
    expect(repeats.map(({ reusable }) => reusable.call)).toEqual([
      '/run-the-unit-tests-cart',
      '/run-the-unit-tests-checkout',
      `/run-the-unit-tests-${repeats[2].id.slice(0, 6)}`,
      '/bump-the-version-number',
    ]);
    expect(await listed({ id: repeats[1].id })).toEqual([repeats[1]]);

    const { id, reusable } = repeats[3];
    home.write(reusable.file, `${reusable.text}\nAnd tag it.\n`);
    expect((await listed({ id }))[0].reusable).toEqual(reusable);
    home.write(reusable.file, 'Bump the version number of the docs\n');
    expect((await listed({ id }))[0].reusable.call).toBe(`/bump-the-version-number-${id.slice(0, 6)}`);
  });
});

describe('typed work that was judged before it was split', () => {
  const unsplit = digestOf('/work/shop', 'me', 'claude-code', '(interactive)');

  /** As if the one cluster of its first turn had been stored with no activity. */
  async function judgedHome() {
    const home = promptHome();
    const options = { now: home.now, homes: [{ path: home.path, person: 'me' }] };
    const ask = async (name, request = {}, more = {}) =>
      (await home.engine({ ...options, ...more })).ask(name, request);
    const log = new ClaudeLog().prompt('Why is the turnip peeler slow?').call().saveIn(home);
    const engine = await home.engine(options);
    const plan = await engine.ask('judgePlan', { judges: ['a'], endpoint: (await judgeServer()).endpoint });
    await runJudges(engine.ask, plan);
    const tables = ['clusters', 'cluster_days', 'exemplars', 'verdicts'];
    runSql(
      home.file,
      tables.map((table) => `UPDATE ${table} SET fingerprint = '${unsplit}';`).join('') + 'UPDATE days SET digest = 0;',
    );
    log.prompt('Fix it, then').edit('a.ts', 'A', 'B').saveIn(home);
    return { home, ask, log };
  }

  test('keeps its verdict readable, and lends it to no new cluster', async () => {
    const { home, ask } = await judgedHome();
    await ask('promptBuild', { rebuild: true });
    const { clusters, former } = await ask('promptClusters');
    expect(clusters.map(({ judgement }) => judgement)).toEqual([null, null]);
    expect(former).toMatchObject([{ fingerprint: unsplit, requests: 2, judgement: { tier: 'low' } }]);
    expect((await ask('promptCluster', { fingerprint: unsplit })).exemplar.prompts).toEqual([
      'Why is the turnip peeler slow?',
    ]);
    expect(home.sql('SELECT fingerprint, tier FROM consensus')).toEqual([{ fingerprint: unsplit, tier: 'low' }]);
  });

  test('loses its words when they expire', async () => {
    const { home, ask } = await judgedHome();
    await ask('promptBuild');
    new ClaudeLog('later', { time: START + 100 * DAY }).prompt().call().saveIn(home);
    expect((await ask('promptClusters', {}, { now: START + 101 * DAY })).former).toEqual([]);
    expect(fs.readFileSync(home.file, 'latin1')).not.toContain('turnip');
    expect(home.sql('SELECT * FROM verdicts')).toEqual([]);
  });

  test('stays excluded in all of its parts', async () => {
    const { home, ask } = await judgedHome();
    home.configure({ neverJudge: [unsplit.slice(0, 8)] });
    const { clusters } = await ask('promptClusters');
    expect(clusters.map(({ excluded }) => excluded)).toEqual([true, true]);
    expect(await ask('judgeRequest', { fingerprint: clusters[0].fingerprint })).toBeNull();
  });
});
