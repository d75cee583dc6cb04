import { expect, test } from 'vitest';
import { GrowingLog, homeWith, MINUTE } from './support';

/** Dollars for so many thousands of tokens at a price per million. */
const usd = (thousands, price) => (thousands * price) / 1000;
const near = (figures) => Object.fromEntries(Object.entries(figures).map(([key, x]) => [key, expect.closeTo(x, 6)]));
const exactly = (x) => near({ low: x, usual: x, high: x });

/** At 20K, then at 190K, and then for 20 calls at 210K. */
function longSession() {
  const log = new GrowingLog('long').at(20_000).at(190_000).at(200_000);
  for (let i = 0; i < 20; i++) log.at(210_000);
  return log;
}

test('a cap pays for a summary and a new cache, and later calls carry less', async () => {
  const { saving } = await homeWith(longSession()).tried('compact-at=200k');
  const recorded = usd(200, 0.5) + usd(10, 6.25) + 19 * usd(210, 0.5);
  const capped = (kept, rewritten, summary, extraCalls) =>
    usd(200, 0.5) +
    usd(summary, 25) +
    usd(20 - rewritten, 0.5) +
    usd(rewritten + kept, 6.25) +
    extraCalls * (usd(20 + kept, 0.5) + usd(0.3, 25)) +
    19 * usd(20 + kept, 0.5);
  expect(saving).toEqual(
    near({
      high: recorded - capped(12, 14, 3, 0),
      usual: recorded - capped(27, 14, 3, 1),
      low: recorded - capped(59, 20, 4, 3),
    }),
  );
});

test('under a cap, an expired cache costs less to rebuild', async () => {
  const [warm, cold] = await Promise.all(
    [210_000, 0].map((cached) => homeWith(longSession().at(210_000, { cached })).tried('compact-at=200k')),
  );
  expect(cold.saving.high - warm.saving.high).toBeCloseTo(usd(210 - 32, 6.25 - 0.5), 6);
});

test('a cap takes the place of a later automatic compaction, and not of one by hand', async () => {
  async function compactionsWith(trigger) {
    const log = new GrowingLog('s').growTo(165_000).compact(trigger).at(32_000, { cached: 6000 }).growTo(60_000);
    const { replayed } = await homeWith(log).ask('sessionSavings', { session: 's', levers: ['compact-at=150k'] });
    return replayed.threads[0].calls.filter((call) => call.afterCompaction).map(({ call }) => call);
  }
  expect(await compactionsWith('auto')).toEqual([27]);
  expect(await compactionsWith('manual')).toEqual([27, 30]);
});

test('a compaction that a cap only brings forward is not paid for twice', async () => {
  const log = new GrowingLog('s').at(20_000).at(150_000).at(160_000).autoCompact();
  for (let i = 0; i < 20; i++) log.at(32_000);
  const { saving } = await homeWith(log).tried('compact-at=155k');
  // Only the two calls around it differ. The log has no summary call, so none is charged.
  const recorded = usd(150, 0.5) + usd(10, 6.25) + usd(6, 0.5) + usd(26, 6.25);
  const capped = (kept, cached) => usd(cached, 0.5) + usd(20 - cached + kept, 6.25) + usd(32, 0.5);
  expect(saving).toEqual(
    near({ high: recorded - capped(12, 6), usual: recorded - capped(27, 6), low: recorded - capped(59, 0) }),
  );
});

test('turning a cap off undoes its compactions, but not those that the agent makes by itself', async () => {
  const capped = (model) => new GrowingLog('s', { model }).growTo(165_000).autoCompact().growTo(100_000);
  const { saving } = await homeWith(capped('claude-opus-5')).tried('compact-at=off');
  const recorded = usd(6, 0.5) + usd(26, 6.25);
  expect(saving).toEqual(exactly(recorded - usd(165, 0.5) - 13 * usd(165 - 32, 0.5)));
  expect((await homeWith(capped('claude-opus-4-5')).tried('compact-at=off')).saving).toEqual(exactly(0));
});

