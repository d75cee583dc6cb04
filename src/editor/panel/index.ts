import * as vscode from 'vscode';
import type { SessionKey } from '../../model/session';
import type { Filter } from '../../queries/selection';
import type { Connection } from '../connection';
import type { Destination, Target } from './protocol';
import type { ReportPanel } from './report-panel';

const VIEW_TYPE = 'turnmeter.report';

export interface Panel {
  /** Without a filter, it keeps the one that the user last set. */
  showReport(filter?: Filter): void;
  showSavings(): void;
  showSession(key: SessionKey, target?: Target): void;
}

/** There is one panel at most. It opens only when asked to, or when the window had it open before a reload. */
export function registerPanel(context: vscode.ExtensionContext, connection: Connection): Panel {
  let current: Promise<ReportPanel> | null = null;

  /** The panel's code loads only now, as its message checks would slow down activation. */
  function adopt(panel: vscode.WebviewPanel): Promise<ReportPanel> {
    void current?.then((earlier) => earlier.dispose());
    const dist = vscode.Uri.joinPath(context.extensionUri, 'dist');
    const adopted = import('./report-panel').then(
      ({ ReportPanel }) => new ReportPanel(panel, connection, dist, context.workspaceState),
    );
    panel.iconPath = vscode.Uri.joinPath(context.extensionUri, 'media/icon.png');
    panel.onDidDispose(() => {
      if (current === adopted) current = null;
    });
    current = adopted;
    return adopted;
  }

  function show(destination: Destination): void {
    // Opening a log hides the page, which must keep its place for the way back.
    const options = { retainContextWhenHidden: true, enableFindWidget: true };
    const create = () => vscode.window.createWebviewPanel(VIEW_TYPE, 'Turnmeter', vscode.ViewColumn.Active, options);
    void (current ?? adopt(create())).then((panel) => panel.show(destination));
  }

  context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (panel) => void (await adopt(panel)),
    }),
  );
  return {
    showReport: (filter) => show({ type: 'showReport', filter }),
    showSavings: () => show({ type: 'showSavings' }),
    showSession: (session, target) => show({ type: 'showSession', session, target }),
  };
}
