// What people and their tools do to the store's folder.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { scratchHome } from '../../support/home';
import { filesIn, storeFiles, storeText } from '../../support/store-files';
import { copyStore, forget, inputOf, saveSession } from '../../support/stores';

function put(folder, name, text = 'mine') {
  fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  fs.writeFileSync(path.join(folder, name), text);
}

const problemsOf = async (home) => (await home.ask('doctor')).store.problems;

test.each(['backup/thesis.docx', 'packs/textures.zip', 'manifest.json', 'notes.txt'])(
  'a folder that holds %s and is no store is refused, and stays as it is',
  async (name) => {
    const home = scratchHome();
    new ClaudeLog().prompt().call().saveIn(home);
    put(home.store, name, '{"mine":true}');
    for (const args of [['summary'], ['limits', 'budget', 'day', '5']])
      expect(await home.cli(...args)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('not a Turnmeter store'),
      });
    expect(filesIn(home.store)).toEqual([path.join(home.store, name)]);
  },
);

test("a folder with only settings, or a sync tool's own files, becomes a store", async () => {
  const home = scratchHome();
  for (const name of ['.DS_Store', '.stfolder/marker', 'desktop.ini']) put(home.store, name);
  put(home.store, 'turnmeter.json', '{}');
  await saveSession(home, 'one', 5);
  expect(await inputOf(home)).toBe(5);
});

test("a user's files in a store outlast saves, merges and forgetting", async () => {
  const home = scratchHome();
  await saveSession(home, 'first', 1);
  const own = ['backup/a.txt', 'backup/manifest.json', 'packs/a.facts', 'damaged/a.txt', 'manifest.json.2026', 'a.txt'];
  for (const name of own) put(home.store, name);
  for (let i = 0; i < 9; i++) await saveSession(home, `more-${i}`, 1);
  await forget(home, { session: 'first' });
  expect(own.filter((name) => !fs.existsSync(path.join(home.store, name)))).toEqual([]);
  expect(await problemsOf(home)).toEqual([]);
});

test('an older manifest that is put back loses nothing, also after its packs were merged', async () => {
  const home = scratchHome();
  const file = path.join(home.store, 'manifest.json');
  await saveSession(home, 'first', 1);
  const old = fs.readFileSync(file);
  for (let i = 0; i < 20; i++) await saveSession(home, `more-${i}`, 1);
  fs.writeFileSync(file, old);
  expect([await inputOf(home), await problemsOf(home)]).toEqual([21, []]);
});

test('a pack that is missing is warned of, and taken back when it comes, whole or bit by bit', async () => {
  const [source, home] = [scratchHome(), scratchHome()];
  await saveSession(source, 'first', 1);
  const [late] = storeFiles(source, /^packs.*facts$/).map((file) => path.relative(source.store, file));
  await saveSession(source, 'second', 2);
  copyStore(source, home, (name) => !name.endsWith(path.basename(late)));
  expect((await home.cli('summary')).stderr).toContain('Part of history is missing');
  await saveSession(home, 'third', 4);
  expect(await inputOf(home)).toBe(6);

  const bytes = fs.readFileSync(path.join(source.store, late));
  put(home.store, late, bytes.subarray(0, 100));
  expect(await inputOf(home)).toBe(6);
  fs.appendFileSync(path.join(home.store, late), bytes.subarray(100));
  expect([await inputOf(home), await problemsOf(home)]).toEqual([7, []]);
});

test('one store copied into another gives their union, less what either forgot', async () => {
  const [one, other] = [scratchHome(), scratchHome()];
  await saveSession(one, 'zebra', 1);
  await saveSession(one, 'yak', 2);
  copyStore(one, other);
  await saveSession(one, 'only-here', 4);
  await saveSession(other, 'only-there', 8);
  await forget(one, { session: 'zebra' });
  await forget(other, { session: 'yak' });
  copyStore(other, one);
  expect([await inputOf(one), await problemsOf(one)]).toEqual([12, []]);
  expect(storeText(one)).not.toMatch(/Work on (zebra|yak)/);
});

test("people's names outlast the manifest", async () => {
  const home = scratchHome();
  new ClaudeLog().prompt().call().saveIn(home);
  await home.engine({ homes: [{ path: home.path, person: 'second' }] });
  fs.rmSync(path.join(home.store, 'manifest.json'));
  expect((await home.ask('sessions')).sessions).toMatchObject([{ person: 'second' }]);
});

test('a lock that is dated in the future is stale', async () => {
  const home = scratchHome();
  await saveSession(home, 'first', 1);
  const later = new Date(Date.now() + 3_600_000);
  fs.mkdirSync(path.join(home.store, 'lock'));
  fs.utimesSync(path.join(home.store, 'lock'), later, later);
  await saveSession(home, 'second', 2);
  expect(await inputOf(home)).toBe(3);
});

test("while part of a copy is on its way, an old forgetting takes none of that part's fixes", async () => {
  const [source, home] = [scratchHome(), scratchHome()];
  await saveSession(source, 'zebra', 1);
  await forget(source, { session: 'zebra' });
  const early = storeFiles(source, /facts$/).map((file) => path.basename(file));
  await saveSession(source, 'late', 2, { cwd: '/work/late' });
  const late = storeFiles(source, /facts$/).filter((file) => !early.includes(path.basename(file)));
  await saveSession(source, 'last', 4);
  await source.ask('recordFix', {
    project: '/work/late',
    root: '/work/late',
    file: 'a.md',
    line: 'Wait.',
    kind: 'poll-loop',
  });
  const applied = { time: 1, lever: 'compact-at', agent: 'claude-code', scope: 'project', entries: [], undo: [] };
  put(source.store, 'savings.json', JSON.stringify([{ ...applied, folder: '/work/late' }]));
  copyStore(source, home, (name) => name !== 'manifest.json' && !late.includes(path.join(source.store, name)));
  expect(await inputOf(home)).toBe(4);
  expect(fs.readFileSync(path.join(home.store, 'fixes.json'), 'utf8')).toContain('/work/late');
  expect(fs.readFileSync(path.join(home.store, 'savings.json'), 'utf8')).toContain('/work/late');
});

test("a sync tool's file in a stale lock stops no save, and its copy of a pack is told of", async () => {
  const home = scratchHome();
  await saveSession(home, 'first', 1);
  put(home.store, 'lock/desktop.ini');
  fs.utimesSync(path.join(home.store, 'lock'), 1, 1);
  const [pack] = storeFiles(home, /^packs.*facts$/);
  fs.copyFileSync(pack, pack.replace(/\.facts$/, ' 2.facts'));
  await saveSession(home, 'second', 2);
  expect([await inputOf(home), await problemsOf(home)]).toEqual([3, [expect.stringContaining(' 2.facts')]]);
});
