// The settings that are shared with the command line: opening their file, and saying what is wrong in it.
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { listOf } from '../format/text';
import { uncRefusalOf } from '../io/unc';
import { dataFolder } from '../settings/data-folder';
import { SETTINGS_FILE } from '../settings/defaults';
import type { SettingName } from '../settings/schema';
import type { Connection } from './connection';
import { inform, notify, notifyOnce } from './notices';
import { warnOfBlockedHost } from './remote';

const BLANK = { homes: [], budgets: {}, plans: [], prices: [] };

/** At a line, counted from 1, or at a setting if the file has it. */
export async function openSettingsFile(place: number | SettingName = 1): Promise<void> {
  const file = path.join(dataFolder(), SETTINGS_FILE);
  if (!fs.existsSync(file))
    (await import('../io/private-files')).writePrivately(file, `${JSON.stringify(BLANK, null, 2)}\n`);
  const document = await vscode.workspace.openTextDocument(file);
  const at =
    typeof place === 'number'
      ? new vscode.Position(place - 1, 0)
      : document.positionAt(Math.max(0, document.getText().indexOf(`"${place}"`)));
  await vscode.window.showTextDocument(document, { selection: new vscode.Range(at, at) });
}

/** In one window, and again the next day if it is still wrong. */
export async function warnOfBadSettings(connection: Connection): Promise<void> {
  for (const { line, message } of await connection.ask('badSettings', {})) {
    const buttons = { 'Open Setting': () => openSettingsFile(line) };
    await notifyOnce(connection, {
      key: `setting ${new Date().toDateString()} ${message}`,
      message,
      isWarning: true,
      buttons,
    });
  }
}

const WHAT_TO_CHOOSE =
  'Choose the folder that holds .claude, .codex or the like. For a folder that CLAUDE_CONFIG_DIR or CODEX_HOME names, run turnmeter once in a terminal that has that variable.';

export async function askForHome(connection: Connection): Promise<void> {
  const chosen = await vscode.window.showOpenDialog({
    title: 'Choose a home folder to read agent logs under',
    canSelectFiles: false,
    canSelectFolders: true,
  });
  const folder = chosen?.[0]?.fsPath;
  if (folder === undefined) return;
  const refusal = uncRefusalOf(folder);
  if (refusal) return warnOfBlockedHost(refusal);
  const found = await connection.ask('homeOf', { folder });
  if (!found) {
    const buttons = { 'Choose Another': () => askForHome(connection) };
    return notify({ message: `No agent keeps its logs in ${folder}. ${WHAT_TO_CHOOSE}`, isWarning: true, buttons });
  }
  if (found.isRead) return inform(`Turnmeter reads the logs under ${found.home} already.`);
  await connection.ask('addHome', { folder: found.home });
  inform(`Found folders of ${listOf(found.agents)} under ${found.home}, and will read their logs too.`);
}
