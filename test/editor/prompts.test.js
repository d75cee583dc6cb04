import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { ClaudeLog } from '../support/claude-log.js';
import { modelRequests } from './prompts-fixture.js';
import { eventually, home, intercept, messagesOf, rowOf, run, needing } from './support.js';

const act = (action, id) => run('promptAction', { action, id, filter: { project: 'blog', agent: 'codex' } });

async function addJudge(description) {
  const choose = (items) => Promise.resolve(items.find((item) => item.description === description));
  await intercept('showQuickPick', choose, () => run('addJudge'));
}

/** Sends, answers the consent with `button`, and returns the arguments of each warning. */
const warningsOfSend = (button) =>
  intercept(
    'showWarningMessage',
    (_, options) => Promise.resolve(options?.modal ? button : undefined),
    () => act('send'),
  );

needing('registerLanguageModelChatProvider', describe)("the editor's own models as judges", () => {
  before(async () => {
    await vscode.extensions.getExtension('fixture.model-provider').activate();
    await eventually(async () => assert.equal((await vscode.lm.selectChatModels({ vendor: 'fixture' })).length, 3));
    await addJudge('fixture/steady');
  });

  it('get nothing without consent, which shows the words', async () => {
    const [[, { detail }]] = await warningsOfSend(undefined);
    assert.match(detail, /fixture\/steady gets 1 request, at the editor's provider[^]*Add a feed/);
    await warningsOfSend('Show All Requests');
    assert.match(vscode.window.activeTextEditor.document.getText(), /To fixture\/steady[^]*Add a feed/);
    assert.deepEqual(modelRequests(home), []);
  });

  it('are asked once', async () => {
    assert.match((await messagesOf(() => warningsOfSend('Send')))[0], /Sent 1 request and saved 1 verdict/);
    assert.match((await messagesOf(() => act('send')))[0], /nothing to send/);
    assert.deepEqual(
      modelRequests(home).map(({ model }) => model),
      ['steady'],
    );
  });

  it('each need their own consent, once, and have an invalid answer reported', async () => {
    await addJudge('fixture/rambling');
    const [consent, [outcome]] = await warningsOfSend('Send');
    assert.match(consent[1].detail, /^fixture\/rambling gets/);
    assert.match(outcome, /saved 0 verdicts.*rambling gave an invalid answer/);
    assert.deepEqual(
      (await warningsOfSend(undefined)).map(([message]) => message),
      [outcome],
    );
  });

  it('are waited for when they are rate-limited', async () => {
    await act('removeJudge', 'fixture/rambling');
    await addJudge('fixture/limited');
    assert.match((await messagesOf(() => warningsOfSend('Send')))[0], /Sent 1 request and saved 1 verdict/);
    assert.equal(modelRequests(home).filter(({ model }) => model === 'limited').length, 2);
  });
});

describe('a project that is not open in this window', () => {
  const cwd = path.join(home, 'elsewhere');
  const actThere = (action, id) => run('promptAction', { action, id, filter: { project: cwd } });

  function write(file, text) {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }

  function cli(...args) {
    const program = path.join(vscode.extensions.getExtension('turnmeter.turnmeter').extensionPath, 'dist/cli.js');
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
    return JSON.parse(
      execFileSync(process.execPath, [program, 'prompts', ...args, '--project', cwd, '--json'], { env }),
    );
  }

  async function assertOnlyCopied(steps, button, text) {
    await messagesOf(steps, { button });
    await eventually(async () => assert.match(await vscode.env.clipboard.readText(), text));
    assert.equal(vscode.window.activeTextEditor, undefined);
  }

  before(async () => {
    const log = new ClaudeLog('elsewhere', { cwd, time: Date.now() - 86_400_000, model: 'claude-opus-4-8' });
    for (let i = 0; i < 3; i++) {
      log.prompt('Run the tests and fix what fails').call();
      log.prompt('<command-message>notes</command-message><command-name>/notes</command-name>').call();
    }
    write(path.join(cwd, '.claude/commands/notes.md'), 'Write the notes.\n');
    write(path.join(home, log.file), log.records.map((record) => `${JSON.stringify(record)}\n`).join(''));
    await rowOf('elsewhere');
  });

  it('gets a command to copy, and no draft', () =>
    assertOnlyCopied(() => actThere('draftCommand', cli('repeated').repeats[0].id), 'Copy Command', /Run the tests/));

  needing('registerLanguageModelChatProvider', it)("gets a model's line to copy, and no edit", async () => {
    await messagesOf(() => actThere('send'), { kind: 'Warning' });
    const { fingerprint } = cli('tiers').clusters.find((cluster) => cluster.switch?.file);
    await assertOnlyCopied(() => actThere('switchModel', fingerprint), 'Copy Line', /^model: claude-/);
  });
});

describe('a judge on another machine', () => {
  async function settings() {
    await act('openSettings');
    const { uri } = vscode.window.activeTextEditor.document;
    return JSON.parse(fs.readFileSync(uri.fsPath, 'utf8'));
  }
  const trust = (button) => messagesOf(() => act('trustHost', 'large'), { kind: 'Warning', button });

  // No run is started here, so its host is never contacted.
  it('is trusted only after a yes, and has its key kept out of the settings', async () => {
    const typed = ['https://judge.example/v1', 'large', 'sesame'];
    await intercept(
      'showInputBox',
      () => Promise.resolve(typed.shift()),
      () => addJudge('Ollama, llama.cpp or any OpenAI-compatible'),
    );
    assert.deepEqual((await settings()).judges.at(-1), { model: 'large', endpoint: 'https://judge.example/v1' });
    assert.deepEqual(await trust(undefined), ['Trust judge.example with your prompts?']);
    assert.equal((await settings()).trustedHosts, undefined);
    await trust('Trust');
    await act('removeJudge', 'large');
    const { trustedHosts, judges } = await settings();
    assert.deepEqual([trustedHosts, judges.filter(({ endpoint }) => endpoint)], [['judge.example'], []]);
  });
});
