import { randomBytes } from 'node:crypto';
import os from 'node:os';
import * as vscode from 'vscode';
import { BYTE_ORDER_MARK, toCsv, type CsvCell } from '../../format/csv';
import { copyDiagnosis, runAction, runCauseAction } from '../actions';
import { runCommand } from '../commands';
import type { Connection } from '../connection';
import { openLog } from '../log-text';
import { showFailure } from '../notices';
import { localChatsNote } from '../remote';
import { PAGE_MESSAGE, parseRequest, type Destination, type HostMessage, type PageMessage } from './protocol';

const PAGE_STATE = 'panel';

/** The page may run its own script and load its own style and font, and nothing else. */
function pageHtml(webview: vscode.Webview, dist: vscode.Uri, state: string): string {
  const nonce = randomBytes(16).toString('base64');
  const address = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  const policy = [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    `font-src ${webview.cspSource}`,
  ];
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Turnmeter report</title>
    <link rel="stylesheet" href="${address('webview.css')}">
  </head>
  <body>
    <div id="report" data-state="${encodeURIComponent(state)}"></div>
    <script nonce="${nonce}" src="${address('webview.js')}"></script>
  </body>
</html>`;
}

/** Asks where, and saves a table there. */
async function exportCsv(name: string, header: string[], rows: CsvCell[][]): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(os.homedir());
  const file = await vscode.window.showSaveDialog({
    defaultUri: vscode.Uri.joinPath(folder, `turnmeter-${name}.csv`),
    filters: { CSV: ['csv'] },
  });
  if (!file) return;
  await vscode.workspace.fs.writeFile(file, Buffer.from(BYTE_ORDER_MARK + toCsv(header, rows)));
  vscode.window.setStatusBarMessage('Saved the table as CSV.', 4000);
}

async function openPullRequest(connection: Connection, key: string): Promise<void> {
  const { rows } = await connection.ask('summary', { by: 'pr', filter: { pr: key } });
  const url = rows.find((row) => row.key === key)?.url;
  if (!url) throw new Error('No address is known for this pull request.');
  await vscode.env.openExternal(vscode.Uri.parse(url, true));
}

/** Serves one open panel, until it closes. */
export class ReportPanel {
  private isReady = false;
  /** Where to go once the page can hear. */
  private destination: Destination | null = null;
  /** A hidden page asks nothing, and catches up when it shows again. */
  private isStale = false;

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly connection: Connection,
    dist: vscode.Uri,
    private readonly state: vscode.Memento,
  ) {
    const listeners = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message) => this.receive(message)),
      panel.onDidChangeViewState(() => this.isStale && this.refresh()),
      connection.onDidChange(() => this.refresh()),
      // Even a hidden page must drop what it shows.
      connection.onDidSwitch(() => this.postChange()),
    );
    panel.onDidDispose(() => {
      this.isReady = false;
      listeners.dispose();
    });
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    panel.webview.html = pageHtml(panel.webview, dist, state.get(PAGE_STATE, '{}'));
    this.refresh();
    // The editor takes a while to start the page, in which the engine can load what a first view needs.
    const firstView = [
      connection.ask('choices', {}),
      connection.ask('overview', { filter: { since: '30d' }, stackBy: 'model' }),
    ];
    void Promise.allSettled(firstView);
  }

  show(destination: Destination): void {
    this.panel.reveal();
    if (this.isReady) this.post(destination);
    else this.destination = destination;
  }

  dispose(): void {
    this.panel.dispose();
  }

  private post(message: HostMessage): void {
    if (this.isReady) void this.panel.webview.postMessage(message);
  }

  private refresh(): void {
    this.panel.title = this.connection.isSample ? 'Turnmeter (sample data)' : 'Turnmeter';
    this.isStale = !this.panel.visible;
    if (!this.isStale) this.postChange();
  }

  private postChange(): void {
    const { isSample, progress } = this.connection;
    this.post({ type: 'changed', engine: { isSample, progress, remoteNote: localChatsNote(this.connection) } });
  }

  private async receive(message: unknown): Promise<void> {
    const parsed = PAGE_MESSAGE.safeParse(message);
    if (!parsed.success) return console.error('Turnmeter ignored a malformed message from its panel.', parsed.error);
    try {
      await this.handle(parsed.data);
    } catch (error) {
      if (parsed.data.type === 'ask')
        this.post({ type: 'error', id: parsed.data.id, message: (error as Error).message });
      else showFailure(error);
    }
  }

  private async handle(message: PageMessage): Promise<void> {
    const { connection } = this;
    switch (message.type) {
      case 'ready':
        this.isReady = true;
        this.postChange();
        if (this.destination) this.post(this.destination);
        this.destination = null;
        return;
      case 'ask': {
        const answer = await connection.askJson(message.name, parseRequest(message.name, message.request));
        return this.post({ type: 'answer', id: message.id, answer });
      }
      case 'remember':
        return this.state.update(PAGE_STATE, message.state);
      case 'openLog':
        return openLog(connection, message.place);
      case 'runAction': {
        const { findings } = await connection.ask('waste', { session: message.session });
        const finding = findings.find(({ id }) => id === message.finding);
        if (!finding) throw new Error('This finding no longer applies.');
        return (message.isForCause ? runCauseAction : runAction)(connection, finding);
      }
      case 'setAside':
        return runCommand('setAside', message.request);
      case 'openPullRequest':
        return openPullRequest(connection, message.key);
      case 'applySaving': {
        const { agent, lever, value, home } = message;
        return runCommand('applySaving', { agent, lever, value, home });
      }
      case 'undoSaving':
        return runCommand('undoSaving', { id: message.id });
      case 'mergeProjects':
        return runCommand('mergeProjects', { filter: { project: message.project } });
      case 'runCommand':
        return runCommand(message.command);
      case 'copyDiagnosis':
        return copyDiagnosis(connection, message.session);
      case 'promptAction':
        return runCommand('promptAction', message);
      case 'exportCsv':
        return exportCsv(message.name, message.header, message.rows);
    }
  }
}
