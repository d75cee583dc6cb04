import * as vscode from 'vscode';
import type { Connection } from '../connection';

/** Runs the sidebar's progress bar for as long as a long read lasts. */
export function showReadProgress(connection: Connection): vscode.Disposable {
  let finish: (() => void) | undefined;

  function stop(): void {
    finish?.();
    finish = undefined;
  }

  const listener = connection.onDidChange(() => {
    if (connection.progress === null) return stop();
    if (finish) return;
    const finished = new Promise<void>((resolve) => {
      finish = resolve;
    });
    void vscode.window.withProgress({ location: { viewId: 'turnmeter.usage' } }, () => finished);
  });
  return vscode.Disposable.from(listener, { dispose: stop });
}
