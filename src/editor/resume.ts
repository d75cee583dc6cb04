import fs from 'node:fs';
import * as vscode from 'vscode';
import type { SessionBrief } from '../queries/sessions';
import type { Connection } from './connection';
import { inform, offerCopy } from './notices';

/** The id comes from a log, and is typed into a shell. No shell reads these characters as anything but a word. */
const PLAIN_ID = /^[A-Za-z0-9][\w-]*$/;

/** Goes through the user's shell, as only that has the PATH on which the agent is installed. */
export async function resumeInTerminal(connection: Connection, session: SessionBrief): Promise<void> {
  if (connection.isSample) return inform('A sample session cannot be resumed.');
  const { agents } = await connection.ask('agents', {});
  const command = agents.find(({ id }) => id === session.agent)?.resumeCommand;
  if (!command) return inform(`${session.agentName} has no command that resumes a session.`);
  if (session.logGone) return inform(`${session.agentName} has deleted this session's log, so it cannot resume it.`);
  if (!PLAIN_ID.test(session.id)) return inform("This session's id is not safe to type into a terminal.");

  const line = [...command, session.id].join(' ');
  const cwd = session.cwd ?? session.project;
  if (cwd === null || !fs.existsSync(cwd))
    return offerCopy('The folder that this session ran in is not on this machine.', 'Copy Resume Command', line);
  const terminal = vscode.window.createTerminal({ name: session.agentName, cwd });
  terminal.show();
  terminal.sendText(line);
}
