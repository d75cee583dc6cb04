import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { installLauncher, updateLauncher } from '../../../src/editor/setup/launcher';
import { scratchHome } from '../../support/home';

function setUp() {
  const home = scratchHome();
  const folder = path.join(home.path, '.local/bin');
  const version = (name) => ({
    node: process.execPath,
    cli: home.write(`it's $here/${name}/cli.js`, `console.log('${name}', process.argv.slice(2).join())`),
  });
  return { folder, version, file: path.join(folder, 'turnmeter') };
}

test.skipIf(process.platform === 'win32')(
  'the launcher follows an update, and explains a missing extension',
  async () => {
    const { folder, version, file } = setUp();
    const run = () => spawnSync(file, ['a b', 'c'], { encoding: 'utf8' });
    const first = version('first');
    await installLauncher(folder, first);
    expect(run().stdout).toBe('first a b,c\n');

    fs.rmSync(first.cli);
    expect(run()).toMatchObject({ status: 1, stderr: expect.stringContaining('Open the editor once') });
    expect(await updateLauncher(folder, { ...version('second'), node: path.join(folder, 'gone') })).toBe(true);
    expect(run().stdout).toBe('second a b,c\n');
  },
);

test("nothing is installed unasked, and another program's file is left alone", async () => {
  const { folder, version, file } = setUp();
  expect([await updateLauncher(folder, version('first')), fs.existsSync(folder)]).toEqual([false, false]);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(file, 'mine');
  await expect(installLauncher(folder, version('first'))).rejects.toThrow('is there already');
  expect([await updateLauncher(folder, version('first')), fs.readFileSync(file, 'utf8')]).toEqual([false, 'mine']);
});
