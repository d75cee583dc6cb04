import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';

const REGISTERING_MS = 300;

/** VS Code 1.114 registers walkthroughs only on being asked for one, and in a new profile shows its own meanwhile. */
export async function openWalkthrough({ extension }: vscode.ExtensionContext): Promise<void> {
  const open = () => vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extension.id}#start`);
  await open();
  await sleep(REGISTERING_MS);
  await open();
}
