import * as vscode from 'vscode';
import { truncate } from '../format/text';
import { formatCost } from '../format/units';
import type { LiveLoop } from '../queries/live-loops';
import { runCommand } from './commands';
import type { Connection } from './connection';
import { notifyOnce } from './notices';
import type { EditorSettings } from './settings';
import { whenSettled } from './when-settled';
import type { WindowStatus } from './window-status';

/** Each check takes a session's details, which are not worth making for every line that an agent writes. */
const REST_MS = 5000;
const MOST_TITLE = 50;

function messageOf({ session: { agentName, title }, finding }: LiveLoop): string {
  const { kind, costUsd, message } = finding;
  const loop = kind === 'poll-loop' ? 'a polling loop' : 'a retry loop';
  const cost = costUsd === null ? '' : ` that has cost ${formatCost(finding)} so far`;
  const where = title === null ? '' : `, in "${truncate(title, MOST_TITLE)}"`;
  return `${agentName} is in ${loop}${cost}${where}. ${message}`;
}

const turnOff = () =>
  vscode.workspace.getConfiguration('turnmeter').update('loopWarnings', false, vscode.ConfigurationTarget.Global);

/** One warning for each loop that a session of this window enters while the window is open. */
export function warnOfLoops(connection: Connection, status: WindowStatus, settings: EditorSettings): vscode.Disposable {
  const since = Date.now();
  return whenSettled(connection, REST_MS, async () => {
    if (!settings.isOn('loopWarnings')) return;
    const loops = await connection.ask('liveLoops', { folders: await status.folders(), pinned: status.pinned, since });
    for (const loop of loops) {
      const diagnose = () => runCommand('diagnoseSession', { session: loop.session });
      await notifyOnce(connection, {
        key: `loop ${loop.finding.id}`,
        message: messageOf(loop),
        isWarning: true,
        buttons: { Diagnose: diagnose, 'Turn Off Warnings': turnOff },
      });
    }
  });
}
