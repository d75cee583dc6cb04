import fs from 'node:fs';
import path from 'node:path';
import { parquetReadObjects } from 'hyparquet';
import { describe, expect, test } from 'vitest';
import { RecordWriter } from '../../../src/export/records';
import { readShared } from '../../../src/export/share/read';
import { lackingDetails } from '../../../src/rollups';
import { ClaudeLog } from '../../support/claude-log.js';
import { homeAt, scratchFolder, scratchHome } from '../../support/home.js';
import { exportFrom, like, richHome } from '../../support/portability.js';
import { filesIn, machineOn, monthFilesIn, sessionLog } from '../../support/sharing.js';

/** Ann has a session in October and one in November, and Bob has read both. */
async function annAndBob(annsChoices) {
  const folder = scratchFolder();
  const [ann, bob] = [machineOn(folder, 'Ann'), machineOn(folder, 'Bob')];
  sessionLog('old', { monthsAgo: 1, cwd: '/work/blog' }).saveIn(ann);
  sessionLog('new').saveIn(ann);
  await ann.join(annsChoices);
  const [october, november] = monthFilesIn(folder).map((name) => path.join(folder, name));
  await bob.join();
  return { folder, ann, bob, october, november };
}

const messagesOf = ({ problems }) => problems.map(({ message }) => message).join('\n');
const stampsIn = (folder) => filesIn(folder).map((name) => `${name} ${fs.statSync(path.join(folder, name)).ctimeMs}`);

/** All names and text in a folder. Parquet is compressed, so its rows are read. */
async function textIn(folder) {
  const texts = filesIn(folder).map(async (name) => {
    const bytes = fs.readFileSync(path.join(folder, name));
    const rows = name.endsWith('.parquet') ? await parquetReadObjects({ file: new Uint8Array(bytes).buffer }) : [];
    return [name, bytes, ...rows.flatMap(Object.values)].join('\n');
  });
  return (await Promise.all(texts)).join('\n');
}

/** Changes a file's head, and leaves it sound. */
function rewriteHead(file, changes, target = file) {
  const [head, ...lines] = fs.readFileSync(file, 'utf8').trimEnd().split('\n').slice(0, -1).map(JSON.parse);
  const written = [];
  const records = new RecordWriter((line) => written.push(`${line}\n`));
  for (const { table, ...fields } of [{ ...head, ...changes }, ...lines]) records.add(table, fields);
  records.end();
  fs.writeFileSync(target, written.join(''));
}

const secretLog = (id) =>
  new ClaudeLog(id, { cwd: '/home/PLANTED-user/shop' })
    .prompt('Fix PLANTED-prompt.')
    .line('ai-title', { aiTitle: 'PLANTED-title' })
    .tool('Read', { file_path: '/home/PLANTED-user/shop/src/cart.ts' }, { result: 'PLANTED-content' })
    .tool('Read', { file_path: '/home/PLANTED-user/PLANTED-notes.txt' })
    .tool('Bash', { command: 'grep PLANTED-pattern src' }, { error: 'PLANTED-error' })
    .tool('Bash', { command: 'grep PLANTED-pattern src' }, { error: 'PLANTED-error' })
    .tool('Bash', { command: 'grep PLANTED-pattern src' }, { error: 'PLANTED-error' })
    .call({ text: 'PLANTED-reply' });

