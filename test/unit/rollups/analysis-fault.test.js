import { expect, test, vi } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

vi.mock('../../../src/analysis/rollup', async (original) => {
  const { rollupOf } = await original();
  return {
    rollupOf(session) {
      if (session.id === 'odd') throw new Error('Out of range.');
      return rollupOf(session);
    },
  };
});

test('a fault in the analysis of one session costs only that session, and shows in doctor', async () => {
  const home = scratchHome();
  for (const id of ['odd', 'sound']) new ClaudeLog(id).prompt().call().saveIn(home);
  expect((await home.ask('sessions')).sessions).toMatchObject([{ id: 'sound' }]);
  expect((await home.ask('doctor')).agents[0]).toMatchObject({
    failedSources: 1,
    problems: [{ message: expect.stringContaining('Out of range.') }],
  });
});
