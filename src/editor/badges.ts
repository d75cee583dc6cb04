import * as vscode from 'vscode';
import type { Cost } from '../model/cost';
import { resolvePath } from '../model/paths';
import { recentCost } from '../reports/price-tags';
import type { Connection } from './connection';
import type { EditorSettings } from './settings';
import { whenSettled } from './when-settled';
import type { WindowStatus } from './window-status';

const REST_MS = 30_000;
const VERY_EXPENSIVE_USD = 5;

/** Marks the files that agents spent most on. While it is off, it asks the engine nothing. */
export function registerBadges(
  connection: Connection,
  status: WindowStatus,
  settings: EditorSettings,
): vscode.Disposable {
  const changed = new vscode.EventEmitter<undefined>();
  let costs = new Map<string, Cost>();

  async function refresh(): Promise<void> {
    const isShown = () => settings.isOn('explorerBadges') && !connection.isSample;
    const files = isShown() ? await connection.ask('expensiveFiles', { folders: await status.folders() }) : [];
    if (files.length + costs.size === 0) return;
    costs = new Map(isShown() ? files.map((file) => [file.path, file]) : []);
    changed.fire(undefined);
  }

  // A failing engine shows in the status bar.
  const refreshNow = () => refresh().catch(() => {});

  return vscode.Disposable.from(
    changed,
    whenSettled(connection, REST_MS, refresh),
    settings.onDidChange(refreshNow),
    vscode.workspace.onDidChangeWorkspaceFolders(refreshNow),
    vscode.window.registerFileDecorationProvider({
      onDidChangeFileDecorations: changed.event,
      provideFileDecoration({ scheme, fsPath }) {
        const cost = scheme === 'file' ? costs.get(resolvePath(fsPath)) : undefined;
        if (cost === undefined) return undefined;
        return new vscode.FileDecoration(
          cost.costUsd! < VERY_EXPENSIVE_USD ? '$' : '$$',
          `Agents spent ${recentCost(cost)} on this file`,
        );
      },
    }),
  );
}
