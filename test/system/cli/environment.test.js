import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ClaudeLog } from '../../support/claude-log.js';
import { runCommand } from '../../support/command.js';
import { scratchHome } from '../../support/home.js';

test("shared home folders are read beside the user's own, and never in a look at other logs", async () => {
  const [home, other] = [scratchHome(), scratchHome()];
  new ClaudeLog().prompt().call().saveIn(other);
  fs.mkdirSync(home.store);
  home.write(path.join(home.store, 'turnmeter.json'), JSON.stringify({ homes: [other.path] }));
  expect((await home.totals()).sessions).toBe(0);
  const env = { HOME: home.path, USERPROFILE: home.path };
  const { stdout } = spawnSync(process.execPath, ['dist/cli.js', '--json', '--store', home.store], { env });
  expect(JSON.parse(stdout).totals.sessions).toBe(1);
});

test.each(['tr_TR', 'ar_EG', 'th_TH'])('days, filters and figures are the same in the language %s', (language) => {
  const home = scratchHome();
  new ClaudeLog('s', { cwd: 'C:\\Work\\INDEX' }).prompt().call({ input: 1_234_567 }).saveIn(home);
  const flags = ['--since', '2026-11-03', '--project', 'index', '--timezone', 'Asia/Kolkata', '--json'];
  const run = (LC_ALL) =>
    JSON.parse(
      spawnSync(process.execPath, ['dist/cli.js', ...flags, '--home', home.path], { env: { HOME: home.path, LC_ALL } })
        .stdout,
    );
  const summary = run(`${language}.UTF-8`);
  expect(summary.rows).toMatchObject([{ key: '2026-11-03', calls: 1 }]);
  expect(summary).toEqual(run('C'));
});

test.skipIf(process.platform !== 'linux').each([
  ['linux', {}, '.local/share/turnmeter'],
  ['linux', { XDG_DATA_HOME: 'data' }, 'data/turnmeter'],
  ['darwin', {}, 'Library/Application Support/turnmeter'],
  ['win32', {}, 'AppData/Local/turnmeter/Data'],
  ['win32', { LOCALAPPDATA: 'local' }, 'local/turnmeter/Data'],
])('on %s with %j, history is kept in %s', (platform, variables, folder) => {
  const home = scratchHome();
  new ClaudeLog().prompt().call().saveIn(home);
  const preload = home.write('platform.cjs', `Object.defineProperty(process, 'platform', { value: '${platform}' });`);
  const env = Object.fromEntries(Object.entries(variables).map(([name, to]) => [name, path.join(home.path, to)]));
  expect(runCommand({ ...home, isOwn: true }, [], { preload, env }).stderr).toBe('');
  expect(fs.readdirSync(path.join(home.path, folder))).toContain('manifest.json');
});

test('the default folder and those of an override add up, and an empty one hides neither', () => {
  const home = scratchHome();
  new ClaudeLog('usual').prompt().call().saveIn(home);
  home.write('moved/projects/p/moved.jsonl', new ClaudeLog('moved').prompt().call().records);
  const env = { CLAUDE_CONFIG_DIR: `${home.path}/empty,${home.path}/moved,${home.path}/.claude` };
  expect(JSON.parse(runCommand({ ...home, isOwn: true }, ['--json'], { env }).stdout).totals.calls).toBe(2);
});

test("the command and its MCP server work in desktop VS Code's Node, which is Electron's", () => {
  const home = scratchHome();
  new ClaudeLog().prompt().call().saveIn(home);
  const preload = home.write(
    'electron.cjs',
    `Object.defineProperty(process.versions, 'electron', { value: '39.2.3' });`,
  );
  const run = (args, input) => runCommand(home, args, { preload, input, env: { ELECTRON_RUN_AS_NODE: '1' } }).stdout;
  expect(JSON.parse(run(['summary', '--json'])).totals.calls).toBe(1);
  expect(run(['statusline'], '{"session_id":"session"}')).toContain('today');
  expect(JSON.parse(run(['mcp'], '{"jsonrpc":"2.0","id":1,"method":"ping"}\n'))).toMatchObject({ id: 1, result: {} });
});

test('a home on a network host that VS Code blocks is not called missing', () => {
  const home = scratchHome();
  const blocked = '//wsl.localhost/Ubuntu/home/me';
  fs.mkdirSync(home.store);
  home.write(path.join(home.store, 'turnmeter.json'), JSON.stringify({ homes: [blocked] }));
  const preload = path.resolve('test/support/blocked-unc.cjs');
  const advice = 'Add wsl.localhost to its setting security.allowedUNCHosts';
  const { stdout } = runCommand({ ...home, isOwn: true }, ['doctor', '--store', home.store], { preload });
  expect(stdout).toContain(advice);
  expect(stdout).toMatch(/Blocked: .*wsl\.localhost/);
  expect(stdout).not.toMatch(/Not there: .*wsl\.localhost/);
  expect(runCommand(home, ['--home', blocked], { preload }).stderr).toContain(advice);
});
