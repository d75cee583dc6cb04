import * as vscode from 'vscode';
import type { Filter } from '../../engine/queries/selection';
import type { SessionKey } from '../../model/session';
import type { Connection } from '../connection';
import type { Destination } from './protocol';
import { ReportPanel } from './report-panel';

const VIEW_TYPE = 'turnmeter.report';

export interface Panel {
  /** Without a filter, it keeps the one that the user last set. */
  showReport(filter?: Filter): void;
  showSession(key: SessionKey): void;
}

/** There is one panel at most. It opens only when asked to, or when the window had it open before a reload. */
export function registerPanel(context: vscode.ExtensionContext, connection: Connection): Panel {
  let current: ReportPanel | null = null;

  function adopt(panel: vscode.WebviewPanel): ReportPanel {
    current?.dispose();
    panel.iconPath = vscode.Uri.joinPath(context.extensionUri, 'media/icon.png');
    panel.onDidDispose(() => (current = null));
    return (current = new ReportPanel(panel, connection, vscode.Uri.joinPath(context.extensionUri, 'dist')));
  }

  function show(destination: Destination): void {
    // Opening a log hides the page, which must keep its place for the way back.
    const options = { retainContextWhenHidden: true, enableFindWidget: true };
    const create = () => vscode.window.createWebviewPanel(VIEW_TYPE, 'Turnmeter', vscode.ViewColumn.Active, options);
    (current ?? adopt(create())).show(destination);
  }

  context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: (panel) => Promise.resolve(void adopt(panel)),
    }),
  );
  return {
    showReport: (filter) => show({ type: 'showReport', filter }),
    showSession: (session) => show({ type: 'showSession', session }),
  };
}
