import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { registerCommands } from '../commands';
import type { Connection } from '../connection';
import type { WindowStatus } from '../window-status';
import { registerAgentTools, registerMcpServer } from './agent-tools';
import { keepLauncherCurrent, setUpCommandLine } from './command-line';

const REGISTERING_MS = 300;

/** VS Code 1.114 registers walkthroughs on the first request for one, which in a new profile shows its own instead. */
async function openWalkthrough({ extension }: vscode.ExtensionContext): Promise<void> {
  const open = () => vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extension.id}#start`);
  await open();
  await sleep(REGISTERING_MS);
  await open();
}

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
