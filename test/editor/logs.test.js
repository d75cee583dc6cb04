import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { claudeSession, DAY_MS } from './fixture.js';
import { eventually, home, messagesOf, rowOf, run } from './support.js';

const oldSession = (id) => claudeSession(home, { id, cwd: home, title: id, ago: 40 * DAY_MS });

/** Opens a place as the link in a finding's evidence does, and returns the editor with the line that its cursor is on. */
async function openAt(source, position) {
  await run('openRawLine', { source, position });
  const editor = vscode.window.activeTextEditor;
  return { editor, line: editor.document.lineAt(editor.selection.active.line) };
}

describe('a raw log', () => {
  it('opens whole, and typing changes nothing', async () => {
    const row = await rowOf('checkout');
    const text = fs.readFileSync(row.session.log, 'utf8');
    await run('openSessionLog', row);
    const { document } = vscode.window.activeTextEditor;
    await vscode.commands.executeCommand('type', { text: 'x' });
    assert.equal(document.getText(), text);
    assert.equal(document.isDirty, false);
  });

  it('opens at the line of the evidence', async () => {
    const { log } = (await rowOf('checkout')).session;
    const lines = fs.readFileSync(log, 'utf8').split('\n');
    const { line } = await openAt(log, Buffer.byteLength(lines.slice(0, 3).join('\n')) + 1);
    assert.deepEqual([line.lineNumber, line.text], [3, lines[3]]);
  });

  it('opens as an excerpt from that line when it is very large', async () => {
    const session = oldSession('large');
    for (let i = 0; i < 20; i++) session.call({ type: 'text', text: 'x'.repeat(1024 * 1024) });
    const position = fs.statSync(session.file).size;
    const lineNumber = fs.readFileSync(session.file, 'utf8').split('\n').length;
    session.call({ type: 'text', text: 'The needle' });
    const { editor, line } = await openAt((await rowOf('large')).session.log, position);
    assert.match(line.text, /The needle/);
    assert.ok(editor.document.uri.path.endsWith(`large (excerpt from line ${lineNumber}).jsonl`));
  });

  it('says so when the agent has deleted it, and keeps its figures', async () => {
    const session = oldSession('deleted');
    session.call();
    await eventually(async () => assert.match((await rowOf('deleted')).detail, /^\$0\.45/));
    const row = await rowOf('deleted');
    fs.rmSync(session.file);
    assert.match((await messagesOf(() => run('openSessionLog', row)))[0], /deleted this log/);
    await eventually(async () => assert.ok((await rowOf('deleted')).session.logGone));
    assert.match((await rowOf('deleted')).detail, /^\$0\.45/);
  });
});
