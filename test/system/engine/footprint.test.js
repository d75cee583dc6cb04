// What a run opens, leaves behind and takes of the machine.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { AGENT_LOGS } from '../../support/agent-logs';
import { temporaryName } from '../../../src/store/folder';
import { ClaudeLog } from '../../support/claude-log';
import { CodexLog } from '../../support/codex-log';
import { jsonLines, scratchFolder, scratchHome } from '../../support/home';
import { storeFiles } from '../../support/store-files';

const LOGINS = [
  '.claude/.credentials.json',
  '.codex/auth.json',
  '.copilot/config.json',
  '.gemini/oauth_creds.json',
  '.qwen/oauth_creds.json',
  '.pi/agent/auth.json',
  '.local/share/opencode/auth.json',
  '.cline/data/secrets.json',
  '.config/Code/User/globalStorage/state.vscdb',
];

afterEach(() => vi.restoreAllMocks());

function homeOfEveryAgent() {
  const home = scratchHome();
  new ClaudeLog().prompt().call().saveIn(home);
  new CodexLog(100).prompt('Go').script('tools.exec_command({cmd: "ls"})').saveIn(home);
  for (const write of Object.values(AGENT_LOGS)) write(home, 'Fix the cart');
  return home;
}

const stateOf = (folder) =>
  fs.readdirSync(folder, { recursive: true }).map((name) => {
    const { size, mtimeMs, mode } = fs.statSync(path.join(folder, name));
    return [name, size, mtimeMs, mode];
  });

test("no login is opened, no agent's file changes, and only the user can read the store", async () => {
  const home = homeOfEveryAgent();
  const logins = LOGINS.map((name) => home.write(name, '{"token":"made-up"}'));
  const before = stateOf(home.path);
  const spies = ['openSync', 'readFileSync', 'copyFileSync'].map((name) => vi.spyOn(fs, name));
  const engine = await home.engine();
  await engine.ask('doctor', {});
  for (const { key } of (await engine.ask('sessions', {})).sessions) await engine.ask('diagnose', { session: key });

  const opened = spies.flatMap(({ mock }) => mock.calls.map(([file]) => file));
  expect(opened).toContain(path.join(home.path, new ClaudeLog().file));
  expect(opened.filter((file) => logins.includes(file))).toEqual([]);
  expect(stateOf(home.path)).toEqual(before);
  expect(fs.statSync(home.store).mode & 0o077).toBe(0);
  expect(stateOf(home.store).filter(([, , , mode]) => mode & 0o077)).toEqual([]);
});

test('what a crash left in the store goes with the next commit, and a run leaves no temporary file', async () => {
  const home = homeOfEveryAgent();
  await home.engine();
  const left = ['packs/mabcdefg-half.facts', 'backup/mabcdefg-half.facts', 'manifest.json'].map((name) =>
    home.write(path.join(home.store, temporaryName(name)), 'half'),
  );
  new ClaudeLog('later').prompt().call().saveIn(home);
  const TMPDIR = scratchFolder();
  const args = ['dist/cli.js', '--home', home.path, '--store', home.store];
  expect(spawnSync(process.execPath, args, { env: { HOME: home.path, TMPDIR } }).status).toBe(0);
  expect(storeFiles(home).filter((file) => left.includes(file))).toEqual([]);
  expect(fs.readdirSync(TMPDIR)).toEqual([]);
});

test('a log longer than any string is read to its end, in a fraction of its size', () => {
  const MB = 1 << 20;
  const home = scratchHome();
  const { file, records } = new ClaudeLog().prompt().call().call();
  // A sparse file, whose 600 malformed lines take no room on disk.
  const log = fs.openSync(home.write(file, records.slice(0, 2)), 'r+');
  for (let line = 1; line <= 600; line++) fs.writeSync(log, '\n', line * MB);
  fs.closeSync(log);
  home.append(file, jsonLines(records.slice(2)));

  const meter = home.write('meter.cjs', `process.on('exit', () => console.error(process.resourceUsage().maxRSS));`);
  const args = ['--require', meter, 'dist/cli.js', '--json', '--home', home.path];
  const { stdout, stderr } = spawnSync(process.execPath, args, { env: { HOME: home.path }, encoding: 'utf8' });
  expect(JSON.parse(stdout).totals.calls).toBe(2);
  expect(Number(stderr.trim().split('\n').at(-1)) / 1024).toBeLessThan(250);
});
