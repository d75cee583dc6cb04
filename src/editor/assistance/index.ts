import * as vscode from 'vscode';
import { watchForSavedFixes } from '../actions';
import { registerCommands } from '../commands';
import type { Connection } from '../connection';
import type { EditorSettings } from '../settings';
import type { WindowStatus } from '../window-status';
import { registerAgentTools, registerMcpServer } from './agent-tools';
import { registerBadges } from './badges';
import { keepLauncherCurrent, setUpCommandLine } from './command-line';
import { registerEvidence } from './evidence';
import { warnOfLoops } from './loop-warnings';
import { registerPriceLenses } from './price-lenses';
import { openWalkthrough } from './walkthrough';

/** The things that only an editor can do. */
export function registerAssistance(
  context: vscode.ExtensionContext,
  connection: Connection,
  status: WindowStatus,
  settings: EditorSettings,
): vscode.Disposable {
  void keepLauncherCurrent(context);
  return vscode.Disposable.from(
    warnOfLoops(connection, status, settings),
    registerPriceLenses(connection, settings),
    registerBadges(connection, status, settings),
    registerEvidence(connection),
    watchForSavedFixes(connection),
    registerAgentTools(connection, status),
    registerMcpServer(context),
    registerCommands({
      copyBranchCost: async () => (await import('./branch-cost')).copyBranchCost(connection, status),
      setUpCommandLine: () => setUpCommandLine(context),
      openWalkthrough: () => openWalkthrough(context),
    }),
  );
}
