// The settings that are shared with the command line: opening their file, and saying what is wrong in it.
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { dataFolder } from '../engine/data-folder';
import { SETTINGS_FILE } from '../engine/shared-settings';
import type { Connection } from './connection';
import { notifyOnce } from './notices';

const BLANK = { homes: [], budgets: {}, plans: [], prices: [] };

/** At the named setting, if the file has it. */
export async function openSettingsFile(name?: string | null): Promise<void> {
  const file = path.join(dataFolder(), SETTINGS_FILE);
  if (!fs.existsSync(file))
    (await import('../engine/private-files')).writePrivately(file, `${JSON.stringify(BLANK, null, 2)}\n`);
  const document = await vscode.workspace.openTextDocument(file);
  const at = document.positionAt(Math.max(0, document.getText().indexOf(`"${name}"`)));
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(at, at) });
}

/** In one window, and again the next day if it is still wrong. */
export async function warnOfBadSettings(connection: Connection): Promise<void> {
  for (const { name, message } of await connection.ask('badSettings', {})) {
    const buttons = { 'Open Setting': () => openSettingsFile(name) };
    await notifyOnce(connection, {
      key: `setting ${new Date().toDateString()} ${message}`,
      message,
      isWarning: true,
      buttons,
    });
  }
}

export async function addHome({ ask }: Connection): Promise<void> {
  const chosen = await vscode.window.showOpenDialog({
    title: 'Choose a home folder to read agent logs under',
    canSelectFiles: false,
    canSelectFolders: true,
  });
  if (chosen?.[0]) await ask('addHome', { folder: chosen[0].fsPath });
}
