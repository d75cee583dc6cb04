// Kills during the other work that writes history: a first read of every agent, an import, and forgetting.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { writeEveryAgent } from '../../support/agent-logs';
import { ClaudeLog } from '../../support/claude-log';
import { runCommand } from '../../support/command';
import { scratchHome } from '../../support/home';
import { storeText } from '../../support/store-files';

const KILLS = 10;
const preload = path.resolve('test/support/die-at.cjs');

/** A history of one call whose log is gone. */
async function withHistory() {
  const home = scratchHome();
  const gone = new ClaudeLog('gone').prompt().call().saveIn(home);
  await home.engine();
  home.remove(gone.file);
  return home;
}

const figuresOf = async (home) => (await home.ask('summary', { by: 'agent' })).rows;

/** Kills a command at moments all through its run, each time from the same store, and hands `check` what is left. */
async function afterKills(home, args, check) {
  const start = `${home.store}-at-start`;
  fs.cpSync(home.store, start, { recursive: true });
  function runUntil(moment) {
    fs.rmSync(home.store, { recursive: true });
    fs.cpSync(start, home.store, { recursive: true });
    return runCommand(home, args, {
      preload,
      env: { DIE_AT: moment, DIE_IN: path.dirname(home.store), DIE_COUNT: 'yes' },
    });
  }
  const operations = Number(runUntil(1e9).stderr.split('\n').at(-1));
  const finished = await figuresOf(home);
  for (const [i, within] of fc.sample(fc.noBias(fc.nat(99)), KILLS).entries()) {
    // Squared, as saving comes last and is short.
    const share = 1 - ((i + within / 100) / KILLS) ** 2;
    expect(runUntil(Math.ceil(share * operations)).signal).toBe('SIGKILL');
    // As if the seconds had passed after which a lock counts as stale.
    for (const name of fs.readdirSync(home.store))
      if (name.endsWith('lock')) fs.utimesSync(path.join(home.store, name), 1, 1);
    await check(finished);
    expect((await home.ask('doctor')).store.problems).toEqual([]);
  }
}

describe.skipIf(process.platform === 'win32')('after a kill', { timeout: 180_000 }, () => {
  test("in a first read of every agent's logs, the next run gives what one clean read gives", async () => {
    const home = writeEveryAgent(await withHistory());
    await afterKills(home, [], async (finished) => expect(await figuresOf(home)).toEqual(finished));
  });

  test('in an import, history holds all of it or none', async () => {
    const [home, theirs] = [await withHistory(), scratchHome()];
    for (const id of ['a', 'b']) new ClaudeLog(id).prompt().call().saveIn(theirs);
    const file = path.join(home.path, 'theirs.jsonl');
    runCommand(theirs, ['export', file]);
    new ClaudeLog('live').prompt().call().saveIn(home);
    const seen = new Set();
    await afterKills(home, ['import', file], async () => seen.add((await home.totals()).calls));
    expect([...seen].sort()).toEqual([2, 4]);
  });

  test('in forgetting, the rest is whole, and forgetting again leaves nothing of it', async () => {
    const home = await withHistory();
    new ClaudeLog('private').prompt('The zebra plan').call().saveIn(home);
    await afterKills(home, ['forget', 'private', '--yes'], async (finished) => {
      runCommand(home, ['forget', 'private', '--yes']);
      expect(await figuresOf(home)).toEqual(finished);
      expect(finished).toMatchObject([{ calls: 1 }]);
      expect(storeText(home)).not.toContain('zebra');
    });
  });
});
