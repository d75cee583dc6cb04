import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { ExportRequest } from '../../engine/portability/export';
import { exportedText, importedText } from '../../engine/portability/wording';
import type { Connection } from '../connection';
import { inform } from '../notices';

type Choice = vscode.QuickPickItem & { readonly request: Partial<ExportRequest> };

const STEPS: readonly (readonly [question: string, choices: () => Choice[]])[] = [
  [
    'What to export',
    () => {
      const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath);
      return [
        { label: 'All history', request: {} },
        { label: 'The last 30 days', request: { filter: { since: '30d' } } },
        { label: 'The last 7 days', request: { filter: { since: '7d' } } },
        ...(folders ? [{ label: "This workspace's sessions", request: { filter: { folders } } }] : []),
      ];
    },
  ],
  [
    'How much it tells',
    () => [
      { label: 'For a team', detail: 'No prompt text, titles or home paths', request: {} },
      { label: 'Without project names', detail: 'Also gives each project an alias', request: { hideProjects: true } },
      { label: 'With details', detail: 'Titles and paths too, as for your second machine', request: { details: true } },
    ],
  ],
  [
    'In which format',
    () => [
      { label: 'JSON Lines', detail: 'One file, to import or to load into PostgreSQL', request: { format: 'jsonl' } },
      { label: 'SQLite', detail: 'One file, to query', request: { format: 'sqlite' } },
      { label: 'CSV', detail: 'A folder with a file for each table', request: { format: 'csv' } },
    ],
  ],
];

const busy = <T>(title: string, work: () => Promise<T>) =>
  vscode.window.withProgress({ location: vscode.ProgressLocation.Notification, title }, work);

export async function exportHistory(connection: Connection): Promise<void> {
  if (connection.isSample) throw new Error('Leave the sample data to export your history.');
  let request: Omit<ExportRequest, 'target'> = { format: 'jsonl', overwrite: true };
  for (const [placeHolder, choices] of STEPS) {
    const choice = await vscode.window.showQuickPick(choices(), { title: 'Export History', placeHolder });
    if (!choice) return;
    request = { ...request, ...choice.request };
  }
  const name = request.format === 'csv' ? 'turnmeter-export' : `turnmeter-export.${request.format}`;
  // Not in the workspace, where it could be committed by mistake.
  const place = await vscode.window.showSaveDialog({
    title: 'Export History',
    defaultUri: vscode.Uri.file(path.join(os.homedir(), name)),
  });
  if (!place) return;
  const target = place.fsPath;
  const { totals } = await busy('Exporting history', () => connection.ask('exportHistory', { ...request, target }));
  inform(exportedText(totals, target));
}

export async function importHistory(connection: Connection): Promise<void> {
  if (connection.isSample) throw new Error('Leave the sample data to import into your history.');
  const files = await vscode.window.showOpenDialog({
    title: 'Import History',
    defaultUri: vscode.Uri.file(os.homedir()),
    canSelectMany: true,
    filters: { 'Turnmeter exports': ['jsonl', 'ndjson', 'sqlite', 'db', 'csv'] },
  });
  if (!files) return;
  const name = await vscode.window.showInputBox({
    title: 'Import History',
    prompt: "Whose sessions are these? Leave it empty for the export's own names.",
    ignoreFocusOut: true,
  });
  if (name === undefined) return;
  const reports: string[] = [];
  try {
    for (const { fsPath: file } of files) {
      const request = { file, as: name.trim() || undefined };
      reports.push(importedText(await busy('Importing history', () => connection.ask('importHistory', request))));
    }
  } finally {
    connection.announceChange();
    if (reports.length > 0) inform(reports.join(' '));
  }
}
