// An editor from Snap or Flatpak, as its variables and folders show it.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { factPacksIn } from '../../../src/store/folder';
import { runCommand } from '../../support/command';
import { scratchHome } from '../../support/home';
import { forget, saveSession } from '../../support/stores';

const USUAL = '.local/share/turnmeter';
const SNAP = 'snap/code/182/.local/share';
const FLATPAK = '.var/app/com.visualstudio.code/data';

function setUp() {
  const home = scratchHome();
  const at = (name) => path.join(home.path, name);
  fs.mkdirSync(at('snap/code/182'), { recursive: true });
  fs.symlinkSync('182', at('snap/code/current'));
  const run = (variables, ...args) => {
    const env = Object.fromEntries(Object.entries(variables).map(([name, to]) => [name, at(to)]));
    return runCommand({ ...home, isOwn: true }, [...args, '--json'], { env });
  };
  function totals(variables = {}) {
    const { stdout, stderr } = run(variables);
    expect(stderr).toBe('');
    return JSON.parse(stdout).totals;
  }
  /** Makes a store in the home folder, with one session whose log is gone. */
  async function storeAt(folder, id, input) {
    const other = scratchHome();
    await saveSession(other, id, input);
    fs.cpSync(other.store, at(folder), { recursive: true });
  }
  return { home, at, run, totals, storeAt };
}

describe.runIf(process.platform === 'linux').each([
  ['Snap', SNAP, 'XDG_DATA_HOME_VSCODE_SNAP_ORIG'],
  ['Flatpak', FLATPAK, 'HOST_XDG_DATA_HOME'],
])('under %s', (_, data, usersVariable) => {
  const inEditor = { XDG_DATA_HOME: data };
  const sandboxed = `${data}/turnmeter`;

  test("history is where the terminal has it, also in a data folder of the user's choice", () => {
    const { at, run } = setUp();
    const folderOf = (variables) => JSON.parse(run(variables, 'doctor').stdout).store.folder;
    expect(folderOf(inEditor)).toBe(at(USUAL));
    expect(folderOf({ ...inEditor, [usersVariable]: 'data' })).toBe(at('data/turnmeter'));
    expect(folderOf({ ...inEditor, [usersVariable]: data })).toBe(at(USUAL));
  });

  test.each([
    ['the editor', inEditor],
    ['the terminal', {}],
  ])('%s unites the two histories and their settings, once', async (_, variables) => {
    const { home, at, totals, storeAt } = setUp();
    await storeAt(USUAL, 'terminal', 20);
    await storeAt(sandboxed, 'editor', 1000);
    home.write(`${USUAL}/turnmeter.json`, '{ "budgets": { "day": 5 }, "trustedHosts": ["a.example"] }');
    home.write(`${sandboxed}/turnmeter.json`, '{ "budgets": { "day": 9, "week": 30 }, "trustedHosts": ["b.example"] }');
    expect(totals(variables)).toMatchObject({ sessions: 2, tokens: { input: 1020 } });
    expect(JSON.parse(fs.readFileSync(at(`${USUAL}/turnmeter.json`), 'utf8'))).toEqual({
      budgets: { day: 5, week: 30 },
      trustedHosts: ['a.example', 'b.example'],
    });
    expect(factPacksIn(at(sandboxed))).toEqual([]);

    home.write(`${USUAL}/turnmeter.json`, '{}');
    expect(totals()).toEqual(totals(inEditor));
    expect(fs.readFileSync(at(`${USUAL}/turnmeter.json`), 'utf8')).toBe('{}');
  });
});

describe.runIf(process.platform === 'linux')("a sandbox's store", () => {
  const sandboxed = `${SNAP}/turnmeter`;

  test('of the released format is taken in whole', () => {
    const [moved, direct] = [setUp(), setUp()];
    fs.cpSync('test/stores/format-1', moved.at(sandboxed), { recursive: true });
    fs.cpSync('test/stores/format-1', direct.at(USUAL), { recursive: true });
    expect(direct.totals().calls).toBeGreaterThan(0);
    expect(moved.totals()).toEqual(direct.totals());
  });

  test('does not bring back what was forgotten', async () => {
    const { at, totals } = setUp();
    const other = scratchHome();
    await saveSession(other, 'private', 1000);
    await saveSession(other, 'kept', 20);
    fs.cpSync(other.store, at(sandboxed), { recursive: true });
    await forget(other, { session: 'private' });
    fs.cpSync(other.store, at(USUAL), { recursive: true });
    expect(totals().tokens.input).toBe(20);
  });

  test('stays if it is linked, or the other is only for one run, or cannot take it', async () => {
    const { home, at, run, totals, storeAt } = setUp();
    await storeAt(sandboxed, 'editor', 1000);
    expect(totals({ XDG_DATA_HOME: 'scratch' }).sessions).toBe(0);
    home.write(`${USUAL}/manifest.json`, '{"format":99,"checksum":0}');
    expect(run({}).stderr).toMatch(/could not be moved.*newer Turnmeter/);
    home.remove(USUAL);
    fs.symlinkSync(at(sandboxed), at(USUAL));
    expect([totals().sessions, totals().sessions]).toEqual([1, 1]);
  });
});
