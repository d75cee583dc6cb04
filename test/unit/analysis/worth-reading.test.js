import { describe, expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { Conversation, MINUTE, talk } from '../../support/conversation';
import { scratchHome } from '../../support/home';

const HOUR = 60 * MINUTE;

async function findingsIn(log, kind) {
  const home = scratchHome();
  log.saveIn(home);
  return (await home.ask('waste', { kinds: [kind] })).findings;
}

/** A conversation of this many tokens, after a start of 10,000. */
const grown = (tokens = 150_000, log = talk()) => log.prompt(tokens).call();
const rebuilt = (log, usage) => log.call({ lost: log.held, ...usage });
const limited = (log) => log.mark('api-error', { label: 'limit' });

describe('what only looks like waste', () => {
  test('a cache that the agent emptied by loading a tool is its own doing', () => {
    const afterTool = (name) => {
      const log = rebuilt(grown().tool(name));
      return log.mark('cache-miss', { label: 'tools', target: log.callId }).findings('cache-bust');
    };
    expect(afterTool('load')).toMatchObject([
      { category: 'advice', cause: 'the agent loaded a tool', folded: 'no-action', costUsd: 0.736, wasteUsd: null },
    ]);
    expect(afterTool('load')[0].action.label).not.toContain('new session');
    expect(afterTool('other')).toMatchObject([{ category: 'waste', cause: 'change of tools' }]);
  });

  test('a compaction is priced, and is waste only if it cost more than it saved', () => {
    const followedBy = (calls) => grown().call().compact().calls(calls).findings('compaction-loss');
    expect(followedBy(1)).toMatchObject([{ category: 'waste', costUsd: 0.064, wasteUsd: 0.064 }]);
    // Each call is spared 149,000 tokens, and the first caches the summary.
    expect(followedBy(10)).toMatchObject([
      { category: 'advice', costUsd: 0.064, wasteUsd: null, savedUsd: expect.closeTo(0.596 - 0.0046, 8) },
    ]);
  });

  test('a compaction before a break saves the rebuild', () => {
    const log = grown().call().compact().wait(HOUR).prompt();
    expect(rebuilt(log).findings('compaction-loss')).toMatchObject([{ category: 'advice' }]);
  });

  test('a loop is not charged for a lost cache, which any call would have paid for', () => {
    const failing = (log, usage) => log.shell('make', 0, { args: 1, result: { status: 'error' }, usage });
    const loopUsd = (lost) => failing(failing(failing(grown(), { lost }))).findings('retry-loop')[0].costUsd;
    expect(loopUsd(150_000)).toBeCloseTo(loopUsd(0), 8);
  });

  test('a pause is not blamed where the cache fails anyway', () => {
    const afterBreak = () =>
      rebuilt(
        grown()
          .wait(2 * HOUR)
          .prompt(),
      );
    expect(afterBreak().findings('cache-expired')).toMatchObject([{ folded: null }]);
    expect(rebuilt(afterBreak()).findings('cache-expired')).toMatchObject([
      { folded: 'no-action', message: expect.stringContaining('probably') },
    ]);
  });

  test('a revert after a new prompt was asked for', async () => {
    const edited = () => new ClaudeLog().prompt().edit('/work/shop/a.js', 'x = 1', 'x = 2');
    const reverts = (log) => findingsIn(log.edit('/work/shop/a.js', 'x = 2', 'x = 1'), 'edit-revert');
    expect(await reverts(edited())).toHaveLength(1);
    expect(await reverts(edited().prompt('Undo that'))).toEqual([]);
  });

  test('a skill that the user typed again is no reload', () => {
    const load = (log) => log.instructions(3000, { part: 'skill', label: '/skills/pdf', hash: 1 }).call();
    const typed = () => load(talk()).wait(HOUR).prompt(0, { command: '/pdf' });
    expect(load(typed()).findings('skill-reload')).toEqual([]);
    expect(load(typed().call()).findings('skill-reload')).toEqual([]);
    expect(load(load(talk())).findings('skill-reload')).toHaveLength(1);
  });

  test('chained reads that gave their text have not failed, whatever their status', async () => {
    const reading = (output) =>
      [...'abc'].reduce(
        (log, name) => log.bash(`cat src/${name}.js && cat src/gone.js`, { error: `Exit code 2\n${output}` }),
        new ClaudeLog().prompt(),
      );
    const complaint = 'cat: src/gone.js: No such file or directory';
    expect(await findingsIn(reading(complaint), 'failure-run')).toHaveLength(1);
    expect(await findingsIn(reading('const x = 1;\n'.repeat(60) + complaint), 'failure-run')).toEqual([]);
  });

  test("a dependency's source is no generated file", () => {
    const read = (path) => talk().read(`/shop/${path}`, 9000).call().findings('oversized-output');
    for (const path of ['vendor/lib/push.go', 'node_modules/lib/dist/index.d.ts']) expect(read(path)).toEqual([]);
    for (const path of ['web/dist/app.js', 'vendor/lib.min.js']) expect(read(path)).toHaveLength(1);
  });

  test('a prompt about the earlier conversation does not make it stale', async () => {
    const after = (text) => {
      const usage = { cacheRead: 120_000 };
      const log = new ClaudeLog().prompt().tool('Read', { file_path: '/work/shop/old.js' }, usage);
      log.time += 2 * HOUR;
      log.prompt(text);
      for (const name of 'abc') log.tool('Read', { file_path: `/work/shop/${name}.js` }, usage);
      return findingsIn(log, 'stale-context');
    };
    expect(await after('Add a coupon field to the checkout form')).toHaveLength(1);
    expect(await after('Can you save this as a checkpoint')).toEqual([]);
  });
});

describe('an expired cache names what was waited for, and shows only if that could have been helped', () => {
  const waiting = (name, takesMs, options) => grown().tool(name, { takesMs, ...options });
  const away = (log, ms) => log.wait(ms).prompt();

  test.each([
    ['after a break', null, '/compact', () => away(grown(), 2 * HOUR)],
    ['after a break', 'no-action', '/compact', () => away(grown(), 61 * MINUTE)],
    ['waiting for a usage limit', 'no-action', '/compact', () => away(limited(grown()), 2 * HOUR)],
    ['after a break', null, '/compact', () => away(limited(grown()).call(), 2 * HOUR)],
    ['after a break', 'no-action', '/compact', () => away(grown(60_000), 2 * HOUR)],
    ['after a break', 'no-action', '/compact', () => away(grown(90_000), 2 * HOUR)],
    ['after a break', 'no-action', '/compact', () => away(grown().tool('edit'), 2 * HOUR)],
    ['waiting for approval', null, 'permission rules', () => waiting('edit', 1.5 * HOUR, { role: 'edit' })],
    ['waiting for approval', 'no-action', 'permission rules', () => waiting('edit', 11 * HOUR, { role: 'edit' })],
    ['waiting for approval', 'no-action', 'head', () => waiting('shell', 3 * HOUR, { role: 'shell', verb: 'head' })],
    ['waiting for approval', null, 'npm test', () => waiting('shell', 1.5 * HOUR, { role: 'shell', verb: 'npm test' })],
    [
      'waiting for a tool',
      'no-action',
      '/compact',
      () => waiting('shell', 1.5 * HOUR, { role: 'shell', result: { status: 'interrupted' } }),
    ],
    ['waiting for an answer', null, 'notification', () => waiting('ask', 1.5 * HOUR)],
    ['waiting for an answer', 'no-action', 'notification', () => waiting('ask', 9 * HOUR)],
    ['waiting for a tool', 'no-action', '/compact', () => waiting('agent', 2 * HOUR, { role: 'subagent' })],
    [
      'waiting for background work',
      null,
      '/compact',
      () =>
        grown()
          .call({ stop: 'end' })
          .wait(2 * HOUR),
    ],
    ['during a turn', 'no-action', '/compact', () => grown().wait(2 * HOUR)],
  ])('%s: folded as %s', (cause, folded, text, log) => {
    expect(rebuilt(log()).findings('cache-expired')).toMatchObject([
      { cause, folded, action: { text: expect.stringContaining(text) } },
    ]);
  });

  test('the one-hour cache is proposed only for the pauses that it would have bridged', () => {
    const log = [10, 20, 90].reduce((log, minutes) => rebuilt(away(log, minutes * MINUTE)), grown(300_000));
    expect(log.findings('cache-expired').map(({ action }) => action.text.includes('one-hour'))).toEqual([
      true,
      true,
      false,
    ]);
  });

  test('a command that only looks does not run for minutes', () => {
    const causeAfter = (action) =>
      rebuilt(grown(12_000).tool('shell', { takesMs: 7 * MINUTE, role: 'shell', action })).findings('cache-expired')[0]
        .cause;
    expect(['look', 'check'].map(causeAfter)).toEqual(['waiting for approval', 'waiting for a tool']);
  });

  test('a change of model costs nothing more where the cache had expired anyway', () => {
    const log = rebuilt(away(grown(), 2 * HOUR), { model: 'other' });
    expect(log.findings('cache-bust')).toEqual([]);
    expect(log.findings('cache-expired')).toMatchObject([{ cause: 'after a break', folded: 'no-action' }]);
  });

  test('what a change of model lost is counted in the tokens of the new model', () => {
    const lostTo = (model) =>
      away(grown(90_000), 2 * HOUR)
        .prompt(1000)
        .call({ model, cacheRead: 0, cacheWrite: 132_000 })
        .findings('cache-expired')[0].tokens;
    // The new prompt is put at twice its estimate.
    expect(['model', 'other'].map(lostTo)).toEqual([100_000, 130_000]);
  });

  describe('the one-hour cache is proposed only if', () => {
    const writing = (cacheWrite, forAnHour = 0) => ({
      cacheWrite,
      usage: { cache_creation: { ephemeral_1h_input_tokens: forAnHour } },
    });

    function withBreaks() {
      const log = new ClaudeLog('breaks').prompt().call(writing(200_000));
      for (let i = 0; i < 2; i++) {
        log.time += 10 * MINUTE;
        log.prompt().call(writing(200_000));
      }
      return log;
    }

    async function foldingsBeside(usage) {
      const home = scratchHome();
      const later = new ClaudeLog('later');
      later.time += 5 * HOUR;
      withBreaks().saveIn(home);
      later.prompt().call(usage).saveIn(home);
      return (await home.ask('waste', { kinds: ['cache-expired'] })).findings.map(({ folded }) => folded);
    }

    test("the project's sessions together would have gained", async () => {
      expect(await foldingsBeside(writing(1000))).toEqual([null, null]);
      expect(await foldingsBeside(writing(900_000))).toEqual(['no-action', 'no-action']);
    });

    test('no recent session uses it already', async () => {
      expect(await foldingsBeside(writing(1000, 1000))).toEqual(['no-action', 'no-action']);
    });
  });

  test('nobody can compact a subagent', () => {
    const subagent = rebuilt(away(grown(150_000, new Conversation({ id: 'sub' })), 2 * HOUR));
    expect(
      talk()
        .call()
        .findings('cache-expired', { subagents: [subagent] }),
    ).toMatchObject([{ folded: 'no-action' }]);
  });
});

describe('what is folded', () => {
  const foldings = (log, kind) => log.findings(kind).map(({ folded }) => folded);

  test('a lost cache, unless the user made the change', () => {
    expect(foldings(rebuilt(grown().prompt()), 'cache-bust')).toEqual(['no-action']);
    expect(foldings(rebuilt(grown(), { model: 'other' }), 'cache-bust')).toEqual(['no-action']);
    expect(foldings(rebuilt(grown().prompt(), { model: 'other' }), 'cache-bust')).toEqual([null]);
  });

  test('a change of model that a usage limit forced, or that cost little', () => {
    expect(foldings(rebuilt(limited(grown()).prompt(), { model: 'other' }), 'cache-bust')).toEqual(['no-action']);
    expect(foldings(rebuilt(grown(80_000).prompt(), { model: 'other' }), 'cache-bust')).toEqual(['no-action']);
  });

  test('a change of speed, except the first to a faster tier', () => {
    const log = ['fast', null, 'fast'].reduce((log, tier) => rebuilt(log.prompt(), { tier }), grown());
    expect(foldings(log, 'cache-bust')).toEqual([null, 'no-action', 'no-action']);
  });

  test('a change of model that a command made, and the change back', () => {
    const log = rebuilt(grown().prompt(0, { command: '/commit' }), { model: 'other' });
    expect(foldings(log, 'cache-bust')).toEqual(['no-action']);
    expect(rebuilt(log.prompt()).findings('cache-bust')).toMatchObject([
      { cause: 'change of model', folded: 'no-action' },
      { cause: 'no cause logged' },
    ]);
  });

  test('a return to an earlier model, as after a skill that has its own', () => {
    const log = rebuilt(
      grown()
        .wait(2 * HOUR)
        .prompt(),
      { model: 'other' },
    );
    expect(rebuilt(log.prompt()).findings('cache-bust')).toMatchObject([
      { cause: 'change of model', folded: 'no-action' },
    ]);
  });

  test('a single repeat of a read', () => {
    const read = (log) => log.read('/shop/a.js', 30_000);
    expect(foldings(read(read(talk())).calls(30), 'repeat-read')).toEqual(['no-action']);
    expect(foldings(read(read(read(talk()))).calls(30), 'repeat-read')).toEqual([null]);
  });

  test('a read that is repeated once after each prompt', () => {
    const read = (log) => log.prompt().read('/shop/a.js', 30_000);
    expect(foldings(read(read(read(talk()))).calls(30), 'repeat-read')).toEqual(['no-action']);
  });

  const carried = (log) => foldings(log.calls(200), 'oversized-output');

  test('the errors of a check, and a search that was not huge', () => {
    const failed = { action: 'check', result: { status: 'error' } };
    expect(carried(talk().shell('npm test', 20_000, failed))).toEqual(['no-action']);
    expect(carried(talk().shell('rg', 10_000, { searches: true }))).toEqual(['no-action']);
  });

  test('output of a chain, of which a search or a generated file may have been a small part', () => {
    const reading = (...reads) => talk().shell('cat', 20_000, { reads });
    expect(carried(talk().shell('jq', 20_000, { searches: true }))).toEqual(['no-action']);
    expect(carried(reading('/shop/notes.md', '/shop/yarn.lock'))).toEqual(['no-action']);
    expect(carried(reading('/shop/yarn.lock'))).toEqual([null]);
  });

  test('tries that had a reason to hope for another result', () => {
    const tried = (times, verb, intent, between = (log) => log) => {
      const log = grown();
      for (let i = 0; i < times; i++) between(log).shell(verb, 0, { args: 1, result: { status: 'error' }, ...intent });
      return foldings(log, 'retry-loop');
    };
    expect(tried(3, 'make')).toEqual([null]);
    expect(tried(3, 'make', {}, (log) => log.prompt())).toEqual(['no-action']);
    expect(tried(5, 'sleep', { waitMs: 30_000 })).toEqual(['no-action']);
    expect(tried(4, 'git push')).toEqual(['no-action']);
    expect(tried(5, 'git push')).toEqual([null]);
  });

  test('a chain that commits, which is not blamed on its first command', async () => {
    const log = new ClaudeLog().prompt();
    for (let i = 0; i < 3; i++) log.bash('git add . && git commit -m x', { exit: 128 });
    expect(await findingsIn(log, 'retry-loop')).toMatchObject([
      { folded: 'no-action', message: expect.stringContaining('which began with git add') },
    ]);
  });

  test('a large start of which the log names little', () => {
    const start = (named) => talk(60_000 - named).instructions(named, { part: 'file', label: '/shop/AGENTS.md' });
    expect(foldings(start(7000).calls(100), 'system-prompt-tax')).toEqual(['no-action']);
    expect(foldings(start(20_000).calls(100), 'system-prompt-tax')).toEqual([null]);
  });

  test('a full context with few calls to come', () => {
    const full = (calls) => talk(400_000).call({ model: 'tiered' }).calls(calls);
    const foldingOf = (log) => foldings(log, 'context-pressure')[0];
    expect([full(2), full(2).compact().calls(20), full(20)].map(foldingOf)).toEqual(['no-action', 'no-action', null]);
  });

  test('what a free model lost', () => {
    const lostBy = (model) => {
      const log = talk(150_000)
        .call({ model })
        .wait(2 * HOUR)
        .prompt(150_000)
        .call({ model });
      return foldings(rebuilt(log.wait(2 * HOUR).prompt(), { model }), 'cache-expired');
    };
    expect(['unlisted', 'unlisted-free', 'vendor/unlisted:free'].flatMap(lostBy)).toEqual([null, 'small', 'small']);
  });

  test('output that may have been needed whole', () => {
    expect(carried(talk().shell('npm test', 20_000, { action: 'check' }))).toEqual([null]);
    expect(carried(talk().shell('rg', 20_000, { searches: true }))).toEqual([null]);
    expect(carried(talk().shell('gh issue view', 20_000))).toEqual(['no-action']);
    expect(carried(talk().read('/shop/docs/design.md', 30_000))).toEqual(['no-action']);
  });

  test('a few cents, unless they are much of the session', () => {
    const loop = (usd, log = talk()) =>
      [1, 2, 3].reduce(
        (log) => log.shell('make', 0, { args: 1, result: { status: 'error' }, usage: { loggedUsd: usd } }),
        log,
      );
    const longSession = () => talk().call({ loggedUsd: 5 });
    expect(foldings(loop(0.02, longSession()), 'retry-loop')).toEqual(['small']);
    expect(foldings(loop(0.1, longSession()), 'retry-loop')).toEqual([null]);
    expect(foldings(loop(0.02), 'retry-loop')).toEqual([null]);
  });
});
