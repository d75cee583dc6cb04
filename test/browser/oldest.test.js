// The packaged extension in the oldest VS Code that `engines` allows.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { engines } from '../../package.json';
import { OLDEST_CODE_SERVER } from '../../scripts/editors.mjs';
import { writeLogs } from '../editor/fixture.js';
import { useEditor } from './harness.js';

let session;
const editor = useEditor({ codeServer: OLDEST_CODE_SERVER, prepare: (folders) => (session = writeLogs(folders)) });

test('it is the release that the manifest names', () => {
  const manifest = path.join(OLDEST_CODE_SERVER.prefix, 'share/code-server/lib/vscode/package.json');
  const { version } = JSON.parse(fs.readFileSync(manifest, 'utf8'));
  expect(`^${version.replace(/\d+$/, '0')}`).toBe(engines.vscode);
});

test('the status bar, the trees and the panel show a session, and follow it', async () => {
  const { window } = editor;
  await expect.poll(() => window.statusBar()).toBe('$1.80 · $1.80 today');
  await window.openSidebar();
  await window.command('Turnmeter: Diagnose current session');
  await expect.poll(() => window.panelText()).toMatch(/Fix the checkout[^]*Retry loop/);
  session.call();
  await expect.poll(() => window.statusBar()).toBe('$2.25 · $2.25 today');
  await expect.poll(() => window.rows('Usage')).toContainEqual(expect.stringContaining('Today | $2.25'));
  await expect.poll(() => window.panelText()).toContain('$2.25');
});
