import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { START } from '../../support/claude-log.js';
import { verdict } from '../../support/judge-server.js';
import { DAY, homeWithJobs, JOBS, jobsIn, judgeServer, promptHome } from './support.js';

async function exemplarOf(home) {
  const [{ fingerprint }] = await home.clusters();
  return (await home.ask('promptCluster', { fingerprint })).exemplar;
}

/** Three clusters, each with judge `a`'s verdict. `again` runs once more, and returns the new calls. */
async function judgedHome() {
  const home = homeWithJobs();
  const { endpoint, calls } = await judgeServer();
  async function again(judges = ['a']) {
    await home.judge({ judges, endpoint });
    return calls.splice(0);
  }
  expect(jobsIn(await again())).toEqual([0, 1, 2]);
  return { home, again };
}

describe('an exemplar', () => {
  test('is the three prompts nearest the median length, cut, with secrets masked', async () => {
    const home = promptHome();
    const key = `sk-${'Ab1'.repeat(12)}`;
    // The key stands across the cut.
    const padded = (mark, length) => `Sort it. ${mark} ${'x '.repeat(500)}${key} `.padEnd(length, '.');
    home.scripts([padded('A', 1100), padded('B', 1900), padded('C', 2000), padded('D', 2200), padded('E', 9000)]);
    const { prompts } = await exemplarOf(home);
    expect(prompts.map((text) => [text[9], text.length])).toEqual([
      ['C', 1024],
      ['B', 1024],
      ['D', 1024],
    ]);
    expect(prompts[0]).toContain('[secret]');
    expect(fs.readFileSync(home.file, 'latin1')).not.toContain('sk-Ab1');
  });

  test('stays until its cluster has doubled', async () => {
    const home = promptHome();
    home.scripts(['Sort it. One', 'Sort it. Two']);
    const first = await exemplarOf(home);
    home.scripts(['Sort it. Six']);
    expect(await exemplarOf(home)).toEqual(first);
    home.scripts(['Sort it. Ten']);
    expect((await exemplarOf(home)).prompts).toHaveLength(3);
  });

  test('is picked again when its day is pruned, and its words leave the file', async () => {
    const home = promptHome();
    home.scripts(['Sort it. Early words', 'Sort it. Early words']);
    await home.clusters();
    home.scripts(['Sort it. Later words'], { time: START + 50 * DAY });
    home.now = START + 89 * DAY;
    expect((await exemplarOf(home)).prompts).toEqual(['Sort it. Early words']);
    home.now += DAY;
    expect((await exemplarOf(home)).prompts).toEqual(['Sort it. Later words']);
    expect(fs.readFileSync(home.file, 'latin1')).not.toContain('Early words');
  });

  test('outlives its logs, also through a rebuild', async () => {
    const home = promptHome();
    home.scripts(['Sort it. One']);
    await home.clusters();
    home.remove('.claude');
    await home.ask('promptBuild', { rebuild: true });
    expect((await exemplarOf(home)).prompts).toEqual(['Sort it. One']);
  });
});

describe('what is judged again', () => {
  test('nothing, with nothing new', async () => {
    const { again } = await judgedHome();
    expect(await again()).toEqual([]);
  });

  test('everything after a new judge prompt, and nothing on going back to the old one', async () => {
    const { home, again } = await judgedHome();
    home.configure({ judgeScope: 'work on $& payments' });
    expect((await home.clusters()).map(({ judgement }) => judgement)).toEqual([null, null, null]);
    const calls = await again();
    expect(jobsIn(calls)).toEqual([0, 1, 2]);
    expect(calls[0].text).toContain('The scope: work on $& payments');
    home.configure({});
    expect(await again()).toEqual([]);
  });

  test('only the cluster whose exemplar was picked anew', async () => {
    const { home, again } = await judgedHome();
    home.scripts([`${JOBS[1]} It is urgent.`]);
    expect(jobsIn(await again())).toEqual([1]);
  });

  test('every cluster by an added judge, and by it alone', async () => {
    const { again } = await judgedHome();
    expect((await again(['a', 'b'])).map(({ model }) => model)).toEqual(['b', 'b', 'b']);
  });

  test('nothing after a rebuild, even of a cluster that has grown', async () => {
    const { home, again } = await judgedHome();
    home.scripts([`${JOBS[0]} Two.`]);
    await again();
    home.scripts([`${JOBS[0]} Three.`]);
    expect(await home.ask('promptBuild', { rebuild: true })).toMatchObject({ clusters: 3, daysBuilt: 1 });
    expect(await again()).toEqual([]);
  });
});

