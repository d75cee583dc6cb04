import fs from 'node:fs';
import path from 'node:path';
import { blake2b } from '@noble/hashes/blake2.js';
import { describe, expect, test } from 'vitest';
import { templateOf } from '../../../src/analysis/openings';
import { ClaudeLog, START } from '../../support/claude-log.js';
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
      '(interactive)',
      '/ship',
      'Bump to <n>',
      'You are a tutor.',
      'You find files.',
      'checker',
    ]);
  });

  test('a fingerprint covers project, person, agent and opening', async () => {
    const home = promptHome();
    new ClaudeLog().prompt().call().saveIn(home);
    const { ask } = await home.engine({ now: home.now, homes: [{ path: home.path, person: 'night shift' }] });
    const digest = blake2b(Buffer.from('/work/shop\0night shift\0claude-code\0(interactive)'), { dkLen: 8 });
    expect((await ask('promptClusters', {})).clusters[0].fingerprint).toBe(Buffer.from(digest).toString('hex'));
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
});
