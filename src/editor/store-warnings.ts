import * as vscode from 'vscode';
import { notify } from './notices';
import type { WindowStatus } from './window-status';

/** Says so when history comes to be at risk: agents delete their logs, so what isn't saved is soon lost. */
export function registerStoreWarnings(status: WindowStatus): vscode.Disposable {
  let wasAtRisk = false;
  return status.onDidChange(() => {
    const [warning] = status.latest?.storeWarnings ?? [];
    // Each window tells of it, since they can agree on one only through the store.
    if (warning !== undefined && !wasAtRisk)
      notify({
        message: `Turnmeter: ${warning}`,
        isWarning: true,
        buttons: { 'Open Doctor': () => vscode.commands.executeCommand('turnmeter.doctor') },
      });
    wasAtRisk = warning !== undefined;
  });
}
