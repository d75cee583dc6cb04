import { expect, test, vi } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

vi.mock('../../../src/analysis/rollup', async (original) => {
  const { totalsRollupOf, withDetails } = await original();
  const failingFor =
    (id, make) =>
    (session, ...rest) => {
      if (session.id === id) throw new Error('Out of range.');
      return make(session, ...rest);
    };
  return {
    totalsRollupOf: failingFor('no-totals', totalsRollupOf),
    withDetails: failingFor('no-details', withDetails),
  };
});

function homeWith(odd) {
  const home = scratchHome();
  for (const id of [odd, 'sound']) new ClaudeLog(id).prompt().call().saveIn(home);
  return home;
}

const FAILED = { failedSources: 1, problems: [{ message: expect.stringContaining('Out of range.') }] };

test("a fault in one session's totals costs only that session, and shows in doctor", async () => {
  const home = homeWith('no-totals');
  expect((await home.ask('sessions')).sessions).toMatchObject([{ id: 'sound' }]);
  expect(await home.totals()).toMatchObject({ calls: 1, unreadableLogs: 1 });
  expect((await home.ask('doctor')).agents[0]).toMatchObject(FAILED);
});

test("a fault in one session's details leaves its totals as they were, and its waste unknown", async () => {
  const home = homeWith('no-details');
  const before = await home.totals();
  expect(before).toMatchObject({ calls: 2, unreadableLogs: 0 });
  const { sessions } = await home.ask('sessions');
  expect(sessions.find(({ id }) => id === 'no-details')).toMatchObject({ wasteUsd: null, outcome: 'unknown' });
  expect(await home.totals()).toEqual(before);
  expect((await home.ask('doctor')).agents[0]).toMatchObject(FAILED);
  for (const query of ['waste', 'context', 'savingsPlan']) await home.ask(query);
});
