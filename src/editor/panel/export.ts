import os from 'node:os';
import * as vscode from 'vscode';
import { BYTE_ORDER_MARK, toCsv, type CsvCell } from '../../format/csv';

/** Asks where, and saves a table there. */
export async function exportCsv(name: string, header: string[], rows: CsvCell[][]): Promise<void> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(os.homedir());
  const file = await vscode.window.showSaveDialog({
    defaultUri: vscode.Uri.joinPath(folder, `turnmeter-${name}.csv`),
    filters: { CSV: ['csv'] },
  });
  if (!file) return;
  await vscode.workspace.fs.writeFile(file, Buffer.from(BYTE_ORDER_MARK + toCsv(header, rows)));
  vscode.window.setStatusBarMessage('Saved the table as CSV.', 4000);
}
