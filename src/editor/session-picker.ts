import * as vscode from 'vscode';
import { dotted } from '../format/text';
import { formatCost, formatTitle, formatWallClock } from '../format/units';
import type { SessionView } from '../queries/sessions';
import type { Connection } from './connection';
import { formatOrigin } from './figures';
import { literal } from './literal';

const MOST_SESSIONS = 200;

/** Lets the user choose among recent sessions. With none at all, shows the view that says why. */
export async function pickSession(connection: Connection, placeHolder: string): Promise<SessionView | undefined> {
  const { sessions } = await connection.ask('sessions', { order: 'active', limit: MOST_SESSIONS });
  if (sessions.length === 0) return void (await vscode.commands.executeCommand('workbench.view.extension.turnmeter'));
  const items = sessions.map((session) => ({
    session,
    label: literal(formatTitle(session)),
    description: dotted(session.live && 'live'),
    detail: literal(
      dotted(formatCost(session.cost), formatOrigin(session), formatWallClock(session.startedAtWallClock)),
    ),
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDetail: true }))?.session;
}
