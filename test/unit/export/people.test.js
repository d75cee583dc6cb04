import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ClaudeLog, START } from '../../support/claude-log.js';
import { scratchFolder, scratchHome } from '../../support/home.js';
import { exportFrom } from '../../support/portability.js';

function homeWith(id) {
  const home = scratchHome();
  new ClaudeLog(id).prompt().call().saveIn(home);
  return home;
}

function configure({ store }, settings) {
  fs.mkdirSync(store);
  fs.writeFileSync(path.join(store, 'turnmeter.json'), JSON.stringify(settings));
}

test("a teammate's import stays out of the user's budgets, and a second machine's counts", async () => {
  const home = homeWith('own');
  configure(home, { budgets: { day: 1 } });
  const [{ key: me }] = (await home.ask('summary', { by: 'person' })).rows;
  await home.ask('importHistory', { file: await exportFrom(homeWith('second')), as: me });
  await home.ask('importHistory', { file: await exportFrom(homeWith('theirs')), as: 'teammate' });
  const { today, budgets, blocks } = await home.ask('status', { folders: [] }, { now: START + 60_000 });
  expect([today.calls, (await home.totals()).calls]).toEqual([2, 3]);
  expect(budgets[0].spent.costUsd).toBeCloseTo(0.009, 10);
  expect(blocks.map((block) => block.home).sort()).toEqual([home.path, `import:${me}`].sort());
});

test('the homes setting can name a person', async () => {
  const [home, other] = [scratchHome(), homeWith('other')];
  // Any variable might lead to real logs.
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined);
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home.path);
  onTestFinished(() => vi.unstubAllEnvs());
  configure(home, { homes: [`windows=${other.path}`] });
  const { rows } = await home.ask('summary', { by: 'person' }, { ownHome: true, homes: [] });
  expect(rows).toMatchObject([{ key: 'windows', calls: 1 }]);
});

test("an export holds other people's sessions only if asked, and under their own names", async () => {
  const home = homeWith('own');
  const [{ key: me }] = (await home.ask('summary', { by: 'person' })).rows;
  await home.ask('importHistory', { file: await exportFrom(homeWith('second')), as: me });
  await home.ask('importHistory', { file: await exportFrom(homeWith('theirs')), as: 'teammate' });
  const file = path.join(scratchFolder(), 'export.jsonl');
  async function exported(...options) {
    const { stdout } = await home.cli('export', file, '--force', ...options);
    const rows = fs.readFileSync(file, 'utf8').trimEnd().split('\n').map(JSON.parse);
    const sessions = rows.filter(({ table }) => table === 'facts').map(({ id, person }) => `${id} ${person}`);
    return { stdout, sessions: sessions.sort() };
  }
  expect(await exported('--as', 'desk')).toEqual({
    stdout: expect.stringMatching(/leaves out 1 session imported from other people. Add --everyone/),
    sessions: ['own desk', 'second desk'],
  });
  expect((await exported('--as', 'desk', '--everyone')).sessions).toEqual([
    'own desk',
    'second desk',
    'theirs teammate',
  ]);
  expect((await exported('--person', 'teammate')).sessions).toEqual(['theirs teammate']);
});
