// Faults that the system itself raises, in a process of the built command.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log';
import { runCommand } from '../../support/command';
import { scratchHome } from '../../support/home';
import { machineOn, sessionLog } from '../../support/sharing';
import { storeFiles, storeText } from '../../support/store-files';

const NOBODY = 65534;

/** A stored history of 1,000 input tokens whose log is gone, and 200 more in a log that has not been read. */
async function withHistory() {
  const home = scratchHome();
  const old = new ClaudeLog('old').prompt().call({ input: 1000 }).saveIn(home);
  await home.engine();
  home.remove(old.file);
  const live = new ClaudeLog('live').prompt();
  for (let i = 0; i < 200; i++) live.call({ input: 1 });
  return { home, log: home.write(live.file, live.records) };
}

function expectFigures({ status, stdout }, input) {
  expect([status, JSON.parse(stdout).totals.tokens.input]).toEqual([0, input]);
}

async function expectNothingLost(home) {
  await home.engine();
  home.remove('.claude');
  expect((await home.totals()).tokens.input).toBe(1200);
  expect((await home.ask('doctor')).store.problems).toEqual([]);
}

describe.skipIf(process.platform === 'win32')('where no file can grow', () => {
  const full = (blocks) => ({ limits: [`-f ${blocks}`] });

  test.each([0, 1, 4])(
    'past %i blocks, it shows figures, says that it cannot save, and loses nothing',
    async (blocks) => {
      const { home } = await withHistory();
      const before = storeText(home);
      const run = runCommand(home, ['--json'], full(blocks));
      expectFigures(run, 1200);
      expect(run.stderr).toMatch(/History can't be saved.*EFBIG/);
      expect(storeText(home)).toBe(before);
      await expectNothingLost(home);
    },
  );

  test.each([[['forget', 'old', '--yes']], [['limits', 'budget', 'day', '9']], [['prompts', 'build']]])(
    '%j fails with a message, and changes nothing',
    async (args) => {
      const { home } = await withHistory();
      runCommand(home, ['limits', 'budget', 'day', '5']);
      const before = storeText(home);
      expect(runCommand(home, args, full(0))).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/^turnmeter: .*EFBIG/m),
      });
      expect(storeText(home)).toBe(before);
    },
  );

  test.each(['all.jsonl', 'all.sqlite', 'all'])(
    'an export to %s fails whole, and the one before stays',
    async (name) => {
      const { home } = await withHistory();
      const exports = { store: path.join(home.path, 'exports') };
      const args = ['export', path.join(exports.store, name), '--force'];
      fs.mkdirSync(exports.store);
      expect(runCommand(home, args).status).toBe(0);
      const before = storeText(exports);
      expect(runCommand(home, args, full(8))).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/^turnmeter: .*EFBIG/m),
      });
      expect(storeText(exports)).toBe(before);
    },
  );

  test('an import is not reported as done', async () => {
    const [{ home: theirs }, home] = [await withHistory(), scratchHome()];
    const file = path.join(theirs.path, 'all.jsonl');
    runCommand(theirs, ['export', file]);
    expect(runCommand(home, ['import', file], full(0))).toMatchObject({ status: 1, stdout: '' });
    expect((await home.totals()).calls).toBe(0);
  });
});

describe.skipIf(process.platform === 'win32')('for a user who lacks permission', () => {
  /** Runs the command while `files` have these modes. Root is refused nothing, so it runs as nobody, from a copy. */
  function runWith(home, files, mode, args = ['--json']) {
    const folder = path.dirname(home.path);
    const options = {};
    if (process.getuid() === 0) {
      fs.cpSync('dist', path.join(folder, 'dist'), { recursive: true });
      for (const name of ['.', ...fs.readdirSync(folder, { recursive: true })])
        fs.chownSync(path.join(folder, name), NOBODY, NOBODY);
      Object.assign(options, { uid: NOBODY, gid: NOBODY, cli: path.join(folder, 'dist/cli.js') });
    }
    for (const file of files) fs.chmodSync(file, mode);
    const run = runCommand(home, args, options);
    for (const file of files.toReversed()) fs.chmodSync(file, 0o700);
    return run;
  }

  const allOf = ({ store }) => [
    store,
    ...fs.readdirSync(store, { recursive: true }).map((name) => path.join(store, name)),
  ];

  test.each([
    ['store', allOf],
    ["store's top folder", ({ store }) => [store]],
  ])('a read-only %s shows figures, says that it cannot save, and loses nothing', async (_, filesOf) => {
    const { home } = await withHistory();
    const before = storeText(home);
    const run = runWith(home, filesOf(home), 0o500);
    expectFigures(run, 1200);
    expect(run.stderr).toMatch(/History can't be saved.*EACCES/);
    expect(storeText(home)).toBe(before);
    await expectNothingLost(home);
  });

  test('a read-only shared folder is still read, and costs a notice', async () => {
    const { home } = await withHistory();
    const folder = path.join(home.path, 'team');
    const teammate = machineOn(folder, 'support');
    sessionLog('theirs').saveIn(teammate);
    await teammate.join();
    const run = runWith(home, allOf({ store: folder }), 0o500, ['share', folder, '--as', 'design', '--yes']);
    expect(run).toMatchObject({ status: 0, stderr: expect.stringMatching(/could not be updated.*EACCES/) });
    expect((await home.totals()).tokens.input).toBe(2200);
  });

  test('a store that cannot be read is named in the error, and left as it is', async () => {
    const { home } = await withHistory();
    const before = storeText(home);
    expect(runWith(home, [home.store], 0)).toMatchObject({ status: 1, stderr: expect.stringContaining(home.store) });
    expect(storeText(home)).toBe(before);
  });

  test('packs that cannot be read for a while are not given up as damaged', async () => {
    const { home } = await withHistory();
    runWith(home, storeFiles(home, /facts$/), 0);
    await expectNothingLost(home);
  });

  test('a log that cannot be read shows in doctor, and is read once it can be', async () => {
    const { home, log } = await withHistory();
    const { agents } = JSON.parse(runWith(home, [log], 0, ['doctor', '--json']).stdout);
    expect(agents[0].problems).toMatchObject([{ source: log, message: expect.stringContaining('EACCES') }]);
    await expectNothingLost(home);
  });
});
