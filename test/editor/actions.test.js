import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { eventually, home, messagesOf, run, workspace } from './support.js';

const LINE = 'Read the error before you try again.';

const act = (action, project = workspace) => run('runAction', { finding: { action, project } });
const propose = (file, project) => act({ type: 'add-instruction', file, line: LINE }, project);

/** As the user would see it, with the platform's line ends evened out. */
const textOf = (document) => document.getText().replaceAll('\r\n', '\n');

describe("a finding's action", () => {
  afterEach(() => vscode.workspace.saveAll());

  it('adds an instruction as an edit that can be undone', async () => {
    fs.writeFileSync(path.join(workspace, 'CLAUDE.md'), '# Rules');
    await propose('CLAUDE.md');
    const { document } = vscode.window.activeTextEditor;
    assert.equal(textOf(document), `# Rules\n\n${LINE}\n`);
    await vscode.commands.executeCommand('undo');
    await eventually(() => assert.equal(textOf(document), '# Rules'));
  });

  for (const [i, list] of ['- one\n', '1. one\n   - two', '* one\n\n'].entries()) {
    it(`starts a new paragraph after ${JSON.stringify(list)}`, async () => {
      fs.writeFileSync(path.join(workspace, `list-${i}.md`), list);
      await propose(`list-${i}.md`);
      assert.equal(textOf(vscode.window.activeTextEditor.document), `${list.trimEnd()}\n\n${LINE}\n`);
    });
  }

  it('makes a missing instructions file, and adds a line only once', async () => {
    await propose('AGENTS.md');
    assert.match((await messagesOf(() => propose('AGENTS.md')))[0], /has this line already/);
    assert.equal(textOf(vscode.window.activeTextEditor.document), `${LINE}\n`);
  });

  const outside = path.join(home, 'outside');
  const link = (name, target) => (fs.symlinkSync(target, path.join(workspace, name), 'junction'), name);
  const WAYS_OUT = {
    'another project': () => propose('CLAUDE.md', outside),
    'a path that climbs out': () => propose('../outside/CLAUDE.md'),
    'a link to another folder': () => propose(`${link('linked', outside)}/CLAUDE.md`),
    'a link to nothing yet': () => propose(link('dangling.md', path.join(outside, 'CLAUDE.md'))),
  };
  for (const [way, steps] of Object.entries(WAYS_OUT)) {
    it(`offers the line to copy, and writes nothing, for ${way}`, async () => {
      fs.mkdirSync(outside, { recursive: true });
      await vscode.env.clipboard.writeText('');
      await messagesOf(steps, { button: 'Copy Line' });
      await eventually(async () => assert.equal(await vscode.env.clipboard.readText(), LINE));
      assert.deepEqual(fs.readdirSync(outside), []);
    });
  }

  it('opens a file, or says literally that it is gone', async () => {
    const file = path.join(workspace, 'cart.js');
    fs.writeFileSync(file, 'export {};');
    await act({ type: 'open-file', path: file });
    await eventually(() => assert.equal(vscode.window.activeTextEditor.document.getText(), 'export {};'));

    const [message] = await messagesOf(() => act({ type: 'open-file', path: '[a](command:b)' }));
    assert.match(message, /\[a\]\u200b\(command:b\) is not on this machine/);
  });
});
