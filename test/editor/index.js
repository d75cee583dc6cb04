// The suite that `vscode-test` runs inside the editor's extension host.
import * as vscode from 'vscode';
import './actions.test.js';
import './assistance.test.js';
import './extension.test.js';
import { writeLogs } from './fixture.js';
import './logs.test.js';
import './prompts.test.js';
import './sessions.test.js';
import { home, rowOf, workspace } from './support.js';

before(async () => {
  writeLogs({ home, workspace });
  await vscode.extensions.getExtension('turnmeter.turnmeter').activate();
  await rowOf('checkout');
  await rowOf('odd');
});

afterEach(() => vscode.commands.executeCommand('workbench.action.closeAllEditors'));
