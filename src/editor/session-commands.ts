import type * as vscode from 'vscode';
import type { SessionBrief } from '../queries/sessions';
import { runAction } from './actions';
import { registerCommands } from './commands';
import type { Connection } from './connection';
import { copyDiagnosis } from './copy-diagnosis';
import { openLog } from './log-text';
import { inform } from './notices';
import type { Panel } from './panel';
import { resumeInTerminal } from './resume';
import { pickSession } from './session-picker';
import type { Row } from './trees/row-tree';
import type { WindowStatus } from './window-status';

/** Commands about one session: a row's, or from the palette the current one. */
export function registerSessionCommands(connection: Connection, status: WindowStatus, panel: Panel): vscode.Disposable {
  const currentOrPicked = async (): Promise<SessionBrief | undefined> =>
    (await status.ask()).current?.session ??
    pickSession(connection, 'No session has run in this workspace. Choose a recent one.');

  const onSession =
    (run: (session: SessionBrief) => unknown, choose = currentOrPicked) =>
    async (row?: Row) => {
      const session = row?.session ?? (await choose());
      if (session) await run(session);
    };

  const diagnose = ({ key }: SessionBrief) => panel.showSession(key);

  return registerCommands({
    diagnoseCurrent: () => onSession(diagnose)(),
    diagnoseSession: (row?: Row) =>
      row?.finding
        ? panel.showSession(row.finding.sessionKey)
        : onSession(diagnose, () => pickSession(connection, 'Choose a session to diagnose'))(row),
    pinSession: onSession(
      ({ key }) => status.pin(key),
      () => pickSession(connection, 'Choose the session to keep in the status bar'),
    ),
    unpinSession: () => status.pin(undefined),
    resumeSession: onSession((session) => resumeInTerminal(connection, session)),
    openSessionLog: onSession(({ log }) =>
      log === null
        ? inform('This session has no log of its own.')
        : openLog(connection, { source: log, position: null }),
    ),
    copySession: onSession(({ key }) => copyDiagnosis(connection, key)),
    showInReport: ({ filter }: Row) => panel.showReport(filter),
    runAction: ({ finding }: Row) => finding && runAction(connection, finding),
  });
}
