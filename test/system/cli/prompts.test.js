import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { runCommand } from '../../support/command.js';
import { ClaudeLog } from '../../support/claude-log.js';
import { verdict } from '../../support/judge-server.js';
import { exportFrom } from '../../support/portability.js';
import { DAY, homeWithJobs, JOBS, jobsIn, judgeServer, promptHome } from '../../unit/prompts/support.js';

const recentHome = () => homeWithJobs({ start: Date.now() - DAY });

/** It must not block, since the judge's server is in this process. */
function start(home, args, place = ['--home', home.path, '--store', home.store]) {
  const env = { PATH: process.env.PATH, HOME: home.path, USERPROFILE: home.path, TZ: 'UTC' };
  const child = spawn(process.execPath, ['dist/cli.js', 'prompts', ...args, ...place], { env });
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return Object.assign(
    ended.then(([stdout, stderr, [status]]) => ({ stdout, stderr, status })),
    { child },
  );
}

const json = async (home, args, place) => JSON.parse((await start(home, [...args, '--json'], place)).stdout);

test('a killed run keeps its verdicts and resumes, and a second full run sends nothing', async () => {
  const home = recentHome();
  const server = await judgeServer({
    answer: (_, count) => (count === 1 ? verdict() : (killed.child.kill('SIGKILL'), null)),
  });
  const send = ['judge', '--judge', 'a', '--endpoint', server.endpoint, '--send'];
  const killed = start(home, send);
  expect((await killed).stdout).toBe('');
  expect(jobsIn(server.calls.splice(0))).toEqual([0, 1]);

  server.answer = () => verdict();
  expect(await json(home, send)).toMatchObject({ pending: 0, sent: 2, saved: 2 });
  expect(jobsIn(server.calls)).toEqual([1, 2]);
  server.requests.length = 0;
  expect(await json(home, send)).toMatchObject({ pending: 0, sent: 0, saved: 0 });
  expect(server.requests).toEqual([]);
});

test('from the dry run to the line to change', async () => {
  const home = recentHome();
  const server = await judgeServer({ answer: ({ model }) => verdict({ inScope: model === 'a' ? 'yes' : 'no' }) });
  for (const model of ['a', 'b']) await start(home, ['use', model, '--endpoint', server.endpoint]);
  const { stdout: dry } = await start(home, ['judge', '--request']);
  expect(dry).toContain('3 clusters lack 6 verdicts. A run makes 6 calls, in about 1m.');
  expect(dry).toContain(JOBS[0]);
  expect(await json(home, ['judge'])).toMatchObject({ pending: 6, sent: 0, saved: 0 });
  expect(server.requests).toEqual([]);

  expect((await start(home, ['judge', '--send', '--limit', '2'])).stdout).toContain(
    'Sent 4 requests and saved 4 verdicts. 2 are still lacking.',
  );
  expect(dry).toContain(server.calls[0].text);
  expect((await json(home, ['verdicts'])).clusters[0]).toMatchObject({
    judges: 2,
    inScope: 'no',
    tier: 'low',
    activity: 'review',
  });
  expect((await start(home, ['verdicts', '--compare', '--reasons'])).stdout).toMatch(
    /no\* +low +review +yes \/ low \/ review +no \/ low \/ review[^]*b: The replies are short/,
  );
  expect((await start(home, ['tiers'])).stdout).toContain('--model claude-haiku');
  expect((await start(home, ['report', '--csv'])).stdout).toMatch(
    /^project,person,agent,model,requests,.*\n\/work\/shop,.*,3,3,6000,/,
  );
});

test('an exclusion holds with no store too', async () => {
  const home = recentHome();
  const { endpoint, requests } = await judgeServer();
  const place = ['--home', home.path];
  await start(home, ['exclude', 'shop'], place);
  expect(await json(home, ['judge', '--judge', 'a', '--endpoint', endpoint, '--send'], place)).toMatchObject({
    sent: 0,
  });
  expect(requests).toEqual([]);
  expect((await start(home, ['clusters'], place)).stdout).toContain('[excluded] Script: Review the diff');
});

test('a failure ends with status 1, and a wrong call with 2', async () => {
  const home = recentHome();
  const { endpoint } = await judgeServer({ answer: () => 'No\x1b[2J' });
  expect(await start(home, ['judge', '--judge', 'a', '--endpoint', endpoint, '--send'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('a gave an invalid answer: there is no verdict in "No\\u001b[2J"'),
  });
  const wrong = [
    ['judge', '--send'],
    ['judge', '--limit', '0'],
    ['judge', '--endpoint', 'localhost'],
    ['show', 'zz'],
    ['trust', 'https://a/b'],
  ];
  for (const args of wrong) expect([args, (await start(home, args)).status]).toEqual([args, 2]);
});

test('a summary builds no cluster', () => {
  const home = recentHome();
  expect(runCommand(home, ['summary']).status).toBe(0);
  expect(fs.existsSync(home.file)).toBe(false);
});

test("the request that is shown has the user's own words, though a teammate's cluster comes first", async () => {
  const [home, theirs] = [recentHome(), promptHome()];
  new ClaudeLog('theirs', { time: Date.now() - DAY }).prompt().call({ input: 900_000 }).saveIn(theirs);
  await home.ask('importHistory', { file: await exportFrom(theirs), as: 'teammate' });
  const judge = ['judge', '--judge', 'a', '--endpoint', 'http://localhost:1/v1', '--request'];
  const { clusters, request } = await json(home, judge);
  expect(clusters[0].person).toBe('teammate');
  expect(request).toContain(JOBS[0]);

  const fingerprints = clusters.map(({ fingerprint }) => fingerprint);
  expect(await home.ask('judgeSample', { fingerprints })).toEqual({
    text: request,
    quotes: [JOBS[0]],
    hasExemplar: true,
  });
  const onlyTheirs = await home.ask('judgeSample', { fingerprints: fingerprints.slice(0, 1) });
  expect(onlyTheirs.hasExemplar).toBe(false);
});
