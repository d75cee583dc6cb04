import { expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

/** Sessions of over $3, each with a retry loop whose three calls have this many tokens. */
function homeWithLoops(sessions, input, output = 200_000) {
  const home = scratchHome();
  for (let i = 0; i < sessions; i++) {
    const log = new ClaudeLog(`s${i}`).prompt().call({ output });
    for (let attempt = 0; attempt < 3; attempt++) log.bash(`make-${i}`, { exit: 2, input, output: 0 });
    log.saveIn(home);
  }
  return home;
}

test('a cause is one row with its count and total, which is the same in every view', async () => {
  const home = homeWithLoops(30, 30_000);
  const row = { kind: 'retry-loop', count: 30, sessions: 30, costUsd: expect.closeTo(8.1, 8) };
  expect((await home.ask('findingGroups')).groups).toMatchObject([row]);
  expect((await home.ask('overview', { stackBy: 'model' })).findingGroups).toMatchObject([row]);
  expect((await home.ask('wasteReport')).kinds).toMatchObject([{ wasteUsd: row.costUsd }]);

  const { stdout } = await home.cli('waste');
  expect(stdout).toMatch(/^\$8\.10 {2}Retry loop, 30 times in 30 sessions\n/);
  expect(stdout.match(/failed 3 times/g)).toHaveLength(3);
  expect(JSON.parse((await home.cli('waste', '--json')).stdout).findings).toHaveLength(30);
});

test('small findings are folded, until they add up to a habit', async () => {
  expect(await homeWithLoops(5, 10_000).ask('findingGroups')).toMatchObject({ groups: [], folded: { small: 5 } });
  expect(await homeWithLoops(12, 10_000).ask('findingGroups')).toMatchObject({
    groups: [{ listed: 12 }],
    folded: { small: 0 },
  });
  // The same $1.08 is no habit in sessions that cost $180.
  expect(await homeWithLoops(12, 10_000, 1_000_000).ask('findingGroups')).toMatchObject({ groups: [] });
});