describe('a round', () => {
  test("gives a teammate the writer's totals, under their name", async () => {
    const folder = scratchFolder();
    const [ann, bob] = [machineOn(folder, 'Ann', richHome()), machineOn(folder, 'Bob')];
    await ann.join();
    await bob.join();
    const [theirs, here] = [await ann.totals(), await bob.totals({ person: 'Ann' })];
    expect(here).toEqual(like(theirs));
    expect(await bob.calls({ own: true })).toBe(0);
    expect((await bob.ask('sharing')).people).toEqual([
      { person: 'Ann', isOwn: false, machines: 1, updatedAt: expect.closeTo(Date.now(), -6) },
    ]);
  });

  test('rewrites only the month that changed, and nothing if none did', async () => {
    const { folder, ann, bob } = await annAndBob();
    const before = stampsIn(folder);
    expect(await ann.round()).toMatchObject({ written: [], problems: [] });
    expect(await bob.round()).toEqual({ written: [], received: 0, removed: 0, problems: [] });
    expect(stampsIn(folder)).toEqual(before);

    sessionLog('newer').saveIn(ann);
    expect((await ann.round()).written).toEqual(['2026-11']);
    const changed = stampsIn(folder).filter((stamp) => !before.includes(stamp));
    expect(changed).toEqual(Array(6).fill(expect.stringContaining('2026-11')));
    expect((await bob.round()).received).toBe(1);
  });

  test("counts one person's machines as one, also with what they imported before", async () => {
    const folder = scratchFolder();
    const [laptop, server, older] = [machineOn(folder, 'Ann'), machineOn(folder, 'Ann'), scratchHome()];
    sessionLog('here').saveIn(laptop);
    sessionLog('there').saveIn(server);
    sessionLog('imported').saveIn(older);
    await laptop.ask('importHistory', { file: await exportFrom(older) });
    await server.join();
    await laptop.join();
    expect(await laptop.calls({ own: true })).toBe(3);
    expect((await laptop.ask('summary', { by: 'person' })).rows.map(({ key }) => key)).toEqual(['Ann']);
    await server.round();
    expect(await server.ids()).toEqual(['here', 'there']);
  });

  test('can write without reading', async () => {
    const { ann, bob } = await annAndBob({ reads: false });
    sessionLog('bobs').saveIn(bob);
    await bob.round();
    await ann.round();
    expect([await ann.calls(), await bob.calls()]).toEqual([2, 3]);
  });

  test("makes files that the folder's other users can read, in folders that they can add to", async () => {
    const folder = scratchFolder();
    fs.chmodSync(folder, 0o770);
    await machineOn(folder, 'Ann').join();
    const modeOf = (name) => fs.statSync(path.join(folder, name)).mode & 0o777;
    expect([modeOf('machines'), modeOf(monthFilesIn(folder)[0])]).toEqual([0o770, 0o640]);
  });
});

describe('what is shared', () => {
  test('holds no planted text by default, in any file', async () => {
    const folder = scratchFolder();
    const ann = machineOn(folder, 'Ann');
    secretLog('one').saveIn(ann);
    await ann.join();
    const text = await textIn(folder);
    expect(text).toContain('shop/src/cart.ts');
    expect(text).not.toMatch(/planted/i);
    expect(text).not.toContain(ann.path);

    await ann.join({ details: true });
    expect(await textIn(path.join(folder, 'parquet'))).toContain('PLANTED-title');
  });

  test("has details only between a person's own machines", async () => {
    const folder = scratchFolder();
    const [laptop, server, bob] = ['Ann', 'Ann', 'Bob'].map((person) => machineOn(folder, person));
    secretLog('one').saveIn(laptop);
    await laptop.join({ details: true });
    await server.join();
    expect(await textIn(server.store)).toContain('PLANTED-title');

    expect(messagesOf(await bob.join())).toContain('meant for the machines of Ann alone');
    expect(messagesOf(await laptop.round())).toContain('Details are left out');
    await bob.round();
    await server.round();
    expect(await bob.calls()).toBe(await laptop.calls());
    for (const place of [folder, bob.store, server.store]) expect(await textIn(place)).not.toContain('PLANTED');
    await expect(server.join({ details: true })).rejects.toThrow('has files of Bob');
  });

  test('can be some projects, and the others come back when they are shared again', async () => {
    const { folder, ann, bob } = await annAndBob();
    await ann.join({ projects: ['shop'] });
    sessionLog('later', { cwd: '/work/diary' }).saveIn(ann);
    await ann.round();
    expect((await bob.round()).removed).toBe(1);
    expect(await bob.ids()).toEqual(['new']);
    expect(await textIn(folder)).not.toMatch(/blog|diary/);

    await ann.join();
    await bob.round();
    expect(await bob.ids()).toEqual(['later', 'new', 'old']);
  });
});

