import * as vscode from 'vscode';
import type { Connection } from './connection';
import { Refresher } from './refresher';

/**
 * Runs a check after changes to the user's own history, but only once all logs are read: a partial total would mislead.
 */
export function whenSettled(connection: Connection, restMs: number, check: () => Promise<void>): vscode.Disposable {
  const isReady = () => connection.isSettled && !connection.progress && !connection.isSample;
  const refresher = new Refresher(async () => {
    // A failing engine shows in the status bar.
    if (isReady()) await check().catch(() => {});
  }, restMs);
  // A change that comes too early must not start a rest, which would hold up the first check.
  const listener = connection.onDidChange(() => isReady() && refresher.request());
  return vscode.Disposable.from(refresher, listener);
}
