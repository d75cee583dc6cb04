import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { freshCopy, userEnvironment } from '../../support/checkout';
import { ClaudeLog } from '../../support/claude-log';
import { scratchFolder, scratchHome } from '../../support/home';

test.skipIf(process.platform === 'win32')('the command installs globally from a git URL', { timeout: 600_000 }, () => {
  const [repository, prefix] = [freshCopy(), scratchFolder()];
  const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env: userEnvironment(), stdio: 'pipe' });
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '--no-verify', '--message=Test']])
    run(repository, 'git', ...args);
  run(prefix, 'npm', 'install', '--global', '--prefer-offline', '--prefix', prefix, `git+${pathToFileURL(repository)}`);
  fs.rmSync(repository, { recursive: true });

  expect(fs.readdirSync(path.join(prefix, 'lib/node_modules/turnmeter')).sort()).toEqual([
    'CHANGELOG.md',
    'LICENSE',
    'README.md',
    'dist',
    'package.json',
  ]);
  const home = scratchHome();
  new ClaudeLog().prompt().call().saveIn(home);
  expect(JSON.parse(run(prefix, 'bin/turnmeter', '--json', '--home', home.path)).totals.calls).toBe(1);
});