describe('forgetting', () => {
  test("leaves the folder and the others' stores, and does not come back", async () => {
    const { folder, ann, bob } = await annAndBob();
    expect(await textIn(bob.store)).toContain('blog');
    const damaged = bob.write(path.join(bob.store, 'damaged/1700000000000-manifest.json'), '{');
    expect((await ann.cli('forget', 'old', '--yes')).status).toBe(0);
    await bob.round();
    for (const place of [folder, bob.store]) expect(await textIn(place)).not.toContain('blog');
    expect(fs.existsSync(damaged)).toBe(true);

    await ann.cli('share', '--off');
    await bob.round();
    expect(await bob.ids()).toEqual([]);
    expect(filesIn(path.join(folder, 'parquet'))).toEqual([]);
    await ann.join();
    await bob.round();
    expect(await bob.ids()).toEqual(['new']);
  });

  test("makes a reader analyse only that session's relatives again, and rewrite only the packs that held it", async () => {
    const { folder, ann, bob } = await annAndBob();
    const cat = machineOn(folder, 'Cat');
    sessionLog('new').fork('fork', { marked: false }).prompt('Go on.').call().saveIn(cat);
    await cat.join({ reads: false });
    await bob.round();
    await ann.forget('new');
    await ann.round();

    const { ingester, history } = await bob.engine();
    const packOfFork = () => history.store.chunks().get('claude-code:fork')[0].pack.name;
    await ingester.withRollups('details', async () => {
      const before = packOfFork();
      expect(await readShared(history, {})).toMatchObject({ removed: 1 });
      expect(history.store.staleSessions()).toEqual([]);
      expect(lackingDetails(history.store.rollupPacks).map(({ key }) => key)).toEqual(['claude-code:fork']);
      expect(packOfFork()).toBe(before);
    });
    expect([await bob.calls({ person: 'Ann' }), await bob.calls({ person: 'Cat' })]).toEqual([1, 2]);
  });

  test("of a teammate's session holds only here, and lasts", async () => {
    const { folder, ann, bob } = await annAndBob();
    expect((await bob.cli('forget', 'new', '--yes')).stderr).toContain('forget them on that machine');
    await bob.round();
    sessionLog('newer').saveIn(ann);
    await ann.round();
    await bob.round();
    const cat = machineOn(folder, 'Cat');
    await cat.join();
    expect([await ann.calls(), await bob.calls(), await cat.calls()]).toEqual([3, 2, 3]);
  });

  test('of a project takes it off the list of shared ones, and shares no other', async () => {
    const { ann, bob } = await annAndBob({ projects: ['blog'] });
    await ann.forget('old');
    await ann.round();
    await bob.round();
    expect([(await ann.ask('sharing')).choices.projects, await bob.calls()]).toEqual([[], 0]);
  });

  test("erases a resumed session's earlier part from the others' stores", async () => {
    const { ann, bob } = await annAndBob();
    const log = sessionLog('resumed').tool('Read', { file_path: '/work/shop/earlier.ts' }).saveIn(ann);
    await ann.round();
    await bob.round();
    expect(await textIn(bob.store)).toContain('earlier.ts');
    await ann.forget('resumed');
    log.time = Date.now() + 60_000;
    log.prompt('Go on.').call().saveIn(ann);
    await ann.round();
    await bob.round();
    expect([await ann.calls(), await bob.calls()]).toEqual([3, 3]);
    expect(await textIn(bob.store)).not.toContain('earlier.ts');
  });

  test("is not the removal of a person's imports, which are read again", async () => {
    const { bob } = await annAndBob();
    await bob.ask('forget', { importOf: 'Ann' });
    expect(await bob.calls()).toBe(0);
    await bob.round();
    expect(await bob.calls()).toBe(2);
  });

  test('reaches a folder that is left for another', async () => {
    const { ann, bob } = await annAndBob();
    await ann.join({ folder: scratchFolder() });
    await bob.round();
    expect(await bob.calls()).toBe(0);
  });
});

