import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { claudeCode } from '../../../src/readers/claude-code';
import { FORMAT } from '../../../src/store/manifest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';
import { storeFiles, storeText } from '../../support/store-files';
import { inputOf, withHistory } from '../../support/stores';

afterEach(() => vi.restoreAllMocks());

const failWith = (code) => Object.assign(new Error(code), { code });

describe.each([
  ['cut short', (file) => fs.truncateSync(file, fs.statSync(file).size >> 1)],
  [
    'overwritten with noise',
    (file) =>
      fs.writeFileSync(
        file,
        fs.readFileSync(file).map((byte, i) => byte ^ (i * 37 + 1)),
      ),
  ],
])('a store file that is %s', (_, damage) => {
  test.each([
    ['the facts', /^packs.*facts$/],
    ['the manifest', /^manifest/],
    ['all but the backup', /^(?!backup)/],
  ])('%s: it is set aside and reported, and history comes back', async (__, pattern) => {
    const { home } = await withHistory();
    storeFiles(home, pattern).forEach(damage);
    expect(await inputOf(home)).toBe(1020);
    expect((await home.ask('doctor')).store.problems[0]).toContain('A damaged file was set aside');
    expect((await home.session('claude-code:old')).threads[0].calls).toHaveLength(1);
  });

  test('the rollups: they are made again', async () => {
    const { home } = await withHistory();
    storeFiles(home, /rollups$/).forEach(damage);
    expect((await home.ask('sessions')).sessions).toHaveLength(2);
    expect((await home.ask('context')).rows).not.toEqual([]);
  });
});

test('where every file of the store is lost, what the logs still hold comes back', async () => {
  const { home } = await withHistory();
  for (const file of storeFiles(home)) fs.truncateSync(file, 9);
  expect(await inputOf(home)).toBe(20);
});

test('damage that no everyday query meets is found by doctor', async () => {
  const { home } = await withHistory();
  const [pack] = storeFiles(home, /^packs.*facts$/);
  const whole = fs.readFileSync(pack);
  fs.writeFileSync(pack, Buffer.concat([whole.subarray(0, -1), Buffer.from('?')]));
  expect((await home.ask('doctor')).store.problems).toHaveLength(1);
  expect(fs.readFileSync(pack)).toEqual(whole);
});

test('a store from a newer version is left untouched, and the logs still show', async () => {
  const { home, grow } = await withHistory();
  fs.writeFileSync(path.join(home.store, 'manifest.json'), JSON.stringify({ format: FORMAT + 1 }));
  const before = storeText(home);
  grow();
  const { status, stdout, stderr } = await home.cli('summary', '--json');
  expect([status, JSON.parse(stdout).totals.tokens.input]).toEqual([0, 23]);
  expect(stderr).toContain('newer Turnmeter');
  expect(storeText(home)).toBe(before);
});

test.each([
  ['a full disk', 'writeFileSync', 'ENOSPC'],
  ['a read-only store', 'accessSync', 'EROFS'],
])('with %s it shows figures, says that it cannot save, and loses nothing', async (_, call, code) => {
  const { home, grow } = await withHistory();
  grow();
  vi.spyOn(fs, call).mockImplementation(() => {
    throw failWith(code);
  });
  const engine = await home.engine();
  expect((await engine.ask('summary', {})).totals.tokens.input).toBe(1023);
  expect((await engine.ask('doctor', {})).store.problems).toEqual([expect.stringContaining("can't be saved")]);
  vi.restoreAllMocks();
  expect(await inputOf(home)).toBe(1023);
});

test('a rename that Windows refuses while another process has the file open is tried again', async () => {
  const { home, grow } = await withHistory();
  grow();
  const rename = vi.spyOn(fs, 'renameSync').mockImplementationOnce(() => {
    throw failWith('EPERM');
  });
  expect((await home.engine()).history.store.saveProblem).toBe(null);
  expect(rename.mock.calls[1]).toEqual(rename.mock.calls[0]);
  home.remove('.claude');
  expect(await inputOf(home)).toBe(1023);
});

test('a pack that is lost together with its backup is reported', async () => {
  const { home } = await withHistory();
  storeFiles(home, /^packs.*facts$/).forEach((file) => fs.rmSync(file));
  storeFiles(home, /^backup.*facts$/).forEach((file) => fs.writeFileSync(file, 'noise'));
  expect((await home.ask('doctor')).store.problems).toHaveLength(1);
});

test('a better reader reads whole logs again and keeps vanished calls, and an older one then leaves them be', async () => {
  const { home } = await withHistory();
  const longer = new ClaudeLog('live').prompt('A longer prompt. '.repeat(50)).prompt().call({ input: 7 }).saveIn(home);
  const { version } = claudeCode;
  vi.spyOn(claudeCode, 'version', 'get').mockReturnValue(version + 1);
  expect(await inputOf(home)).toBe(1027);
  vi.restoreAllMocks();
  const open = vi.spyOn(fs, 'openSync');
  expect(await inputOf(home)).toBe(1027);
  expect(open.mock.calls.filter(([file]) => file.endsWith(longer.file))).toEqual([]);
});

test('a lock that a dead process left is taken over', async () => {
  const { home, grow } = await withHistory();
  fs.mkdirSync(path.join(home.store, 'lock'));
  fs.utimesSync(path.join(home.store, 'lock'), 1, 1);
  grow();
  await home.engine();
  home.remove('.claude');
  expect(await inputOf(home)).toBe(1023);
});

test('many small commits are merged, and an engine that missed the merge follows it', async () => {
  const { home, grow } = await withHistory();
  const behind = await home.engine();
  for (let i = 0; i < 30; i++) {
    grow();
    await home.engine();
  }
  expect(storeFiles(home, /^packs/).length).toBeLessThan(18);
  expect((await behind.ask('diagnose', { session: 'live' })).timelines[0].calls).toHaveLength(31);
  home.remove('.claude');
  expect(await inputOf(home)).toBe(1110);
});

test.skipIf(process.platform === 'win32')('the store is private to the user', async () => {
  const { home } = await withHistory();
  expect([home.store, ...storeFiles(home)].filter((file) => fs.statSync(file).mode & 0o077)).toEqual([]);
});

test('doctor says when logs are about to expire and history does not hold them', async () => {
  const home = scratchHome();
  new ClaudeLog().prompt().call().saveIn(home);
  const adviceWith = async (options) =>
    (await home.ask('doctor', {}, { now: Date.now() + 25 * 86_400_000, ...options })).agents[0].advice;
  expect(await adviceWith({})).toEqual([]);
  expect(await adviceWith({ store: null })).toEqual([expect.stringContaining('1 log is within 7 days')]);
});
