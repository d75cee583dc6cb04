// WINDOWS_NODE names a script that passes its arguments to Windows' node.exe under Wine, where Z: is the root folder.
// With --home it prints the folder that Wine has as the user's profile.
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { homeAt } from '../support/home';

const { WINDOWS_NODE } = process.env;
if (!WINDOWS_NODE) throw new Error('These tests need WINDOWS_NODE: see docs/releasing.md.');

const USERS = path.dirname(execFileSync(WINDOWS_NODE, ['--home'], { encoding: 'utf8' }).trim());

export function onWindows(file) {
  const whole = path.resolve(file);
  return (whole.startsWith(USERS) ? `C:/users${whole.slice(USERS.length)}` : `Z:${whole}`).replaceAll('/', '\\');
}

/** A Windows user whose name has a space and an accent. It is a scratch home, with ways to run things as that user. */
export function scratchProfile() {
  const folder = fs.mkdtempSync(path.join(USERS, 'Zoë Müller '));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  const env = { ...process.env, LC_ALL: 'C.UTF-8', TEST_PROFILE: onWindows(folder) };
  const node = (...args) =>
    promisify(execFile)(WINDOWS_NODE, ['--require', onWindows('test/windows/as-user.cjs'), ...args], { env });

  /** The command's JSON. It fails if the command warns of anything. */
  async function turnmeter(...args) {
    const { stdout, stderr } = await node(onWindows('dist/cli.js'), ...args, '--timezone', 'UTC', '--json');
    if (stderr.includes('turnmeter:')) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  /** Runs `work` there, from its source text, and gives what it returns. */
  async function run(work, ...args) {
    const script = path.join(folder, 'script.cjs');
    const call = `(${work})(...${JSON.stringify(args)})`;
    fs.writeFileSync(
      script,
      `Promise.resolve(${call}).then((result) => { console.log(JSON.stringify(result)); process.exit(); });`,
    );
    return JSON.parse((await node(onWindows(script))).stdout);
  }

  return { ...homeAt(folder, path.join(folder, 'AppData/Local/turnmeter/Data')), turnmeter, run };
}