test("from five of the user's own compactions on, their medians stand in", async () => {
  async function sizeAfterCap(count) {
    const own = Array.from({ length: count }, (_, i) =>
      new GrowingLog(`own-${i}`).growTo(90_000).compact().at(25_000, { cached: 6000 }),
    );
    const home = homeWith(longSession(), ...own);
    const { replayed } = await home.ask('sessionSavings', { session: 'long', levers: ['compact-at=200k'] });
    return replayed.threads[0].calls.at(-1).tokens;
  }
  expect(await sizeAfterCap(4)).toBe(20_000 + 27_000);
  expect(await sizeAfterCap(5)).toBe(20_000 + 5000 + 15_000);
});

test('a newer model takes the same tokens at best, and a third more at worst', async () => {
  const home = homeWith(new GrowingLog('s').at(20_000).at(30_000, { output: 1000 }));
  const before = usd(30, 6.25) + usd(20, 0.5) + usd(1, 25);
  const after = usd(30, 5) + usd(20, 0.2) + usd(1, 20);
  expect((await home.tried('newer-model=claude-opus-5-5')).saving).toEqual(
    near({ high: before - after, usual: before - after, low: before - (after * 4) / 3 }),
  );
  expect((await home.tried('newer-model=claude-sonnet-5-5')).changes).toEqual([]);
});

/** Enough calls to measure its model's tokens, each after reading 8,000 bytes. */
function reading(id, model, tokensPerRead) {
  const log = new GrowingLog(id, { model });
  for (let i = 0; i < 60; i++)
    log.tool(
      'Read',
      { file_path: `/f${i}` },
      { result: 'x'.repeat(8000), ...log.usageAt(20_000 + i * (tokensPerRead + 100), { output: 100 }) },
    );
  return log;
}

test('a model that was measured to count more tokens for the same text usually saves less', async () => {
  const home = homeWith(reading('old', 'claude-opus-5', 2000), reading('new', 'claude-opus-5-5', 2500));
  const { costUsd } = await home.totals({ model: 'claude-opus-5' });
  const { saving } = await home.tried('newer-model=claude-opus-5-5');
  expect((costUsd - saving.usual) / (costUsd - saving.high)).toBeCloseTo(1.25, 2);
});

test.each([
  ['claude-opus-4-6', 'claude-opus-5-5', 1.28],
  ['claude-opus-4-5', 'claude-opus-4-6', 1],
  ['claude-opus-4-7', 'claude-opus-5-5', 1],
  ['claude-sonnet-4-6', 'claude-opus-4-7', 1.28],
  ['claude-opus-4-8', 'claude-sonnet-4-6', 1 / 1.28],
  ['claude-opus-4-8', 'gpt-5.4', 1],
])('with calls on %s alone, %s usually counts %f times the tokens', async (from, to, ratio) => {
  const home = homeWith(reading('s', from, 2000));
  const { replayed } = await home.ask('sessionSavings', { session: 's', levers: [`model=${to}`] });
  expect(replayed.threads[0].calls[0].tokens).toBe(Math.round(20_000 * ratio));
});

test('the main model and the subagent model each move their own threads', async () => {
  const subagent = (agentId, options) =>
    new GrowingLog('s', { agentId, isSidechain: true, day: 0.01, ...options }).at(100_000);
  const main = new GrowingLog('s').at(10_000);
  main.tool('Agent', { model: 'opus' }, { toolUseResult: { agentId: 'named' }, ...main.usageAt(10_000) });
  const explorer = subagent('explorer');
  const home = homeWith(
    main,
    subagent('plain'),
    subagent('named'),
    explorer,
    subagent('own', { model: 'claude-opus-4-8' }),
  );
  home.write(explorer.file.replace('.jsonl', '.meta.json'), JSON.stringify({ agentType: 'Explore' }));
  expect((await home.tried('subagent-model=claude-haiku-4-5')).saving.usual).toBeCloseTo(
    usd(100, 6.25 - 1.25 / 1.28),
    5,
  );
  expect((await home.tried('model=claude-haiku-4-5')).saving.usual).toBeCloseTo(usd(10, 6.75 - 1.35 / 1.28), 5);
});

