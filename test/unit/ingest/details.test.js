import { expect, onTestFinished, test, vi } from 'vitest';
import { forget } from '../../../src/actions/forget';
import { Engine } from '../../../src/engine/engine';
import { Watcher } from '../../../src/ingest/watcher';
import { lackingDetails } from '../../../src/rollups';
import { encodeRollups, rollupPack } from '../../../src/rollups/packs';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

const withoutDetails = ({ history }) =>
  lackingDetails(history.store.rollupPacks)
    .map(({ key }) => key)
    .sort();

/** A session with a loop of retries, and one with nothing to find. */
function homeWithLoop() {
  const home = scratchHome();
  const log = new ClaudeLog('loop').prompt();
  const fail = () => log.bash('npm test', { exit: 1 });
  for (let i = 0; i < 4; i++) fail();
  log.saveIn(home);
  new ClaudeLog('plain').prompt().call().saveIn(home);
  return { home, log };
}

test("totals, limits and the status bar's figures make no details", async () => {
  const engine = await homeWithLoop().home.engine();
  for (const query of ['summary', 'blocks', 'limits', 'budgetAlerts']) await engine.ask(query, {});
  const { current } = await engine.ask('status', { folders: ['/work/shop'] });
  expect(current.contextTokens).toBeGreaterThan(0);
  expect(withoutDetails(engine)).toEqual(['claude-code:loop', 'claude-code:plain']);
});

test('details are made when first needed, are kept for the next process, and change no total', async () => {
  const { home } = homeWithLoop();
  const totals = await home.ask('summary');
  expect(await home.ask('topFinding', { session: 'claude-code:loop' })).toMatchObject({ kind: 'retry-loop' });
  expect(withoutDetails(await home.engine())).toEqual([]);
  expect(await home.ask('summary')).toEqual(totals);
});

test('details that come later are the same as those made along with the read', async () => {
  const { home } = homeWithLoop();
  const later = await home.engine({ store: null });
  const atOnce = new Engine(later.history.options);
  await atOnce.refresh({ depth: 'details' });
  expect(withoutDetails(atOnce)).toEqual([]);
  for (const query of ['sessions', 'waste', 'context'])
    expect(await later.ask(query, {})).toEqual(await atOnce.ask(query, {}));
});

test("a write changes the totals at once, and outdates only that session's details", async () => {
  const { home, log } = homeWithLoop();
  const engine = await home.engine();
  const callsIn = async () => (await engine.ask('diagnose', { session: 'loop' })).session.metrics.assistantMessages;
  const before = await callsIn();
  home.append(log.file, log.call().records.slice(-1));
  await engine.refresh();
  expect((await engine.ask('summary', {})).totals.calls).toBe(before + 2);
  expect(withoutDetails(engine)).toEqual(['claude-code:loop']);
  expect(await callsIn()).toBe(before + 1);
});

test('a watching window makes details unasked, and saves them', async () => {
  const { home } = homeWithLoop();
  const { ingester } = await home.engine();
  const watcher = new Watcher(ingester, { onSettled() {}, onFault: (error) => expect.unreachable(error) });
  onTestFinished(() => watcher.dispose());
  await vi.waitFor(async () => expect(withoutDetails(await home.engine())).toEqual([]), { timeout: 20_000 });
});

test('a window that waits for details takes those that another has made', async () => {
  const { home } = homeWithLoop();
  const engine = await home.engine();
  const makeDetails = vi.spyOn(engine.ingester, 'makeDetails').mockResolvedValue();
  const watcher = new Watcher(engine.ingester, { onSettled() {}, onFault: (error) => expect.unreachable(error) });
  onTestFinished(() => watcher.dispose());
  const waiting = watcher.untilDetailed();
  await home.ask('sessions');
  await waiting;
  makeDetails.mockRestore();
  expect(withoutDetails(engine)).toEqual([]);
});

test('sessions that have nothing to do with a forgotten one are not analysed again', async () => {
  const { home, log } = homeWithLoop();
  log.fork('fork').prompt().call().saveIn(home);
  const engine = await home.engine();
  await engine.ask('sessions', {});
  await forget(engine.history, { sessions: ['claude-code:loop'] });
  expect([...engine.history.rollups.keys()]).toEqual(['claude-code:fork', 'claude-code:plain']);
  expect(withoutDetails(engine)).toEqual(['claude-code:fork']);
});

test('facts that could not be saved are still there for a query that needs details', async () => {
  const { home } = homeWithLoop();
  const engine = await home.engine();
  const elsewhere = scratchHome();
  new ClaudeLog('other').prompt().call().saveIn(elsewhere);
  new ClaudeLog('unsaved').prompt().call().saveIn(home);
  vi.spyOn(engine.history.store, 'save').mockResolvedValue(false);
  await engine.refresh();
  await elsewhere.engine({ store: home.store });
  const { sessions } = await engine.ask('sessions', {});
  expect(sessions.map(({ id }) => id)).toContain('unsaved');
});

test('a rollup that no facts stand behind is dropped when details are made', async () => {
  const engine = await homeWithLoop().home.engine();
  const { store, rollups } = engine.history;
  const { columns, at } = rollups.get('claude-code:plain');
  const stray = { key: 'claude-code:stray', depth: 'totals', rollup: columns.at(at) };
  store.setRollups([...store.rollupPacks, rollupPack(encodeRollups([stray]))]);
  expect((await engine.ask('sessions', {})).total).toBe(2);
});

test('sessions add up in one order, whichever was read or analysed first', async () => {
  const home = scratchHome();
  for (const id of ['c', 'a', 'b']) {
    new ClaudeLog(id).prompt().call().saveIn(home);
    await home.ask(id === 'a' ? 'sessions' : 'summary');
  }
  const { history } = await home.engine();
  expect([...history.rollups.keys()]).toEqual(['claude-code:a', 'claude-code:b', 'claude-code:c']);
});
