import { EventEmitter } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Watcher } from '../../../src/ingest/watcher';
import { ClaudeLog } from '../../support/claude-log';
import { CodexLog } from '../../support/codex-log';
import { scratchHome } from '../../support/home';
import { runSql } from '../../support/sqlite';
import { databaseIn, reply, session, store } from '../readers/opencode-log';

const eventually = (ask) => expect.poll(ask, { timeout: 15_000 });

/** A window that watches the home, and whose next search of its own accord is a minute away. */
async function watching(home, platform = process.platform) {
  const engine = await home.engine();
  Object.defineProperty(engine.history, 'searchMs', { get: () => Infinity, set() {} });
  const refresh = vi.spyOn(engine.ingester, 'refresh');
  const onSettled = vi.fn();
  const asPlatform = vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  const watcher = new Watcher(engine.ingester, { onSettled, onFault: (error) => expect.unreachable(error) });
  asPlatform.mockRestore();
  onTestFinished(() => watcher.dispose());
  await eventually(() => onSettled.mock.calls.length).toBeGreaterThan(0);
  return { engine, refresh, calls: () => eventually(async () => (await engine.ask('summary', {})).totals.calls) };
}

/** Puts watchers that report only what the test tells them in place of the system's. Returns the open ones. */
function silentWatchers() {
  const open = new Map();
  vi.spyOn(fs, 'watch').mockImplementation((folder, { recursive }, report) => {
    open.set(folder, { recursive, report });
    return Object.assign(new EventEmitter(), { close: () => open.delete(folder) });
  });
  return open;
}

test.each(['.claude', '.claude/projects', '.claude/projects/-work-shop', '.claude/projects/-work-shop/session.jsonl'])(
  'growth is heard without a poll, also after %s was made anew',
  async (removed) => {
    const home = scratchHome();
    const log = new ClaudeLog().prompt().call().saveIn(home);
    const { engine, calls } = await watching(home);
    home.append(log.file, log.call().records.slice(-1));
    await calls().toBe(2);
    home.remove(removed);
    await eventually(() => engine.history.found.sources.size).toBe(0);
    log.call().saveIn(home);
    await calls().toBe(3);
    home.append(log.file, log.call().records.slice(-1));
    await calls().toBe(4);
  },
);

test("an agent's first log is found without a poll, though its folders appear one by one", async () => {
  const home = scratchHome();
  const { engine, refresh, calls } = await watching(home);
  home.write('.claude/settings.json', '{}');
  await eventually(() => refresh.mock.calls.length).toBeGreaterThan(1);
  fs.mkdirSync(path.join(home.path, '.claude/projects/-work-shop'), { recursive: true });
  await eventually(() => engine.history.found.folders.size).toBe(2);
  new ClaudeLog().prompt().call().saveIn(home);
  await calls().toBe(1);
});

test('a setting that is saved before there is any history starts a search, without a poll', async () => {
  const home = scratchHome();
  const { engine, refresh } = await watching(home);
  expect(fs.existsSync(home.store)).toBe(false);
  refresh.mockClear();
  await engine.ask('addHome', { folder: scratchHome().path });
  await eventually(() => refresh.mock.calls.filter(([{ only }]) => !only).length).toBeGreaterThan(0);
});

test.runIf(process.platform === 'linux')('a new, empty folder gets a watcher though all are in use', async () => {
  const home = scratchHome();
  for (let i = 0; i < 410; i++) fs.utimesSync(home.write(`.claude/projects/p${i}/s.jsonl`, ''), 1000, 1000);
  const { engine, calls } = await watching(home);
  const folder = path.join(home.path, '.claude/projects/-work-shop');
  fs.mkdirSync(folder);
  await eventually(() => engine.history.found.folders.has(folder)).toBe(true);
  await new Promise((resolve) => setTimeout(resolve, 500));
  new ClaudeLog().prompt().call().saveIn(home);
  await calls().toBe(1);
});

