import { expect, onTestFinished, test, vi } from 'vitest';
import { readerOf } from '../../../src/readers';
import { AGENT_LOGS } from '../../support/agent-logs';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

test("a reader's fault on one session stops no query, and doctor names the log", async () => {
  const home = scratchHome();
  new ClaudeLog().prompt().call().saveIn(home);
  AGENT_LOGS['copilot-chat document'](home, 'Fix the cart');
  vi.spyOn(await readerOf('copilot-chat').load(), 'refine').mockImplementation(() => {
    throw new Error('Out of order.');
  });
  onTestFinished(() => vi.restoreAllMocks());

  const engine = await home.engine();
  expect((await engine.ask('summary', {})).totals).toMatchObject({ sessions: 1, calls: 1 });
  expect((await engine.ask('sessions', {})).sessions).toMatchObject([{ agent: 'claude-code' }]);
  expect((await engine.ask('doctor', {})).agents.flatMap(({ problems }) => problems)).toEqual([
    {
      source: expect.stringMatching(/s1\.json$/),
      message: expect.stringMatching(/could not be analysed: Out of order\.$/),
    },
  ]);
});

test.each(['', '.'])('a session whose folder is logged as %j has no project', async (cwd) => {
  const home = scratchHome();
  AGENT_LOGS['cline session'](home, 'Fix the cart');
  home.write('.cline/data/sessions/a/a.json', JSON.stringify({ cwd }));
  expect((await home.ask('overview', { stackBy: 'project' })).projects).toMatchObject([{ name: '(no project)' }]);
});