describe('a bad file', () => {
  const edit = (change) => (file) => fs.writeFileSync(file, change(fs.readFileSync(file, 'utf8')));

  test.each([
    ['cut short', edit((text) => text.slice(0, text.length >> 1))],
    ["isn't a Turnmeter export", edit(() => '')],
    ["checksum doesn't match", edit((text) => text.replace('"input":1000', '"input":1'))],
    ['its schema is version 99', (file) => rewriteHead(file, { schemaVersion: 99 })],
    ['belongs to another machine', (file) => rewriteHead(file, { machine: '0123456789abcdef' })],
    ["wasn't written by sharing", (file) => rewriteHead(file, { number: undefined })],
  ])('is skipped, reported and mended: %s', async (reason, spoil) => {
    const { ann, bob, november } = await annAndBob();
    sessionLog('newer').saveIn(ann);
    await ann.round();
    spoil(november);
    for (let round = 0; round < 2; round++) expect(messagesOf(await bob.round())).toContain(reason);
    expect(await bob.calls()).toBe(2);

    expect(await ann.round()).toMatchObject({ written: ['2026-11'], problems: [] });
    expect((await bob.round()).problems).toEqual([]);
    expect(await bob.calls()).toBe(3);
  });

  test('that is older removes nothing, and brings back nothing', async () => {
    const { ann, bob, november } = await annAndBob();
    const older = fs.readFileSync(november);
    sessionLog('newer').saveIn(ann);
    await ann.forget('new');
    await ann.round();
    await bob.round();
    fs.writeFileSync(november, older);
    expect(messagesOf(await bob.round())).toContain('older than');
    expect(await bob.ids()).toEqual(['newer', 'old']);
  });

  test('that is a conflicted copy is reported and left, and one that is gone removes nothing', async () => {
    const { folder, ann, bob, october, november } = await annAndBob();
    const copy = november.replace('.jsonl', " (Ann's conflicted copy).jsonl");
    fs.renameSync(november, copy);
    fs.rmSync(october);
    expect(messagesOf(await bob.round())).toContain(copy);
    expect(await bob.calls()).toBe(2);

    const table = path.join(folder, filesIn(folder).at(-1));
    fs.copyFileSync(table, `${table}.conflict`);
    const { written, problems } = await ann.round();
    expect(written).toEqual(['2026-10', '2026-11']);
    expect(problems.map((problem) => problem.path)).toEqual([`${table}.conflict`, copy]);
  });

  test("can't remove another machine's sessions", async () => {
    const { folder, ann, bob, november } = await annAndBob();
    const machine = '0123456789abcdef';
    const foreign = path.join(folder, 'machines', machine, '2026-11.jsonl');
    fs.mkdirSync(path.dirname(foreign));
    rewriteHead(november, { machine, person: 'Cat', number: 50 }, foreign);
    await bob.round();
    await ann.round();
    expect([await bob.calls({ person: 'Ann' }), await ann.calls({ own: true })]).toEqual([2, 2]);

    const empty = monthFilesIn(folder).find((name) => !/2026-1[01]/.test(name));
    rewriteHead(path.join(folder, empty), { machine, month: '2026-11', person: 'Cat', number: 51 }, foreign);
    expect((await bob.round()).removed).toBe(1);
    await ann.round();
    expect([await bob.calls(), await ann.calls()]).toEqual([2, 2]);
  });
});

