import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { registerCommands, runCommand, setContext } from '../commands';
import type { Connection } from '../connection';
import { notify } from '../notices';
import type { Panel } from '../panel';
import type { WindowStatus } from '../window-status';

const REGISTERING_MS = 300;

/** The steps that have nothing to show without sessions. */
type Step = 'cost' | 'why' | 'change';

/** VS Code 1.114 registers walkthroughs on the first request for one, which in a new profile shows its own instead. */
async function openWalkthrough({ extension }: vscode.ExtensionContext): Promise<void> {
  const open = () => vscode.commands.executeCommand('workbench.action.openWalkthrough', `${extension.id}#start`);
  await open();
  await sleep(REGISTERING_MS);
  await open();
}

/** Shows a new user around. */
export function registerWalkthrough(
  context: vscode.ExtensionContext,
  connection: Connection,
  status: WindowStatus,
  panel: Panel,
): vscode.Disposable {
  const views: Record<Step, () => unknown> = {
    cost: () => panel.showReport(),
    why: () => runCommand('diagnoseCurrent'),
    change: () => panel.showSavings(),
  };
  let waitingForSample: Step | undefined;

  /** The context ticks the step, as package.json says. */
  async function show(step: Step): Promise<void> {
    setContext(`shown.${step}`, true);
    await views[step]();
  }

  async function takeStep(step: Step): Promise<void> {
    if ((await status.ask()).sessions > 0) return show(step);
    function showOnSample(): Promise<void> {
      waitingForSample = step;
      return connection.showSample();
    }
    notify({
      message: 'No agent logs have been found yet, so this step has nothing to show.',
      buttons: { 'Show It with Sample Data': showOnSample, 'Add a Home Folder': () => runCommand('addHome') },
    });
  }

  function goOn(): void {
    if (!waitingForSample || status.phase !== 'ready') return;
    void show(waitingForSample);
    waitingForSample = undefined;
  }

  return vscode.Disposable.from(
    status.onDidChange(goOn),
    registerCommands({ openWalkthrough: () => openWalkthrough(context), takeStep }),
  );
}