describe('a build', () => {
  test('covers only new and changed days, and writes nothing when there are none', async () => {
    const home = homeWithJobs();
    home.scripts([JOBS[0]], { time: START - 5 * DAY });
    expect((await home.ask('promptBuild', {})).daysBuilt).toBe(2);
    const { ino, mtimeMs, mode } = fs.statSync(home.file);
    expect((await home.ask('promptBuild', {})).daysBuilt).toBe(0);
    expect(fs.statSync(home.file)).toMatchObject({ ino, mtimeMs });
    if (process.platform !== 'win32') expect(mode & 0o777).toBe(0o600);
    home.scripts([JOBS[0]], { time: START - 5 * DAY });
    expect((await home.ask('promptBuild', {})).daysBuilt).toBe(1);
    expect(home.sql('SELECT requests FROM days ORDER BY day')).toEqual([{ requests: 2 }, { requests: 3 }]);
  });

  test("drops a vanished cluster's verdicts, and no other's", async () => {
    const { home, again } = await judgedHome();
    home.now = START + 80 * DAY;
    home.scripts(['Tidy the imports.'], { time: home.now });
    await again();
    home.now = START + 91 * DAY;
    const answer = await home.ask('promptClusters', {});
    expect(answer).toMatchObject({ retainedSince: '2026-11-05', clusters: [{ judgement: { judges: 1 } }] });
    for (const table of ['verdicts', 'clusters', 'cluster_days', 'exemplars'])
      expect(home.sql(`SELECT fingerprint FROM ${table}`)).toEqual([{ fingerprint: answer.clusters[0].fingerprint }]);
  });

  test.each(['{"promptRetentionDays": "365"}', '{"promptRetentionDays": 365'])(
    'drops nothing over %s',
    async (text) => {
      const { home } = await judgedHome();
      home.now = START + 200 * DAY;
      home.configure(text);
      await expect(home.clusters()).rejects.toThrow(/turnmeter\.json.*waits until that is mended/);
      home.configure({ promptRetentionDays: 365 });
      expect((await home.ask('promptClusters', {})).totals.judged).toBe(3);
    },
  );

  test('sets a damaged file aside and says so, and leaves a newer one alone', async () => {
    const home = homeWithJobs();
    await home.clusters();
    const cut = fs.readFileSync(home.file).subarray(0, 9000);
    fs.writeFileSync(home.file, cut);
    const { clusters, damaged } = await home.ask('promptClusters', {});
    expect(clusters).toHaveLength(3);
    expect(fs.readFileSync(damaged[0])).toEqual(cut);

    execFileSync('sqlite3', [home.file, 'PRAGMA user_version = 99']);
    const newer = fs.readFileSync(home.file);
    await expect(home.clusters()).rejects.toThrow(/newer Turnmeter/);
    expect(fs.readFileSync(home.file).equals(newer)).toBe(true);
  });

  test('two runs at once keep the verdicts of both', async () => {
    const home = homeWithJobs();
    const { endpoint } = await judgeServer();
    await home.clusters();
    await Promise.all(['a', 'b'].map((judge) => home.judge({ judges: [judge], endpoint })));
    expect(home.sql('SELECT judges FROM consensus')).toEqual([{ judges: 2 }, { judges: 2 }, { judges: 2 }]);
  });
});

test('forgetting a session removes its words, and the verdicts that saw them', async () => {
  const home = promptHome();
  const [mixed] = home.scripts(['Sort it. About the merger', 'Sort it. About the weather']);
  const [alone] = home.scripts(['Plan the merger.']);
  home.scripts(['Count the sheep.']);
  const answer = ({ text }) => verdict({ reason: text.includes('merger') ? 'It is about the merger.' : 'Sheep.' });
  await home.judge({ judges: ['a'], endpoint: (await judgeServer({ answer })).endpoint });

  await (await home.engine({ now: home.now })).ask('forget', { sessions: [mixed.key, alone.key] });
  expect(fs.readFileSync(home.file, 'latin1')).not.toContain('merger');
  expect(home.sql('SELECT reason FROM verdicts')).toEqual([{ reason: 'Sheep.' }]);
  expect(home.sql('SELECT text FROM exemplars ORDER BY 1').map(({ text }) => text)).toEqual([
    'Count the sheep.',
    'Sort it. About the weather',
  ]);
  expect(fs.readdirSync(path.dirname(home.file)).filter((name) => name.startsWith('prompts'))).toEqual([
    'prompts.sqlite',
  ]);
});
