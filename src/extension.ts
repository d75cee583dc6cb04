import * as vscode from 'vscode';
import { watchForSavedFixes } from './editor/actions';
import { registerBadges } from './editor/badges';
import { registerCommands } from './editor/commands';
import { Connection } from './editor/connection';
import { registerDismissals } from './editor/dismissals';
import { registerDoctor, registerStoreWarnings } from './editor/doctor';
import { registerEvidence } from './editor/evidence';
import { registerForget } from './editor/forget';
import { registerProjects } from './editor/projects';
import { registerLimits } from './editor/limits/budgets';
import { registerLogText } from './editor/log-text';
import { warnOfLoops } from './editor/loop-warnings';
import { registerPanel } from './editor/panel';
import { registerPortability } from './editor/portability/transfer';
import { registerPriceLenses } from './editor/price-lenses';
import { registerPrices } from './editor/prices';
import { registerPrompts } from './editor/prompts';
import { registerRemote } from './editor/remote';
import { registerSavings } from './editor/savings/apply';
import { registerCompactionItem } from './editor/savings/compaction-item';
import { registerSessionCommands } from './editor/session-commands';
import { EditorSettings } from './editor/settings';
import { registerAgentTools, registerMcpServer, registerSetup } from './editor/setup';
import { registerWalkthrough } from './editor/setup/walkthrough';
import { registerStatusBar } from './editor/status-bar';
import { shareTimeZone } from './editor/time-zone';
import { registerTrees } from './editor/trees';
import { WindowStatus } from './editor/window-status';

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Turnmeter', { log: true });
  const settings = new EditorSettings(context);
  const connection = new Connection(context.asAbsolutePath('dist'), settings.engine, (fault) => log.error(fault));
  const status = new WindowStatus(connection, context.workspaceState);
  const panel = registerPanel(context, connection);

  context.subscriptions.push(status, connection, settings, log);

  const features = [
    () => shareTimeZone(connection, settings, context.globalState),
    () => registerStatusBar(connection, status, settings),
    () => registerCompactionItem(connection, status, settings),
    () => registerStoreWarnings(status),
    () => registerTrees(connection, status, context.workspaceState),
    () => registerSessionCommands(connection, status, panel),
    () => registerSavings(connection, context.workspaceState),
    () => registerLimits(connection),
    () => registerPrices(connection),
    () => registerPortability(context, connection),
    () => registerPrompts(context, connection),
    () => registerRemote(connection),
    () => registerDoctor(connection),
    () => registerDismissals(connection, status),
    () => registerForget(connection),
    () => registerProjects(connection),
    () => registerLogText(),
    () => warnOfLoops(connection, status, settings),
    () => registerPriceLenses(connection, settings),
    () => registerBadges(connection, status, settings),
    () => registerEvidence(connection),
    () => watchForSavedFixes(connection),
    () => registerSetup(context),
    () => registerWalkthrough(context, connection, status, panel),
    () => registerAgentTools(connection, status),
    () => registerMcpServer(context),
    () =>
      registerCommands({
        copyBranchCost: async () => (await import('./editor/branch-cost')).copyBranchCost(connection, status),
        openReport: () => panel.showReport(),
        openSettings: () => vscode.commands.executeCommand('workbench.action.openSettings', '@ext:turnmeter.turnmeter'),
        showSample: () => connection.showSample(),
        leaveSample: () => connection.leaveSample(),
      }),
  ];
  // Older editors and forks lack some APIs, or refuse them. That costs only the feature that needs one.
  for (const register of features) {
    try {
      context.subscriptions.push(register());
    } catch (error) {
      log.warn('A feature is not available in this editor.', error);
    }
  }
}
