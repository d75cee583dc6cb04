import { expect, test } from 'vitest';
import { groupsOf, jobsOfGroup, shareJobs } from '../../../src/ingest/shared-jobs';
import { indexOf } from '../../../src/rollups/packs';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';

/** Two sessions on their own, and a fork whose log doesn't say that it is one. */
function logs() {
  const parent = new ClaudeLog('parent').prompt().call();
  const fork = parent.fork('fork', { marked: false }).wait(60_000).prompt('Go on.').call();
  return [new ClaudeLog('a').prompt().bash('npm test', { exit: 1 }), new ClaudeLog('b').prompt().call(), parent, fork];
}

test('rollups that were made while reading stand, but for sessions that turn out to have relatives', async () => {
  const [together, oneByOne] = [scratchHome(), scratchHome()];
  for (const log of logs()) {
    log.saveIn(together);
    log.saveIn(oneByOne);
    await oneByOne.engine();
  }
  const { history } = await together.engine();
  const idsIn = (pack) => indexOf(pack).map(({ key }) => key.split(':')[1]);
  expect(history.store.rollupPacks.map((pack) => idsIn(pack).sort())).toEqual([
    ['a', 'b', 'fork', 'parent'],
    ['fork', 'parent'],
  ]);
  expect(await together.totals()).toEqual(await oneByOne.totals());
  expect((await together.totals()).calls).toBe(4);
});

test('each job is in one group, and comes out of shared memory as it went in', () => {
  const jobs = Array.from({ length: 1000 }, (_, index) => ({ index, bytes: Buffer.from(`job ${index}`) }));
  const groups = groupsOf(jobs.length);
  const shared = shareJobs(jobs, groups);
  expect(groups.length).toBeLessThan(300);
  expect(groups.flatMap((_, group) => jobsOfGroup(shared, group))).toEqual(jobs);
});
