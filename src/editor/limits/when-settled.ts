import * as vscode from 'vscode';
import type { Connection } from '../connection';
import { Refresher } from '../refresher';

/** Runs a check after changes to the user's own history, once all logs are read: half a total is no news. */
export function whenSettled(connection: Connection, restMs: number, check: () => Promise<void>): vscode.Disposable {
  const refresher = new Refresher(async () => {
    // A failing engine shows in the status bar.
    if (connection.isSettled && !connection.progress && !connection.isSample) await check().catch(() => {});
  }, restMs);
  return vscode.Disposable.from(refresher, connection.onDidChange(refresher.request));
}
