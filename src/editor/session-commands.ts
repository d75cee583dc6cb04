import fs from 'node:fs';
import * as vscode from 'vscode';
import type { SessionBrief } from '../queries/sessions';
import { copyDiagnosis, runAction, runCauseAction } from './actions';
import { registerCommands } from './commands';
import type { Connection } from './connection';
import { openLog } from './log-text';
import { inform, offerCopy } from './notices';
import type { Panel } from './panel';
import { pickSession } from './session-picker';
import type { Row } from './trees/row-tree';
import type { WindowStatus } from './window-status';

/** The id comes from a log, and is typed into a shell. No shell reads these characters as anything but a word. */
const PLAIN_ID = /^[A-Za-z0-9][\w-]*$/;

/** Goes through the user's shell, as only that has the PATH on which the agent is installed. */
async function resumeInTerminal(connection: Connection, session: SessionBrief): Promise<void> {
  if (connection.isSample) return inform('A sample session cannot be resumed.');
  const { agents } = await connection.ask('agents', {});
  const command = agents.find(({ id }) => id === session.agent)?.resumeCommand;
  if (!command) return inform(`${session.agentName} has no command that resumes a session.`);
  if (session.logGone) return inform(`${session.agentName} has deleted this session's log, so it cannot resume it.`);
  if (!PLAIN_ID.test(session.id)) return inform("This session's id is not safe to type into a terminal.");

  const line = [...command, session.id].join(' ');
  const cwd = session.cwd ?? session.checkout;
  if (cwd === null || !fs.existsSync(cwd))
    return offerCopy('The folder that this session ran in is not on this machine.', 'Copy Resume Command', line);
  const terminal = vscode.window.createTerminal({ name: session.agentName, cwd });
  terminal.show();
  terminal.sendText(line);
}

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
        ? panel.showSession(row.finding.sessionKey, { finding: row.finding.id })
        : onSession(diagnose, () => pickSession(connection, 'Choose a session to diagnose'))(row),
    searchSessions: async () => (await import('./search')).searchSessions(connection, panel),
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
    runAction: ({ finding, projects }: Row) => finding && (projects ? runCauseAction : runAction)(connection, finding),
  });
}
