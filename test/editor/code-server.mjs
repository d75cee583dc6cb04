import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { CODE_SERVER, findChromium } from '../../scripts/editors.mjs';

const QUIET_SETTINGS = {
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'telemetry.telemetryLevel': 'off',
  'workbench.enableExperiments': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

function listeningAddress(server) {
  return new Promise((resolve, reject) => {
    let output = '';
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (chunk) => {
        const address = /listening on http:\/\/([\d.]+:\d+)\//.exec((output += chunk))?.[1];
        if (address) resolve(address);
      });
    }
    server.on('error', reject).on('exit', () => reject(new Error(`code-server ended early:\n${output}`)));
  });
}

/** Starts a VS Code with a new profile on a free loopback port, and a browser with one empty page for it. */
export async function startCodeServer({
  env,
  vsix,
  extensions = [],
  settings,
  trusted = true,
  codeServer = CODE_SERVER,
}) {
  const profile = fs.mkdtempSync(path.join(os.tmpdir(), 'turnmeter-editor-'));
  fs.mkdirSync(path.join(profile, 'User'));
  fs.writeFileSync(path.join(profile, 'User/settings.json'), JSON.stringify({ ...QUIET_SETTINGS, ...settings }));
  for (const folder of extensions)
    fs.cpSync(folder, path.join(profile, 'extensions', path.basename(folder)), { recursive: true });

  // Its own wrapper script would take whichever Node is on the PATH.
  const node = path.join(codeServer.prefix, 'bin/node');
  const common = [
    codeServer.entry,
    `--config=${profile}/config.yaml`,
    `--user-data-dir=${profile}`,
    `--extensions-dir=${profile}/extensions`,
    '--disable-telemetry',
    '--disable-update-check',
  ];
  const options = { env: { ...env, EXTENSIONS_GALLERY: '{}' }, stdio: 'pipe' };
  if (vsix) execFileSync(node, [...common, `--install-extension=${vsix}`], options);
  const serving = ['--auth=none', '--bind-addr=127.0.0.1:0', ...(trusted ? ['--disable-workspace-trust'] : [])];
  const server = spawn(node, [...common, ...serving], { ...options, detached: true });

  function stopServer() {
    process.off('exit', stopServer);
    // The whole group, as the extension host is a child of the server.
    if (server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
    fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
  process.on('exit', stopServer);
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));

  const [address, browser] = await Promise.all([
    listeningAddress(server),
    findChromium().then((executablePath) => chromium.launch({ executablePath })),
  ]);
  const context = await browser.newContext({
    viewport: { width: 1440, height: 1200 },
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  return { address, page: await context.newPage(), stop: () => browser.close().finally(stopServer) };
}
