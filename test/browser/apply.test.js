import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { storeIn } from '../editor/fixture.js';
import { START } from '../support/claude-log.js';
import { CodexLog } from '../support/codex-log.js';
import { jsonLines } from '../support/home.js';
import { DAY, GrowingLog, MINUTE } from '../unit/savings/support.js';
import { useEditor } from './harness.js';

const CODEX_SETTINGS = '# Mine.\nmodel = "gpt-6.1-sol"\n\n[mcp_servers.tickets]\ncommand = "tickets"\n';

function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

const saveLog = (home, log) => write(path.join(home, log.file), jsonLines(log.records));

const claudeLog = (id, cwd, time) => new GrowingLog(id, { model: 'claude-opus-5-6', cwd, day: (time - START) / DAY });

const editor = useEditor({
  settings: { 'files.autoSave': 'off' },
  prepare({ home, workspace }) {
    saveLog(home, claudeLog('long', workspace, Date.now() - 60 * MINUTE).growTo(350_000, 1000));
    const codex = new CodexLog(100, { time: Date.now() - DAY, model: 'gpt-6.1-sol', cwd: workspace }).prompt();
    for (let input = 20_000; input <= 240_000; input += 500) codex.reply({ input, cached: input - 500 });
    saveLog(home, codex);
    write(path.join(workspace, '.claude/settings.local.json'), '{ "autoCompactWindow": 900000 }');
  },
});

const fileIn = (name) => path.join(editor.home, name);
const isRecorded = () => fs.existsSync(path.join(storeIn(editor.home), 'savings.json'));
const rows = () => editor.window.rows('Savings');
const notices = async () => (await editor.window.notifications()).join('\n');
const shown = (text) => editor.window.page.locator('.view-lines').getByText(text).first().waitFor();

/** Opens a row, and clicks the row in it. */
async function clickUnder(parent, child) {
  const { window } = editor;
  await window.command('Notifications: Clear All Notifications');
  await window.expand('Savings', parent);
  await window.row('Savings', child).click();
}

test('the status bar says what an expired cache or a large context costs, with no notification', async () => {
  const { window, home, workspace } = editor;
  const item = window.page.locator('[id="turnmeter.turnmeter.compaction"]');
  const said = async () => (await item.allInnerTexts()).join().trim();
  // A million tokens cost $5 to write to this model's cache, and $0.20 to read from it.
  await expect.poll(said).toBe('Cache expired: $1.75 next, ~$0.009 after a ~$2.02 compaction');
  expect((await window.hover(item)).text).toContain('from 350K to about 47K tokens');
  await window.screenshot('cache-expired');

  const log = claudeLog('live', workspace, Date.now() - MINUTE).at(20_000);
  saveLog(home, log);
  await expect.poll(said).toBe('');
  saveLog(home, log.at(300_000));
  await expect.poll(said).toBe('300K context: $0.06 next, ~$0.009 after compacting');
  expect(await notices()).toBe('');
});

test('a change is an unsaved edit, even of a new file, and counts from its save', async () => {
  const { window } = editor;
  await window.openSidebar();
  for (const view of ['Usage', 'Sessions']) await window.view(view).locator('.pane-header .title').click();
  await expect.poll(async () => (await rows())[0]).toMatch(/^~\d+% · Compact at 150K tokens/);
  await clickUnder(/% · .*Claude Code/, 'Apply to Claude Code');
  await window.choice('settings.local.json overrules it').waitFor();
  await window.screenshot('apply-choice');
  await window.choice('for every project').click();
  await shown('183000');
  await expect.poll(notices).toContain('settings.local.json overrules it');
  expect(await notices()).toContain(`to ${fileIn('.claude/settings.json')}. It holds for new sessions`);
  await window.screenshot('apply-unsaved');
  expect(fs.existsSync(fileIn('.claude/settings.json'))).toBe(false);
  expect(isRecorded()).toBe(false);

  await window.command('File: Save');
  await expect.poll(rows).toContain('Applied · Compact at 150K tokens | Claude Code');
  expect(JSON.parse(fs.readFileSync(fileIn('.claude/settings.json'), 'utf8'))).toEqual({ autoCompactWindow: 183_000 });
});

test('the check says what new sessions saved, and the change can be taken back', async () => {
  const { window, home, workspace } = editor;
  saveLog(home, claudeLog('capped', workspace, Date.now()).growTo(150_000).autoCompact().growTo(140_000, 2000));
  await window.expand('Savings', /Saved ~\$/);
  await expect
    .poll(rows)
    .toContainEqual(expect.stringContaining('Of 1 new session, 1 follows it. So far it has saved'));
  await window.screenshot('apply-check');

  await clickUnder(/Saved ~\$/, 'Take this change back');
  await expect.poll(notices).toContain('Save to take the change back');
  expect(fs.readFileSync(fileIn('.claude/settings.json'), 'utf8')).toContain('183000');
  await window.command('File: Save');
  await expect.poll(rows).not.toContainEqual(expect.stringContaining('Saved ~'));
  expect(JSON.parse(fs.readFileSync(fileIn('.claude/settings.json'), 'utf8'))).toEqual({});
});

test("a file that can't be parsed is left alone, and the message names the line", async () => {
  const { window } = editor;
  write(fileIn('shop/.codex/config.toml'), '# Ours.\nmodel = \n');
  write(fileIn('.codex/config.toml'), CODEX_SETTINGS);
  await clickUnder(/% · .*Codex/, 'Apply to Codex');
  await window.choice("This project's settings").click();
  await expect.poll(notices).toMatch(/config\.toml, line 2: .*Nothing was changed/);
  expect(await window.page.locator('.tab.dirty').count()).toBe(0);
});

test('an edit that is undone before the save is not recorded, until it is redone and saved', async () => {
  const { window } = editor;
  const records = () => fs.readFileSync(path.join(storeIn(editor.home), 'savings.json'), 'utf8');
  await clickUnder(/% · .*Codex/, 'Apply to Codex');
  await window.choice('for every project').click();
  await shown('model_auto_compact_token_limit');
  await window.page.keyboard.press('Control+z');
  await window.command('File: Save');
  await expect.poll(() => window.page.locator('.tab.dirty').count()).toBe(0);
  expect(fs.readFileSync(fileIn('.codex/config.toml'), 'utf8')).toBe(CODEX_SETTINGS);
  expect(records()).not.toContain('codex');

  await window.page.keyboard.press('Control+Shift+z');
  await window.command('File: Save');
  await expect.poll(rows).toContain('Applied · Compact at 150K tokens | Codex');
  expect(fs.readFileSync(fileIn('.codex/config.toml'), 'utf8')).toBe(
    CODEX_SETTINGS.replace('\n\n', '\nmodel_auto_compact_token_limit = 150000\n\n'),
  );
});

test('on sample data, applying opens no file', async () => {
  const { window } = editor;
  await window.command('View: Close All Editors');
  await window.command('Turnmeter: Show sample data');
  await window.view('Savings').getByText('Sample data').waitFor();
  await clickUnder('% · ', 'Apply to');
  await expect.poll(notices).toContain('With your own sessions');
  expect(await window.page.locator('.tab').count()).toBe(0);
});
