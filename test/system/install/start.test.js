// `npm start` on a fresh copy. It borrows the checkout's packages: `npm test` installs those in the same way.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { findProgram } from '../../../scripts/programs.mjs';
import { freshCopy } from '../../support/checkout';
import { scratchFolder, scratchHome } from '../../support/home';

/** Runs it with no program on the PATH but those that it needs, and `extra` scripts by name. */
function start(extra = {}) {
  const [copy, programs, home] = [freshCopy(), scratchFolder(), scratchHome()];
  fs.symlinkSync(fs.realpathSync('node_modules'), path.join(copy, 'node_modules'));
  for (const name of ['node', 'npm', 'sh']) fs.symlinkSync(findProgram(name), path.join(programs, name));
  for (const [name, script] of Object.entries(extra))
    fs.writeFileSync(path.join(programs, name), script, { mode: 0o755 });
  const env = { PATH: programs, HOME: home.path, npm_config_update_notifier: 'false' };
  const output = execFileSync('npm', ['start'], { cwd: copy, env, encoding: 'utf8', stdio: 'pipe' });
  const vsix = path.join(copy, 'turnmeter.vsix');
  expect(fs.statSync(vsix).size).toBeGreaterThan(100_000);
  return { output, vsix };
}

// On macOS it would find the real editor, which is not on the PATH.
const onLinux = test.runIf(process.platform === 'linux');

onLinux('with VS Code, it installs the extension and opens a window', { timeout: 180_000 }, () => {
  const { output, vsix } = start({ code: '#!/bin/sh\necho "code $*"' });
  expect(output).toContain(`code --install-extension ${vsix} --force\ncode --new-window\n`);
});

onLinux('with no VS Code and no logs, it names the .vsix and shows the sample', { timeout: 180_000 }, () => {
  const { output, vsix } = start();
  expect(output).toContain(vsix);
  expect(output).toMatch(/Sample data[^]*^Total .*\$\d[^]*^Outcome /m);
});
