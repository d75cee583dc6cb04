// Windows and macOS, as far as Linux can show them.
import fs from 'node:fs';
import path from 'node:path';
import gracefulFs from 'graceful-fs';
import { afterEach, expect, test, vi } from 'vitest';
import { writeEveryAgent } from '../../support/agent-logs';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';
import { logsIn, writeLogs } from '../../support/log-values';

afterEach(() => vi.restoreAllMocks());

const byAgent = async (home) => (await home.ask('summary', { by: 'agent' }, { store: null })).rows;

test("editors' logs are found in the folders of macOS and Windows, and of a server", async () => {
  const home = writeEveryAgent(scratchHome());
  const onLinux = await byAgent(home);
  let from = path.join(home.path, '.config/Code');
  for (const folder of ['Library/Application Support/Code', 'AppData/Roaming/Code - Insiders', '.vscode-server/data']) {
    const to = path.join(home.path, folder);
    fs.mkdirSync(path.dirname(to), { recursive: true });
    fs.renameSync(from, to);
    from = to;
    expect(await byAgent(home), folder).toEqual(onLinux);
  }
  home.remove(from);
  expect((await byAgent(home)).length).toBeLessThan(onLinux.length);
});

test("every agent's Windows folder with a drive letter, spaces and accents is one project", async () => {
  const [clean, home] = [writeEveryAgent(scratchHome()), scratchHome()];
  const onWindows = JSON.stringify(logsIn(clean))
    .replaceAll('file:///work/shop', 'file:///c%3A/Users/Zo%C3%AB/My%20Shop')
    .replace(/\/work\/shop(\/[\w.]+)?/g, (_, file = '') =>
      JSON.stringify(`C:\\Users\\Zoë\\My Shop${file.replace('/', '\\')}`).slice(1, -1),
    );
  writeLogs(home, JSON.parse(onWindows));
  const rowsOf = async (of) => (await of.ask('summary', { by: 'project' })).rows;
  const [shop] = await rowsOf(clean);
  expect(shop.key).toBe('/work/shop');
  expect((await rowsOf(home))[0]).toEqual({ ...shop, key: 'c:/users/zoë/my shop', projectLabel: 'my shop' });
});

/** Windows refuses to replace a file while another process, such as a virus scanner, has it open. */
function refuseRenames(times) {
  const { renameSync } = fs;
  return vi.spyOn(fs, 'renameSync').mockImplementation((...args) => {
    if (times-- > 0) throw Object.assign(new Error('EPERM: operation not permitted, rename'), { code: 'EPERM' });
    renameSync(...args);
  });
}

test('a rename that stays refused leaves history as it was, and says so', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call().saveIn(home);
  await home.engine();
  log.call().saveIn(home);
  refuseRenames(Infinity);
  const engine = await home.engine();
  expect((await engine.ask('summary', {})).totals.calls).toBe(2);
  expect((await engine.ask('doctor', {})).store.problems).toEqual([expect.stringMatching(/can't be saved.*EPERM/)]);
  vi.restoreAllMocks();
  home.remove(log.file);
  expect((await home.totals()).calls).toBe(1);
});

test.each([
  ['setBudget', () => ({ period: 'day', usd: 5 }), 'turnmeter.json'],
  ['exportHistory', ({ store }) => ({ target: path.join(store, 'all.jsonl'), format: 'jsonl' }), 'all.jsonl'],
])('%s outlasts a rename that is refused for a moment', async (query, requestFor, file) => {
  const home = scratchHome();
  new ClaudeLog().prompt().call().saveIn(home);
  const engine = await home.engine();
  await engine.ingester.makeDetails();
  const rename = refuseRenames(2);
  await engine.ask(query, requestFor(home));
  expect(rename).toHaveBeenCalledTimes(3);
  expect(fs.readdirSync(home.store)).toContain(file);
});

/** Windows refuses to make a folder that another process is still removing, and so a contended lock. */
function refuseLocks(code, times) {
  const { mkdir } = gracefulFs;
  return vi.spyOn(gracefulFs, 'mkdir').mockImplementation((folder, done) => {
    if (times-- > 0) done(Object.assign(new Error(`${code}: mkdir`), { code }));
    else mkdir(folder, done);
  });
}

test.each(['EPERM', 'EACCES', 'EBUSY'])('a lock that fails with %s is tried again, but not for ever', async (code) => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call().saveIn(home);
  const mkdir = refuseLocks(code, 3);
  expect((await home.engine()).history.store.warnings()).toEqual([]);
  expect(mkdir).toHaveBeenCalledTimes(4);

  mkdir.mockRestore();
  refuseLocks(code, Infinity);
  log.call().saveIn(home);
  expect((await home.engine()).history.store.warnings()).toEqual([expect.stringContaining(code)]);
});
