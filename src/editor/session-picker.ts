import { dotted } from '../format/text';
import { formatCost, formatTitle, formatWallClock } from '../format/units';
import type { SessionView } from '../queries/sessions';
import { runCommand } from './commands';
import type { Connection } from './connection';
import { pickOne } from './dialogs';
import { formatOrigin } from './figures';
import { literal } from './literal';
import { notify } from './notices';

const MOST_SESSIONS = 200;

/** Lets the user choose among recent sessions. With none at all, says so and offers ways on. */
export async function pickSession(connection: Connection, placeHolder: string): Promise<SessionView | undefined> {
  const { sessions } = await connection.ask('sessions', { order: 'active', limit: MOST_SESSIONS });
  if (sessions.length === 0) {
    const buttons = { 'Show Sample Data': () => runCommand('showSample'), 'Run Doctor': () => runCommand('doctor') };
    notify({ message: 'No agent logs have been found yet, so there is no session to choose.', buttons });
    return undefined;
  }
  const items = sessions.map((session) => ({
    session,
    label: literal(formatTitle(session)),
    description: dotted(session.live && 'live'),
    detail: literal(
      dotted(formatCost(session.cost), formatOrigin(session), formatWallClock(session.startedAtWallClock)),
    ),
  }));
  return (await pickOne(items, { placeHolder, matchOnDetail: true }))?.session;
}
