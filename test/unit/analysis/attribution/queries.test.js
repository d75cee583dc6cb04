import { expect, test } from 'vitest';
import { ClaudeLog, START } from '../../../support/claude-log';
import { scratchHome } from '../../../support/home';

const DAY = 86_400_000;
const sum = (rows) => rows.reduce((usd, { costUsd }) => usd + costUsd, 0);
const onDay = (day, fields) => new ClaudeLog(`day-${day}`, { time: START + day * DAY, ...fields });
const read = (log, file) => log.tool('Read', { file_path: file }, { result: 'x'.repeat(400) });

/** A session that is offered a server whose definitions take `tokens`. */
function offered(day, { tokens = 8000, calls = 1 } = {}) {
  const tools = [{ name: 'mcp__tickets__find', schema: { about: 'x'.repeat(tokens * 4 - 12) } }];
  const log = onDay(day)
    .line('attachment', { attachment: { type: 'prompt_snapshot', tools } })
    .prompt();
  for (let i = 0; i < calls; i++) log.call({ input: 0, cacheRead: 20_000 });
  return log;
}

test('rows add up to the cost of any selection, also once the logs are gone', async () => {
  const home = scratchHome();
  const long = read(onDay(0).prompt(), 'a.ts').call({ input: 1200 }).wait(DAY).prompt().call({ input: 1300 });
  long.saveIn(home);
  read(onDay(2, { cwd: '/work/blog' }).prompt(), 'a.ts')
    .call({ input: 1200, model: 'claude-opus-4-6' })
    .saveIn(home);
  await home.engine();
  home.remove(long.file);
  const engine = await home.engine();
  for (const filter of [{}, { since: '2026-11-04' }, { model: 'claude-opus-4-6' }]) {
    const { totals } = await engine.ask('summary', { filter });
    for (const by of ['tool', 'file', 'turn'])
      expect(sum((await engine.ask('attribution', { filter, by })).rows)).toBeCloseTo(totals.costUsd, 9);
  }
  const sources = async (request) => (await engine.ask('attribution', request)).rows.map(({ source }) => source).sort();
  expect(await sources({ by: 'file' })).toEqual(['(other)', 'blog/a.ts', 'shop/a.ts']);
  expect(await sources({ by: 'turn', session: 'day-0' })).toEqual(['Turn 1', 'Turn 2']);
  expect(await sources({ by: 'turn' })).toContain('Turn 2 of claude-code:day-0');
});

test('instruction files and servers are priced over a selection', async () => {
  const home = scratchHome();
  const files = [{ path: '/work/shop/CLAUDE.md', content: 'x'.repeat(4000) }];
  for (const day of [0, 1]) {
    const log = offered(day, { calls: 0 }).line('attachment', { attachment: { type: 'instructions', files } });
    log.tool('mcp__tickets__find', {}, { input: 0, cacheRead: 20_000 }).saveIn(home);
  }
  expect(await home.ask('standingCosts')).toMatchObject({
    files: [{ name: '/work/shop/CLAUDE.md', tokens: 1000, sessions: 2, calls: 2, costUsd: expect.closeTo(0.0006, 8) }],
    servers: [
      { name: 'tickets', tokens: 8000, costUsd: expect.closeTo(0.0048, 8), uses: 2, usesUsd: expect.closeTo(0.003, 8) },
    ],
  });
});

test('a server is unused after five sessions and a week, until one session uses it', async () => {
  const home = scratchHome();
  const unused = async () => (await home.ask('waste', { kinds: ['unused-tools'] })).findings;
  for (const day of [0, 1, 2, 3]) offered(day, { calls: 100 }).saveIn(home);
  expect(await unused()).toEqual([]);
  offered(7, { calls: 100 }).saveIn(home);
  // 8,000 tokens are read in 500 calls, here at $0.30 a million.
  expect(await unused()).toMatchObject([{ sessionId: 'day-7', subject: 'tickets', costUsd: expect.closeTo(1.2, 6) }]);
  offered(4).tool('mcp__tickets__find', {}).saveIn(home);
  expect(await unused()).toEqual([]);
});

test('an unused server whose definitions are short is folded', async () => {
  const foldingAt = async (tokens) => {
    const home = scratchHome();
    for (const day of [0, 1, 2, 3, 7]) offered(day, { tokens, calls: 250 }).saveIn(home);
    return (await home.ask('waste', { kinds: ['unused-tools'] })).findings[0].folded;
  };
  // Both cost over 25 cents.
  expect([await foldingAt(800), await foldingAt(1200)]).toEqual(['small', null]);
});

test('long instructions are folded once a later session shows them trimmed', async () => {
  const home = scratchHome();
  const foldingsAfter = async (day, tokens) => {
    const files = [{ path: '/work/shop/CLAUDE.md', content: 'x'.repeat(tokens * 4) }];
    const log = onDay(day).line('attachment', { attachment: { type: 'instructions', files } });
    log.prompt().call({ input: 20_000 }).saveIn(home);
    return (await home.ask('waste', { kinds: ['heavy-instructions'] })).findings.map(({ folded }) => folded);
  };
  expect(await foldingsAfter(0, 9000)).toEqual([null]);
  expect(await foldingsAfter(1, 1000)).toEqual(['no-action']);
});

test('a large start stands beside the smallest of the 30 days before', async () => {
  const home = scratchHome();
  for (const [day, input] of Object.entries({ 0: 10_000, 20: 20_000, 25: 30_000, 40: 50_000 }))
    onDay(Number(day))
      .prompt('Go!!')
      .call({ input: input + 1 })
      .saveIn(home);
  expect((await home.ask('waste')).findings).toMatchObject([{ tokens: 50_000, smallestTokens: 20_000 }]);
});

test('the third blind edit in a project brings an instruction', async () => {
  const home = scratchHome();
  const actionsAfter = async (day) => {
    read(onDay(day).prompt().edit('a.ts', 'a', 'b', { error: 'Not read yet.' }), 'a.ts').saveIn(home);
    return (await home.ask('waste')).findings.map(({ action, folded }) => [action.type, folded]);
  };
  await actionsAfter(0);
  expect(await actionsAfter(1)).toEqual(Array(2).fill(['open-file', 'no-action']));
  expect(await actionsAfter(2)).toEqual(Array(3).fill(['add-instruction', null]));
});

test('the command prints a receipt, and refuses an unknown grouping', async () => {
  const home = scratchHome();
  onDay(0).prompt().bash('npm test').saveIn(home);
  expect((await home.cli('attribution', '--by', 'command')).stdout).toMatch(/\$0\.002 +33% +npm test/);
  expect((await home.cli('attribution', '--by', 'colour')).status).toBe(2);
});

test('the reason that a vendor gives for a cache miss is its cause', async () => {
  const home = scratchHome();
  const log = onDay(0).prompt().call({ cacheWrite: 30_000 }).prompt().call({ cacheWrite: 30_000 });
  log.records.at(-1).message.diagnostics = { cache_miss_reason: { type: 'tools_changed' } };
  log.saveIn(home);
  expect((await home.ask('waste')).findings).toMatchObject([
    { kind: 'cache-bust', category: 'waste', causes: ['tools'] },
  ]);
});
