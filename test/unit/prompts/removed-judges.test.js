import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { verdict } from '../../support/judge-server.js';
import { judgeServer, promptHome } from './support.js';

/** Judge `a` finds the one cluster easy, and `b` hard, so that only `a` alone gives a saving. */
async function judgedHome({ isListed = true } = {}) {
  const home = promptHome();
  home.scripts(['Label it.'], { model: 'claude-opus-4-8', call: { input: 100_000 } });
  const judges = [];
  for (const [model, tier] of Object.entries({ a: 'low', b: 'high' })) {
    const { endpoint } = await judgeServer({ models: [model], answer: () => verdict({ tier }) });
    judges.push({ model, endpoint });
  }
  if (isListed) home.configure({ judges });
  for (const { model, endpoint } of judges) await home.judge({ judges: [model], endpoint });
  const { ask } = await home.engine({ now: home.now });
  async function tiers() {
    const { clusters, savingUsd } = await ask('promptTiers', {});
    return [clusters.map(({ tier }) => tier), savingUsd > 0];
  }
  const list = (entry, isListed) => ask('changePromptList', { list: 'judges', entry, isListed });
  return { home, judges, tiers, list };
}

test("a removed judge's verdicts set no tier or saving, until it is listed again", async () => {
  const { home, judges, tiers, list } = await judgedHome();
  expect(await tiers()).toEqual([['high'], false]);
  await list(judges[1], false);
  expect(await tiers()).toEqual([['low'], true]);
  expect(home.sql('SELECT judges, tier FROM consensus')).toEqual([{ judges: 1, tier: 'low' }]);
  await list(judges[0], false);
  expect(await tiers()).toEqual([[], false]);
  await list(judges[1], true);
  expect(await tiers()).toEqual([['high'], false]);
});

test('nor do those of one that was taken out of the file by hand', async () => {
  const { home, judges, tiers } = await judgedHome();
  await tiers();
  home.configure({ judges: [judges[0]] });
  expect(await tiers()).toEqual([['low'], true]);
});

test('a judge that was named for one run counts until it is removed, and again after another run', async () => {
  const { home, judges, tiers, list } = await judgedHome({ isListed: false });
  expect(await tiers()).toEqual([['high'], false]);
  await list(judges[1], false);
  expect(await tiers()).toEqual([['low'], true]);
  await home.judge({ judges: ['b'], endpoint: judges[1].endpoint });
  expect(await tiers()).toEqual([['high'], false]);
});

test('a database of the first version keeps its verdicts, and its judges can be removed', async () => {
  const { home, judges, tiers, list } = await judgedHome();
  const firstVersion = `DROP VIEW current_verdicts; DROP TABLE judges; PRAGMA user_version = 1;
    CREATE VIEW current_verdicts AS SELECT * FROM verdicts;`;
  execFileSync('sqlite3', [home.file, firstVersion]);
  await list(judges[1], false);
  expect(await tiers()).toEqual([['low'], true]);
  expect(home.sql('SELECT judge FROM verdicts')).toHaveLength(2);
});
