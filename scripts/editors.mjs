// Gets a real VS Code for the tests. Each way ends with an editor, or with a failure that says what is missing.
import fs from 'node:fs';
import path from 'node:path';
import { findProgram, installFromCondaForge, npm, ROOT, run } from './programs.mjs';

/** code-server is VS Code with its workbench in a browser. `prefix` is the conda prefix that holds it. */
function codeServerIn(folder, version) {
  const prefix = path.resolve(ROOT, folder);
  return { version, prefix, entry: path.join(prefix, 'share/code-server/out/node/entry.js') };
}

export const CODE_SERVER = codeServerIn(process.env.CODE_SERVER || '.editor', '4.114.0');
export const codeServerPrefix = CODE_SERVER.prefix;

/** Its VS Code is the oldest that `engines` in package.json allows. */
export const OLDEST_CODE_SERVER = codeServerIn('.cache/oldest-editor', '4.99.4');

/** Downloads a desktop VS Code, once. Null where code-server is preferred, or no desktop can be had. */
export async function desktopEditor() {
  if (process.env.CODE_SERVER || fs.existsSync(CODE_SERVER.entry)) return null;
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
export async function installCodeServer({ version, prefix, entry } = CODE_SERVER) {
  if (!fs.existsSync(entry)) installFromCondaForge(`code-server=${version}`, prefix, '430 MB');
  await installChromium();
}
