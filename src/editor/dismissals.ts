import type * as vscode from 'vscode';
import type { SetAside } from '../actions/settings';
import { registerCommands } from './commands';
import type { Connection } from './connection';
import type { Row } from './trees/row-tree';

export function registerDismissals(connection: Connection): vscode.Disposable {
  const setAside = (request: SetAside) => connection.ask('setAside', request).then(() => connection.announceChange());
  return registerCommands({
    dismissFinding: ({ finding }: Row) => finding && setAside({ dismiss: finding.id }),
    muteFindings: ({ finding }: Row) => finding && setAside({ mute: { kind: finding.kind, project: finding.project } }),
    restoreFindings: () => setAside({ restore: 'all' }),
  });
}