describe('a store', () => {
  const machinesIn = (folder) => fs.readdirSync(path.join(folder, 'machines')).length;

  test('that is copied counts as a new machine, and one that is moved does not', async () => {
    const { folder, ann, bob } = await annAndBob();
    const copy = machineOn(folder, 'Ann');
    fs.cpSync(ann.store, copy.store, { recursive: true, preserveTimestamps: true });
    await copy.forget('new');
    expect(messagesOf(await copy.round())).toContain('counts as a new machine');
    await bob.round();
    expect([machinesIn(folder), await bob.calls()]).toEqual([3, 2]);

    fs.renameSync(ann.store, `${ann.store}-moved`);
    const moved = machineOn(folder, 'Ann', homeAt(ann.path, `${ann.store}-moved`));
    expect(await moved.round()).toMatchObject({ written: [], problems: [] });
  });

  test("that is copied to a teammate doesn't take over the sessions that go on", async () => {
    const { folder, ann, bob } = await annAndBob();
    const cat = machineOn(folder, 'Cat');
    fs.cpSync(ann.store, cat.store, { recursive: true });
    await cat.join();
    await bob.round();
    sessionLog('new').call().saveIn(ann);
    await ann.round();
    await bob.round();
    expect([await bob.calls(), await bob.calls({ person: 'Ann' })]).toEqual([3, 3]);
  });

  test.each([
    ['is restored from a backup', /./],
    ['has lost its packs', /^(?!sharing)/],
  ])('that %s removes nothing, and gets its sessions back', async (_, restored) => {
    const { ann, bob } = await annAndBob();
    const backup = filesIn(ann.store).map((name) => [name, fs.readFileSync(path.join(ann.store, name))]);
    const log = sessionLog('newer');
    log.saveIn(ann);
    await ann.round();
    await bob.round();
    ann.remove(log.file);
    for (const name of filesIn(ann.store).filter((file) => /^(packs|backup)/.test(file)))
      fs.rmSync(path.join(ann.store, name));
    for (const [name, bytes] of backup)
      if (restored.test(name) && !name.endsWith('mark')) fs.writeFileSync(path.join(ann.store, name), bytes);

    expect(messagesOf(await ann.round())).toContain('counts as a new machine');
    await bob.round();
    expect([await ann.calls({ own: true }), await bob.calls()]).toEqual([3, 3]);
  });
});

describe('the folder', () => {
  test('can be missing or unmounted, and nothing is made in its place', async () => {
    const { folder, ann, bob } = await annAndBob();
    const away = path.join(scratchFolder(), 'away');
    fs.renameSync(folder, away);
    sessionLog('newer').saveIn(ann);
    expect(await ann.cli('share')).toMatchObject({ status: 0, stderr: expect.stringContaining('is missing') });
    fs.mkdirSync(folder);
    expect((await ann.round()).problems).toHaveLength(1);
    await bob.round();
    expect([fs.readdirSync(folder), await bob.calls()]).toEqual([[], 2]);

    expect((await ann.cli('share', '--off')).stdout).toContain('still in');
    fs.renameSync(away, folder);
    expect((await ann.cli('share')).stdout).toContain('Sharing is off');
  });
});

describe('the command', () => {
  test('shows what will be shared, and writes nothing until that is confirmed', async () => {
    const folder = path.join(scratchFolder(), 'team');
    const ann = scratchHome();
    sessionLog('one').saveIn(ann);
    sessionLog('two', { cwd: '/work/blog' }).saveIn(ann);
    const args = ['share', folder, '--as', 'Ann', '--only', 'shop'];
    const refused = await ann.cli(...args);
    expect(refused.status).toBe(2);
    expect(refused.stderr).toMatch(/only shop\.\nLeft out: blog[^]*Not shared: titles, prompts[^]*Add --yes/);
    expect([fs.existsSync(folder), (await ann.cli('share')).status]).toEqual([false, 2]);

    expect(JSON.parse((await ann.cli(...args, '--yes', '--json')).stdout).written).toEqual(['2026-11']);
    for (const again of [args, ['share']]) expect((await ann.cli(...again)).stdout).toContain('All is up to date.');
    expect((await ann.cli('share', folder, '--as', 'Ann')).status).toBe(2);
  });

  test.each([
    [['--as', 'Ann', '--since', '7d'], 'no other filter'],
    [['--as', 'Ann', '--only', 'shpo'], 'no sessions in a project "shpo"'],
    [['--as', 'Ann', '--only', 'shop'], 'Give a whole path'],
    [['--as', ' '], "A person's name"],
    [[], '--as'],
  ])('refuses %j', async (args, reason) => {
    const [folder, ann] = [scratchFolder(), scratchHome()];
    for (const place of ['work', 'play']) sessionLog(place, { cwd: `/${place}/shop` }).saveIn(ann);
    const refused = await ann.cli('share', folder, '--yes', ...args);
    expect(refused).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
    expect(fs.readdirSync(folder)).toEqual([]);
  });
});
