import { expect, test } from 'vitest';
import { request as clineRequest, say, storage, writeTask } from '../../support/cline-log';
import { scratchHome } from '../../support/home';
import { chat, request } from './copilot-chat-logs';

function writeEditor(home, data) {
  home.write(`${data}/User/workspaceStorage/a1/chatSessions/s1.json`, JSON.stringify(chat([request(1)])));
  writeTask(home, storage('saoudrizwan.claude-dev', data), '1', [say(0, 'task', 'Fix the cart'), clineRequest(1)]);
}

test.each([
  '.config/Any Fork',
  'Library/Application Support/Fork - Nightly',
  'AppData/Roaming/Fork',
  '.fork-server/data',
  '.local/share/fork-server',
  'snap/fork/current/.config/Fork',
  '.var/app/org.fork.Editor/config/Fork',
])('an editor is found by its shape in %s', async (data) => {
  const home = scratchHome();
  writeEditor(home, data);
  expect((await home.totals()).sessions).toBe(2);
});

test('the tasks of Roo Code’s command line are found', async () => {
  const home = scratchHome();
  writeTask(home, '.vscode-mock/global-storage', '1', [say(0, 'task', 'Fix the cart'), clineRequest(1)]);
  expect((await home.session('roo-code:1')).title).toBe('Fix the cart');
});

test('an editor that is installed later is found by the next search', async () => {
  const home = scratchHome();
  home.write('.config/other-program/settings.json', '{}');
  const engine = await home.engine();
  writeEditor(home, '.config/Fork');
  await engine.refresh();
  expect((await engine.ask('summary', {})).totals.sessions).toBe(2);
});
