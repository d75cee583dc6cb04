// Editors and systems that can't be run here, as they look from inside the extension.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { claudeSession, writeLogs } from '../editor/fixture.js';
import { useEditor } from './harness.js';
import { imitating } from './patched-extension.js';

const NOTE = 'chats saved on your local machine are not in these totals';

describe('a fork that lacks or refuses the optional APIs', () => {
  const refusing = `
    const { lm, window } = require('vscode');
    const refuse = () => { throw new Error('Not supported.'); };
    delete lm.registerMcpServerDefinitionProvider;
    lm.registerTool = lm.selectChatModels = window.registerFileDecorationProvider = refuse;`;
  const editor = useEditor({ prepare: writeLogs, ...imitating({ 'extension.js': refusing }) });

  test('still has its figures, its report, its command line and judges at an endpoint', async () => {
    const { window } = editor;
    await expect.poll(() => window.statusBar()).toBe('$1.80 · $1.80 today');
    await window.command('Turnmeter: Open report');
    await expect.poll(() => window.panelText()).toContain('$1.80');
    await window.command('Turnmeter: Set up the command line');
    await window.choice('Status line').waitFor();
    await window.input.press('Escape');
    await window.command('Turnmeter: Add a judge');
    await window.choice('A model at an endpoint').waitFor();
    await window.input.press('Escape');
    expect(await window.notifications()).toEqual([]);
  });
});

describe('a window in WSL', () => {
  const inWsl = `
    process.env.WSL_DISTRO_NAME = 'Ubuntu';
    process.env.PATH += ':' + require('node:os').homedir() + '/mnt/c/Users/Zoë M/AppData/Local/Microsoft/WindowsApps';`;
  const editor = useEditor({
    prepare({ home, workspace }) {
      claudeSession(home, { id: 'wsl', cwd: workspace, title: 'In WSL' }).call();
      claudeSession(path.join(home, 'mnt/c/Users/Zoë M'), {
        id: 'windows',
        cwd: 'C:\\blog',
        title: 'On Windows',
      }).call();
    },
    ...imitating({ 'extension.js': inWsl }),
  });
  const usage = () => expect.poll(() => editor.window.view('Usage').innerText());

  test('says beside each of its totals that local chats are not in them', async () => {
    const { window } = editor;
    await window.openSidebar();
    await usage().toContain(NOTE);
    expect((await window.hover(window.statusItem)).text).toContain(NOTE);
    await window.command('Turnmeter: Open report');
    await expect.poll(() => window.panelText()).toContain(NOTE);
  });

  test('reads the Windows home after one click, and then says so no more', async () => {
    const { window } = editor;
    await window.row('Usage', 'Add your Windows home').waitFor();
    await window.screenshot('wsl');
    await window.row('Usage', 'Add your Windows home').click();
    await expect.poll(() => window.statusBar()).toBe('$0.45 · $0.90 today');
    await usage().not.toMatch(/Windows home|Remote window/);
    await expect.poll(() => window.panelText()).not.toContain(NOTE);
  });
});

describe('a home on a network host that VS Code blocks', () => {
  const editor = useEditor({
    prepare({ home }) {
      const store = path.join(home, '.local/share/turnmeter');
      fs.mkdirSync(store, { recursive: true });
      fs.writeFileSync(
        path.join(store, 'turnmeter.json'),
        JSON.stringify({ homes: ['//wsl.localhost/Ubuntu/home/me'] }),
      );
    },
    ...imitating({ 'service.js': fs.readFileSync('test/support/blocked-unc.cjs', 'utf8') }),
  });

  test('is called blocked, with the setting that allows it', async () => {
    const { window } = editor;
    await expect
      .poll(() => window.notifications())
      .toContainEqual(expect.stringContaining('Add wsl.localhost to its setting security.allowedUNCHosts'));
    await window.openSidebar();
    await expect
      .poll(() => window.rows('Folders Searched'))
      .toContainEqual(expect.stringMatching(/wsl\.localhost.*\| blocked by security\.allowedUNCHosts/));
  });
});

describe('an editor from Snap', () => {
  const data = 'snap/code/182/.local/share';
  const inSnap = `process.env.XDG_DATA_HOME = require('node:os').homedir() + '/${data}';`;
  const editor = useEditor({
    prepare: ({ home }) => fs.cpSync('test/stores/format-1', path.join(home, data, 'turnmeter'), { recursive: true }),
    ...imitating({ 'extension.js': inSnap }),
  });

  test('brings the history that it kept apart to where the terminal finds it', async () => {
    await expect.poll(() => editor.window.statusBar()).toContain('today');
    expect(editor.cliOnHistory('summary').totals.calls).toBeGreaterThan(0);
  });
});
