// Gets a real VS Code for the tests. Each way ends with an editor, or with a failure that says what is missing.
import fs from 'node:fs';
import path from 'node:path';
import { fail, findProgram, npm, ROOT, run } from './programs.mjs';

const CODE_SERVER_PACKAGE = 'code-server=4.114.0';

/** A conda prefix that holds code-server, which is VS Code with its workbench in a browser. */
export const codeServerPrefix = path.resolve(ROOT, process.env.CODE_SERVER || '.editor');
export const codeServerEntry = path.join(codeServerPrefix, 'share/code-server/out/node/entry.js');

/** Downloads a desktop VS Code, once. Null where code-server is preferred, or no desktop can be had. */
export async function desktopEditor() {
  if (process.env.CODE_SERVER || fs.existsSync(codeServerEntry)) return null;
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return null;
  const { downloadAndUnzipVSCode } = await import('@vscode/test-electron');
  return downloadAndUnzipVSCode().catch((error) => {
    console.log(`No desktop VS Code could be downloaded (${error.message}), so code-server takes its place.`);
    return null;
  });
}

export async function findChromium() {
  const { chromium } = await import('playwright-core');
  return (
    process.env.CHROMIUM || findProgram('chromium', 'chromium-browser', 'google-chrome', chromium.executablePath())
  );
}

async function installChromium() {
  if (await findChromium()) return;
  if (process.getuid?.() === 0 && findProgram('apt-get')) {
    run('apt-get', ['update', '-qq']);
    run('apt-get', ['install', '-y', '-qq', 'chromium'], {
      env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
    });
  } else {
    npm(['exec', '--', 'playwright-core', 'install', 'chromium']);
  }
}

/** Installs code-server and a browser for it, where they are missing. */
export async function installCodeServer() {
  if (!fs.existsSync(codeServerEntry)) {
    const installer =
      findProgram('micromamba', 'mamba', 'conda') ??
      fail('The editor tests need a desktop with a display, or else micromamba on the PATH to install code-server.');
    console.log(`Installing ${CODE_SERVER_PACKAGE} into ${codeServerPrefix} (430 MB)…`);
    run(installer, [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      codeServerPrefix,
      '--channel',
      'conda-forge',
      CODE_SERVER_PACKAGE,
    ]);
  }
  await installChromium();
}
