// The engine on its own thread, as the editor runs it.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EngineClient } from '../../../src/engine/client';
import { Engine } from '../../../src/engine/engine';
import { ClaudeLog } from '../../support/claude-log';
import { runCommand } from '../../support/command';
import { scratchFolder, scratchHome } from '../../support/home';

/** `prelude` runs on the engine's thread, before the engine does. */
function clientOn(home, prelude = '') {
  const dist = scratchFolder();
  fs.writeFileSync(
    path.join(dist, 'service.js'),
    `${prelude}\nrequire(${JSON.stringify(path.resolve('dist/service.js'))});`,
  );
  const client = new EngineClient(dist, { ownHome: false, homes: [{ path: home.path }], store: home.store });
  onTestFinished(() => client.dispose());
  const calls = async () => (await client.ask('summary', {})).totals.calls;
  return { client, calls };
}

test('stored figures can be had before any log is read', async () => {
  const home = scratchHome();
  const log = new ClaudeLog().prompt().call().saveIn(home);
  const { history } = await home.engine();
  log.call().saveIn(home);
  const engine = new Engine(history.options);
  await engine.open();
  expect((await engine.ask('summary', {})).totals.calls).toBe(1);
});

test("neither logs nor the store are opened on the caller's thread", async () => {
  const home = scratchHome();
  new ClaudeLog().prompt().call().call().saveIn(home);
  const open = vi.spyOn(fs, 'openSync');
  onTestFinished(() => open.mockRestore());
  const { client, calls } = clientOn(home);
  await once(client, 'settled');
  expect(await calls()).toBe(2);
  expect(open.mock.calls.filter(([file]) => file.startsWith(path.dirname(home.path)))).toEqual([]);
});

test('a thread that crashes in the middle of a save is started again, and nothing is lost', async () => {
  const home = scratchHome();
  const gone = new ClaudeLog('gone').prompt().call().saveIn(home);
  runCommand(home, []);
  home.remove(gone.file);
  new ClaudeLog('live').prompt().call().call().saveIn(home);
  const crashed = JSON.stringify(path.join(scratchFolder(), 'crashed'));
  const { client, calls } = clientOn(
    home,
    `const fs = require('fs');
    if (!fs.existsSync(${crashed})) fs.renameSync = () => {
      fs.writeFileSync(${crashed}, '');
      process.nextTick(() => { throw new Error('Crashed.'); });
      throw new Error('Not renamed.');
    };`,
  );
  const faults = [];
  client.on('fault', (fault) => faults.push(fault));
  await expect.poll(() => faults, { timeout: 20_000 }).toHaveLength(1);
  // As if the seconds had passed after which a lock counts as stale.
  if (fs.existsSync(`${home.store}/lock`)) fs.utimesSync(`${home.store}/lock`, 1, 1);
  await once(client, 'settled');
  expect(await calls()).toBe(3);
  home.remove('.claude');
  expect((await home.totals()).calls).toBe(3);
});