test('the standard tier has one figure', async () => {
  const home = homeWith(new GrowingLog('s', { speed: 'fast' }).at(100_000));
  expect((await home.tried('standard-tier')).saving).toEqual(exactly(usd(100, 6.25)));
});

test('the longer cache costs more to write, and spares the rebuild after a short break only', async () => {
  const log = new GrowingLog('s').at(100_000);
  log.wait(20 * MINUTE).at(100_000, { cached: 0 });
  log.wait(90 * MINUTE).at(100_000, { cached: 0 });
  expect((await homeWith(log).tried('cache-life=1h')).saving).toEqual(
    exactly(usd(100, 6.25 - 0.5) - usd(200, 10 - 6.25)),
  );
});

test('the shorter cache costs less to write, and is rebuilt after a short break', async () => {
  const log = new GrowingLog('s', { life: '1h' }).at(100_000).at(100_000);
  log.wait(20 * MINUTE).at(100_000);
  expect((await homeWith(log).tried('cache-life=5m')).saving).toEqual(
    exactly(usd(100, 10 - 6.25) - usd(100, 6.25 - 0.5)),
  );
});

test('a tool that is turned off is neither written nor read', async () => {
  const home = homeWith(new GrowingLog('s').offer({ Workflow: 3000, Bash: 1000 }).at(20_000).at(21_000).at(22_000));
  expect((await home.tried('starting-context=tool:Workflow')).saving).toEqual(exactly(usd(3, 6.25) + 2 * usd(3, 0.5)));
});

test('cut shell output is carried less until the next compaction', async () => {
  const log = new GrowingLog('s');
  log.bash('npm test', { result: 'x'.repeat(4 * 7000), ...log.usageAt(20_000) });
  log.tool('Read', { file_path: '/a' }, { result: 'x'.repeat(4 * 7000), ...log.usageAt(27_000) });
  log.at(34_000).compact().at(25_000).at(26_000);
  expect((await homeWith(log).tried('output-cap=2000')).saving).toEqual(exactly(usd(5, 6.25) + usd(5, 0.5)));
});

test('compacting before a break reads the warm cache, and rebuilds a small one', async () => {
  const log = new GrowingLog('s').at(20_000).at(200_000);
  log
    .wait(30 * MINUTE)
    .prompt()
    .at(200_000, { cached: 0 });
  const { saving } = await homeWith(log).tried('compact-before-breaks');
  expect(saving.high).toBeCloseTo(usd(200, 6.25) - usd(200, 0.5) - usd(3, 25) - usd(32, 6.25), 6);
});

test("the vendor's own cost is scaled, and calls with no price are left out in the open", async () => {
  const log = new GrowingLog('s').at(100_000);
  log.total({ 'claude-opus-5': { cacheWrite: 100_000, usd: 2 * usd(100, 6.25) } });
  const home = homeWith(log, new GrowingLog('other', { model: 'house-model' }).at(50_000));
  const { saving, leftOut } = await home.tried('model=claude-opus-5-5');
  expect(saving.high).toBeCloseTo(2 * usd(100, 6.25 - 5), 6);
  expect(leftOut.calls).toBe(1);
});

test('a selection that cuts a session counts only its own calls, in the context that the others built', async () => {
  const log = longSession()
    .wait(24 * 60 * MINUTE)
    .at(210_000);
  const { saving } = await homeWith(log).ask('trySavings', {
    levers: ['compact-at=200k'],
    filter: { since: '2026-11-04' },
  });
  expect(saving.high).toBeCloseTo(usd(210 - 32, 0.5), 6);
});

test.each([
  ['compact', /is no lever/],
  ['compact-at=lots', /takes a number of tokens/],
  ['compact-at=', /takes a number of tokens/],
  ['model=house-model', /a model with a known price/],
  ['cache-life=2h', /5m or 1h/],
  ['standard-tier=yes', /takes no value/],
])('%s is a wrong call', async (lever, message) => {
  const { status, stderr } = await homeWith(longSession()).cli('savings', '--try', lever);
  expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
});
