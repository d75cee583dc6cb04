import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { AGENT_LOGS } from '../../support/agent-logs';
import { ClaudeLog } from '../../support/claude-log';
import { scratchFolder, scratchHome } from '../../support/home';

test('the command works outside the checkout, installed from `npm pack` with no other package', () => {
  const folder = scratchFolder();
  const env = { PATH: process.env.PATH, HOME: folder, TZ: 'UTC', npm_config_update_notifier: 'false' };
  const run = (program, ...args) => execFileSync(program, args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });

  // Packing the checkout itself would build it again, under the other tests.
  for (const name of ['dist', '.npmignore', 'LICENSE', 'src/extension.ts'])
    fs.cpSync(name, path.join(folder, name), { recursive: true });
  const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const [{ filename, files }] = JSON.parse(run('npm', 'pack', '--json'));
  expect(files.map((file) => file.path).filter((name) => !name.startsWith('dist/'))).toEqual([
    'LICENSE',
    'package.json',
  ]);
  run('npm', 'install', '--global', '--offline', '--prefix', 'an install', filename);

  const home = scratchHome();
  new ClaudeLog().prompt().call().saveIn(home);
  AGENT_LOGS['opencode version 1'](home, 'Fix the cart');
  const turnmeter = (...args) => run(path.join(folder, 'an install/bin/turnmeter'), ...args, '--home', home.path);
  expect(JSON.parse(turnmeter('--json')).totals).toMatchObject({ calls: 4, costUsd: expect.closeTo(0.7545) });
  expect(turnmeter('sql', 'SELECT count(*) AS n FROM calls', '--csv').trim().split(/\s+/)).toEqual(['n', '4']);
}, 120_000);
