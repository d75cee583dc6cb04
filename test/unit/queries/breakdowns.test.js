import { expect, test, vi } from 'vitest';
import { breakdownOf } from '../../../src/analysis/breakdown';
import { Engine } from '../../../src/engine/engine';
import { select } from '../../../src/queries/selection';
import { ClaudeLog, START } from '../../support/claude-log';
import { scratchHome } from '../../support/home';
import { exportFrom } from '../../support/portability';

const DAY = 86_400_000;
const OPUS = 'claude-opus-4-6';

/** Two days, two models and two branches, with none of them going with another. */
function mixedLog() {
  const log = new ClaudeLog('mixed').prompt().tool('Read', { file_path: 'a.ts' }, { result: 'x'.repeat(400) });
  log.bash('ls', { input: 1200, model: OPUS }).call({ input: 1300, gitBranch: 'fix' }).wait(DAY).prompt();
  return log.bash('make', { input: 1400, model: OPUS, gitBranch: 'fix' }).call({ input: 1500, model: OPUS });
}

/** Checks a filter's answers against those from the session's facts. Returns whether it took the facts to answer. */
async function needsFacts({ ask, history }, filter) {
  const assemble = vi.spyOn(history, 'sessions');
  const answers = [await ask('context', { filter }), await ask('attribution', { filter, by: 'tool' })];
  await ask('standingCosts', { filter });
  const times = assemble.mock.calls.length;
  assemble.mockRestore();
  const { context, receipt } = breakdownOf(
    await history.session('claude-code:mixed'),
    select(history, filter).includes,
  );
  expect(receipt.tool).not.toEqual([]);
  expect(answers.map(({ rows }) => rows)).toEqual([context, receipt.tool]);
  expect(times).toBeLessThanOrEqual(1);
  return times === 1;
}

test("a model's share of a session is stored, and serves only where nothing else cuts the session", async () => {
  const home = scratchHome();
  mixedLog().saveIn(home);
  const engine = await home.engine();
  expect(await needsFacts(engine, { model: OPUS })).toBe(false);
  expect(await needsFacts(engine, { model: OPUS, since: '2026-11-01' })).toBe(false);
  expect(await needsFacts(engine, { model: OPUS, since: '2026-11-04' })).toBe(true);
  expect(await needsFacts(engine, { model: OPUS, branch: 'fix' })).toBe(true);
  expect(await needsFacts(engine, { branch: 'fix' })).toBe(true);
});

test("an imported session has a branch's share stored too", async () => {
  const [theirs, home] = [scratchHome(), scratchHome()];
  mixedLog().saveIn(theirs);
  await home.ask('importHistory', { file: await exportFrom(theirs, { details: true }), as: 'Ada' });
  const engine = await home.engine();
  expect(await needsFacts(engine, { branch: 'fix' })).toBe(false);
  expect(await needsFacts(engine, { branch: 'fix', model: OPUS })).toBe(true);
  expect(await needsFacts(engine, { branch: 'fix', until: '2026-11-03' })).toBe(true);
});

test('a cut is worked out once, and again when its session has grown', async () => {
  const home = scratchHome();
  const log = mixedLog().saveIn(home);
  const engine = await home.engine();
  const filter = { since: '2026-11-04' };
  expect(await needsFacts(engine, filter)).toBe(true);
  expect(await needsFacts(engine, { ...filter, project: 'shop' })).toBe(false);
  home.append(log.file, log.call({ input: 1600 }).records.slice(-1));
  await engine.refresh();
  expect(await needsFacts(engine, filter)).toBe(true);
});

test('a selection that was kept gives way to the next day and to a new name', async () => {
  const home = scratchHome();
  mixedLog().saveIn(home);
  let now = START;
  const options = { ownHome: false, homes: [{ path: home.path, person: 'Ada' }], store: null, timeZone: 'UTC' };
  const engine = new Engine(options, () => now);
  await engine.refresh();
  const calls = async (filter) => (await engine.ask('summary', { filter })).totals.calls;
  expect([await calls({ since: '1d', until: '1d' }), await calls({ person: 'Ada' })]).toEqual([3, 5]);
  now += DAY;
  expect(await calls({ since: '1d', until: '1d' })).toBe(2);
  expect(await calls({ person: 'Ada' })).toBe(5);
  engine.history.store.namePerson(home.path, 'Grace');
  expect(await calls({ person: 'Ada' })).toBe(0);
});
