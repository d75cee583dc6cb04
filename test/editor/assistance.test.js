import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { choicesOf, eventually, home, messagesOf, needing, rowOf, run, workspace } from './support.js';

async function invoke(name, input) {
  const { content } = await vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined });
  return content.map(({ value }) => value).join('');
}

describe('language-model tools', () => {
  it('tell usage, diagnose a session and list waste', async () => {
    assert.match(
      await invoke('turnmeter_usage', { by: 'agent' }),
      /^This workspace[^]*^- "claude-code": \$1\.80, 4 calls$/m,
    );
    assert.match(
      await invoke('turnmeter_diagnose', { session: 'checkout' }),
      /Fix the checkout[^]*Retry loop, \$1\.35/,
    );
    assert.match(await invoke('turnmeter_waste', { scope: 'workspace' }), /^This workspace.*: \$1\.35 wasted/);
  });

  it('keep to the workspace', async () => {
    await assert.rejects(invoke('turnmeter_usage', { scope: 'all' }), /agentsSeeAllProjects/);
    await assert.rejects(invoke('turnmeter_diagnose', { session: 'odd' }), /agentsSeeAllProjects/);
  });

  it('refuse input that their schema does not allow', async () => {
    await assert.rejects(invoke('turnmeter_usage', { since: 'last week' }), /a span such as 7d/);
    await assert.rejects(invoke('turnmeter_diagnose', { session: 7 }), /expected string/);
  });

  needing('registerMcpServerDefinitionProvider', it)(
    'are also served by the MCP server that the editor is told of',
    async () => {
      const { name } = await eventually(async () => {
        await vscode.commands.executeCommand('workbench.mcp.startServer', '*', { waitForLiveTools: true });
        return vscode.lm.tools.find((tool) => /^mcp_turnmeter.*usage$/.test(tool.name)) ?? assert.fail('No MCP tool.');
      });
      assert.match(await invoke(name, { by: 'agent' }), /^This workspace[^]*^- "claude-code": \$1\.80, 4 calls$/m);
    },
  );
});

describe('the command line', () => {
  (process.platform === 'win32' ? it.skip : it)('is installed, and the copied status line runs it', async () => {
    await messagesOf(() => choicesOf('setUpCommandLine', 'Status line'));
    const { command } = JSON.parse(await vscode.env.clipboard.readText()).statusLine;
    assert.equal(command, `${path.join(home, '.local/bin/turnmeter')} statusline`);
    const input = JSON.stringify({ session_id: 'checkout' });
    assert.match(String(execFileSync('/bin/sh', ['-c', command], { input })), /^\$\d.* today/);
  });
});

describe('a fix', () => {
  it('is made in the worktree of its project that is open', async () => {
    const [project, marker] = [path.join(home, 'main-checkout'), path.join(workspace, '.git')];
    fs.renameSync(marker, `${marker}-aside`);
    try {
      fs.writeFileSync(marker, `gitdir: ${project}/.git/worktrees/shop`);
      const action = { type: 'add-instruction', file: 'GEMINI.md', line: 'Think first.' };
      await run('runAction', { finding: { action, project, kind: 'retry-loop' } });
      const { document } = vscode.window.activeTextEditor;
      assert.deepEqual(
        [document.uri.fsPath, document.getText().trim()],
        [path.join(workspace, action.file), action.line],
      );
      await document.save();
    } finally {
      fs.rmSync(marker);
      fs.renameSync(`${marker}-aside`, marker);
    }
  });
});

describe('evidence', () => {
  it('opens as text, and each excerpt links to its raw line', async () => {
    const { log } = (await rowOf('checkout')).session;
    const text = fs.readFileSync(log, 'utf8');
    const position = text.lastIndexOf('\n', text.indexOf('npm test')) + 1;
    const evidence = [{ label: 'First attempt', source: log, position }];
    await run('openEvidence', { finding: { kind: 'retry-loop', costUsd: 1.35, message: 'It failed.', evidence } });
    const { document } = vscode.window.activeTextEditor;
    assert.equal(document.getText(), 'Retry loop, $1.35\nIt failed.\n\nFirst attempt\n  Bash\n  │ npm test\n');

    const [{ command }] = await vscode.commands.executeCommand('vscode.executeCodeLensProvider', document.uri);
    await vscode.commands.executeCommand(command.command, ...command.arguments);
    const raw = vscode.window.activeTextEditor;
    assert.match(raw.document.lineAt(raw.selection.active.line).text, /"command":"npm test"/);
  });
});
