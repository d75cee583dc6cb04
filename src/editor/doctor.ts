import * as vscode from 'vscode';
import { doctorText } from '../reports/doctor';
import { registerCommands, runCommand } from './commands';
import type { Connection } from './connection';
import { SAMPLE_NOTE } from './figures';
import { notify } from './notices';
import { ReadOnlyDocument } from './read-only-document';
import { remoteZoneNote } from './time-zone';
import type { WindowStatus } from './window-status';

const REMOTE_NOTE =
  'This is a remote window, so the logs were read on the remote machine. Logs on your local machine are out of its reach: open a local window to see those.';

/** "Turnmeter: Doctor" opens the command line's report as a read-only document. */
export function registerDoctor(connection: Connection): vscode.Disposable {
  const report = new ReadOnlyDocument('turnmeter-doctor', 'Turnmeter Doctor', async () => {
    const text = doctorText(await connection.ask('doctor', {})).trimEnd();
    const { timeZone } = await connection.ask('status', { folders: [] });
    const notes = [vscode.env.remoteName !== undefined && REMOTE_NOTE, remoteZoneNote(timeZone)];
    return `${[connection.isSample && SAMPLE_NOTE, text, ...notes].filter(Boolean).join('\n\n')}\n`;
  });
  return vscode.Disposable.from(report, registerCommands({ doctor: () => report.show() }));
}

/** Says so when history comes to be at risk: agents delete their logs, so what isn't saved is soon lost. */
export function registerStoreWarnings(status: WindowStatus): vscode.Disposable {
  let wasAtRisk = false;
  return status.onDidChange(() => {
    const [warning] = status.latest?.storeWarnings ?? [];
    // Every window warns: they could agree on a single one only through the store, which is what is failing.
    if (warning !== undefined && !wasAtRisk)
      notify({
        message: `Turnmeter: ${warning}`,
        isWarning: true,
        buttons: { 'Open Doctor': () => runCommand('doctor') },
      });
    wasAtRisk = warning !== undefined;
  });
}
