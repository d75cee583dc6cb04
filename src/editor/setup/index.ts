import * as vscode from 'vscode';
import { registerCommands } from '../commands';
import type { Connection } from '../connection';
import type { WindowStatus } from '../window-status';
import { registerAgentTools, registerMcpServer } from './agent-tools';
import { keepLauncherCurrent, setUpCommandLine } from './command-line';
import { openWalkthrough } from './walkthrough';

/** Connects Turnmeter to terminals and agents, and shows a new user around. */
export function registerSetup(
  context: vscode.ExtensionContext,
  connection: Connection,
  status: WindowStatus,
): vscode.Disposable {
  void keepLauncherCurrent(context);
  return vscode.Disposable.from(
    registerAgentTools(connection, status),
    registerMcpServer(context),
    registerCommands({
      setUpCommandLine: () => setUpCommandLine(context),
      openWalkthrough: () => openWalkthrough(context),
    }),
  );
}