describe('where no append to an open file is reported, as on macOS', () => {
  test('a live log and a live database are followed, without a search', async () => {
    silentWatchers();
    const home = scratchHome();
    const log = new ClaudeLog().prompt().call().saveIn(home);
    store['version 1'](home, [session('ses_a', [reply('msg_1', 1, [])])]);
    const { refresh, calls } = await watching(home, 'darwin');
    refresh.mockClear();
    home.append(log.file, log.call().records.slice(-1));
    await calls().toBe(3);
    store['version 1'](home, [session('ses_b', [reply('msg_2', 2, [])])]);
    await calls().toBe(4);
    expect(refresh.mock.calls.filter(([{ only }]) => !only)).toEqual([]);
  });

  test('a log that has long been quiet is not looked at', async () => {
    silentWatchers();
    const home = scratchHome();
    const [old, live] = ['old', 'live'].map((id) =>
      path.join(home.path, new ClaudeLog(id).prompt().call().saveIn(home).file),
    );
    fs.utimesSync(old, 1000, 1000);
    await watching(home, 'darwin');
    const stat = vi.spyOn(fs, 'statSync');
    await eventually(() => stat.mock.calls.flat()).toContain(live);
    expect(stat.mock.calls.flat()).not.toContain(old);
  });
});

describe('on Windows', () => {
  test('each root has one recursive watcher, whose news of folders that hold no logs is passed over', async () => {
    const open = silentWatchers();
    const home = scratchHome();
    new ClaudeLog().prompt().call().saveIn(home);
    new CodexLog(100).prompt('Go').saveIn(home);
    const { refresh, calls } = await watching(home, 'win32');
    const [claude, codex] = ['.claude/projects', '.codex'].map((root) => path.join(home.path, root));
    expect(Array.from(open, ([folder, { recursive }]) => [folder, recursive]).sort()).toEqual([
      [claude, true],
      [codex, true],
      [home.store, false],
    ]);

    refresh.mockClear();
    open.get(codex).report('rename', path.join('worktrees', 'shop', 'index.js'));
    await new Promise((resolve) => setTimeout(resolve, 100));
    expect(refresh).not.toHaveBeenCalled();
    const { file } = new ClaudeLog('second').prompt().call().saveIn(home);
    open.get(claude).report('rename', path.relative(claude, path.join(home.path, file)));
    await calls().toBe(2);
  });

  test('the watcher of a deleted folder, which would report it for ever, is closed at once', async () => {
    const open = silentWatchers();
    const home = scratchHome();
    new ClaudeLog().prompt().call().saveIn(home);
    await watching(home, 'win32');
    for (const folder of [path.join(home.path, '.claude/projects'), home.store]) {
      open.get(folder).report('rename', String.raw`\\?\C:\Users\me\deleted`);
      expect(open.has(folder)).toBe(false);
    }
  });

  test('a -wal that is rewritten at the same size and time is read, commit by commit', async () => {
    vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    const home = scratchHome();
    const database = databaseIn(home);
    store['version 1'](home, [session('ses_0', [reply('msg_0', 0, [])])]);
    // Leaves a long log whose next write starts it over.
    runSql(database, 'CREATE TABLE pad AS SELECT zeroblob(500000); PRAGMA wal_checkpoint; DROP TABLE event;', {
      wal: true,
    });
    const files = [database, `${database}-wal`];
    const freeze = () => files.map((file) => (fs.utimesSync(file, 1000, 1000), fs.statSync(file).size));
    const sizes = freeze();
    expect((await home.totals()).calls).toBe(1);
    for (const i of [1, 2, 3]) {
      store['version 1'](home, [session(`ses_${i}`, [reply(`msg_${i}`, i, [])])]);
      expect(freeze()).toEqual(sizes);
      expect((await home.totals()).calls).toBe(1 + i);
    }
  });
});
