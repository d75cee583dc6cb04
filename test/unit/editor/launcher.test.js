import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { batchScript, installLauncher, launcherWord, updateLauncher } from '../../../src/editor/setup/launcher';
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

test('turnmeter.cmd holds only ASCII, or else switches to UTF-8 for the lines that do not, and back', () => {
  const folder = String.raw`C:\Users\Zoë\.local\bin`;
  const cli = String.raw`c:\Users\Zoë\.vscode\100%\cli.js`;
  const usual = batchScript({ node: String.raw`C:\Program Files\Code.exe`, cli }, folder);
  expect(usual).toMatch(/^[ -~\r\n]*$/);
  expect(usual).toContain(String.raw`%TURNMETER_BIN%..\..\.vscode\100%%\cli.js`);
  expect(batchScript({ node: String.raw`D:\Éditeur\Code.exe`, cli }, folder)).toMatch(
    /chcp 65001.*\r\n.*D:\\Éditeur.*\r\n.*\r\nchcp %TURNMETER_PAGE%/,
  );
});

test.each([
  ['darwin', '/Users/Zoë M', `'/Users/Zoë M/bin/turnmeter'`],
  ['win32', String.raw`C:\Users\zoe`, 'C:/Users/zoe/bin/turnmeter.cmd'],
  ['win32', String.raw`C:\Users\Zoë M`, '~/bin/turnmeter.cmd'],
])('on %s a shell starts the launcher of %s as %s', (platform, home, word) =>
  expect(launcherWord(home, 'bin', platform)).toBe(word),
);
