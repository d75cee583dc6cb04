import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/programs.mjs';
import { formatUsd } from '../../src/format/units';
import { modelRequests } from '../editor/prompts-fixture.js';
import { ClaudeLog } from '../support/claude-log.js';
import { jsonLines } from '../support/home.js';
import { startJudgeServer, verdict } from '../support/judge-server.js';
import { useEditor } from './harness.js';

const MARKUP = 'Explain <img src=x> in the cart. API_KEY=hunter2hunter2';
const COMMAND_FILE = '.claude/commands/changelog.md';

const server = await startJudgeServer({
  answer: ({ text }) => verdict(text.includes('"/changelog"') ? {} : { tier: 'high', inScope: 'unclear' }),
});
afterAll(server.stop);

function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

function prepare({ home, workspace }) {
  const common = { time: Date.now() - 3_600_000, model: 'claude-opus-4-8', cwd: workspace };
  const call = { input: 50_000, output: 2000 };
  const shop = new ClaudeLog('shop', common);
  for (let i = 0; i < 4; i++)
    shop.prompt('<command-message>changelog</command-message><command-name>/changelog</command-name>').call(call);
  for (let i = 0; i < 3; i++) shop.prompt('Run the tests and fix what fails').call(call);
  const diary = new ClaudeLog('diary', { ...common, cwd: path.join(home, 'diary'), entrypoint: 'sdk-cli' });
  for (const log of [shop.prompt(MARKUP).call(), diary.prompt('Sum up my week.').call()])
    write(path.join(home, log.file), jsonLines(log.records));
  write(
    path.join(workspace, COMMAND_FILE),
    '---\ndescription: Write the changelog\nmodel: opus\n---\nList the changes.\n',
  );
}

const editor = useEditor({ prepare, extensions: [path.join(ROOT, 'test/editor/model-provider')] });

const button = (name) => editor.window.panel.getByRole('button', { name, exact: true });
const section = (name) => editor.window.panel.getByRole('region', { name, exact: true });
const textOf = (locator) => expect.poll(() => locator.innerText());
const dialog = () => editor.window.page.locator('.monaco-dialog-box');
const shownFile = () =>
  expect.poll(async () =>
    (await editor.window.page.locator('.editor-instance .view-lines').innerText()).replaceAll('\u00a0', ' '),
  );
const sent = () => [...modelRequests(editor.home), ...server.calls].map(({ text }) => text);

async function type(title, text) {
  const { page } = editor.window;
  await page.locator('.quick-input-title', { hasText: title }).waitFor();
  await editor.window.input.fill(text);
  await editor.window.input.press('Enter');
}

test('the tab lists the clusters, and shows their words as text, masked', async () => {
  await editor.window.command('Turnmeter: Open report');
  await button('Prompts').click();
  await textOf(section('Kinds of work')).toMatch(/\/changelog[^]*Discussion[^]*Script: Sum up my week/);
  await button('Discussion').click();
  await textOf(section('Cluster')).toContain('Explain <img src=x> in the cart. API_KEY=[secret]');
});

test('judges of both kinds are added, a project is excluded, and the dry run sends nothing', async () => {
  await button('Add a judge…').click();
  await editor.window.choice('Fixture steady').click();
  await textOf(section('Judges')).toContain('3 clusters lack 3 verdicts');
  await button('Add a judge…').click();
  await editor.window.choice('A model at an endpoint').click();
  await type('Endpoint', server.endpoint);
  await type('Model', 'a');
  await type('Key for', 'sesame');
  await button('Script: Sum up my week').click();
  await textOf(section('Cluster')).toContain('in diary');
  await button('Never send this project').click();
  await textOf(section('Judges')).toMatch(/2 clusters lack 4 verdicts.*1 excluded cluster is never sent/);
  expect([sent(), server.requests]).toEqual([[], []]);
});

test("consent shows the user's own words, though a teammate's cluster comes first", async () => {
  const { home } = editor;
  const log = new ClaudeLog('theirs', { time: Date.now() - 3_600_000 }).prompt().call({ input: 5_000_000 });
  write(path.join(home, 'other', log.file), jsonLines(log.records));
  const file = path.join(home, 'theirs.jsonl');
  editor.cliOnHistory('export', file, '--home', path.join(home, 'other'));
  editor.cliOnHistory('import', file, '--as', 'teammate');
  await button('Send 6 requests').click();
  await textOf(dialog()).toMatch(/One of them has text that begins:[^]*\/changelog/);
  await dialog().getByRole('button', { name: 'Cancel' }).click();
  expect(sent()).toEqual([]);

  editor.cliOnHistory('forget', 'theirs', '--yes');
  await textOf(section('Judges')).toContain('2 clusters lack 4 verdicts');
});

test('a run needs consent, and then gives the verdicts and savings that the command line has', async () => {
  await button('Send 4 requests').click();
  await textOf(dialog()).toMatch(
    /fixture\/steady gets 2 requests[^]*a gets 2 requests, at 127.*this machine[^]*\/changelog/,
  );
  expect(sent()).toEqual([]);
  await dialog().getByRole('button', { name: 'Send', exact: true }).click();
  await expect.poll(() => editor.window.notifications()).toContainEqual(expect.stringContaining('saved 4 verdicts'));
  expect(sent()).toHaveLength(4);
  expect(sent().join()).not.toMatch(/hunter2|my week/);
  expect(server.requests.at(-1).headers.authorization).toBe('Bearer sesame');

  await textOf(section('Judges')).toContain('nothing to send');
  await textOf(section('Kinds of work')).toContain('high*');
  const { savingUsd } = editor.cliOnHistory('prompts', 'tiers');
  expect(savingUsd).toBeGreaterThan(1);
  await textOf(section('Where another model would do')).toContain(formatUsd(savingUsd));
});

test("the line goes into the command's file, as an edit", async () => {
  await button('model: claude-haiku-5-5').click();
  await shownFile().toContain('description: Write the changelog\nmodel: claude-haiku-5-5\n---');
});

test('a repeated prompt becomes a draft of a command', async () => {
  await editor.window.command('Turnmeter: Open report');
  await button('Make a command').click();
  await shownFile().toContain('description: "Run the tests and fix what fails"');
  expect(fs.existsSync(path.join(editor.workspace, '.claude/commands/run-the-tests-and.md'))).toBe(false);
});

test("a removed judge's verdicts leave the tiers and the savings", async () => {
  const { savingUsd } = editor.cliOnHistory('prompts', 'tiers');
  await editor.window.command('Turnmeter: Open report');
  await expect.poll(() => editor.window.panelText()).toContain(formatUsd(savingUsd));
  await textOf(section('Kinds of work')).toContain('high*');
  await button('Remove a').click();
  await expect
    .poll(() => editor.cliOnHistory('prompts', 'tiers').clusters.map(({ judgement }) => judgement.judges))
    .toEqual([1, 1]);
  await textOf(section('Kinds of work')).not.toContain('high*');
  await button('Remove fixture/steady').click();
  await expect.poll(() => editor.window.panelText()).not.toContain(formatUsd(savingUsd));
  expect(editor.cliOnHistory('prompts', 'tiers').clusters).toEqual([]);
  await editor.window.screenshot('removed-judges');
});
