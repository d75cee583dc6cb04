import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { ExportRequest } from '../../export/export';
import type { ImportRequest } from '../../export/import';
import { isPersonName, PERSON_NAME_RULE } from '../../export/person';
import { listOf } from '../../format/text';
import { exportedText, importedText } from '../../reports/export';
import { registerOwnDataCommands } from '../commands';
import type { Connection } from '../connection';
import { askText, pickOne, whileBusy } from '../dialogs';
import { literal } from '../literal';
import { inform } from '../notices';
import { workspacePaths } from '../workspace';
import { registerSharing } from './sharing';
import { registerSql } from './sql';

type Choice = vscode.QuickPickItem & { readonly request: Partial<ExportRequest> };

/** By question. `others` are the people whose sessions were imported. */
function exportChoices(others: readonly string[]): Record<string, Choice[]> {
  const folders = workspacePaths();
  const whose: Choice[] = [
    { label: 'Only mine', request: {} },
    { label: "Everyone's", detail: literal(`Also those imported from ${listOf(others)}`), request: { everyone: true } },
  ];
  return {
    'What to export': [
      { label: 'All history', request: {} },
      { label: 'The last 30 days', request: { filter: { since: '30d' } } },
      { label: 'The last 7 days', request: { filter: { since: '7d' } } },
      ...(folders.length > 0 ? [{ label: "This workspace's sessions", request: { filter: { folders } } }] : []),
    ],
    'How much detail to include': [
      { label: 'For a team', detail: 'No prompt text, titles or home paths', request: {} },
      { label: 'Without project names', detail: 'Also gives each project an alias', request: { hideProjects: true } },
      { label: 'With details', detail: 'Titles and paths too, as for your second machine', request: { details: true } },
    ],
    'In which format': [
      { label: 'JSON Lines', detail: 'One file, to import or to load into PostgreSQL', request: { format: 'jsonl' } },
      { label: 'SQLite', detail: 'One file, to query', request: { format: 'sqlite' } },
      { label: 'CSV', detail: 'A folder with a file for each table', request: { format: 'csv' } },
      {
        label: 'Parquet',
        detail: 'A folder with a file for each table, for DuckDB or Spark',
        request: { format: 'parquet' },
      },
    ],
    ...(others.length > 0 && { 'Whose sessions': whose }),
  };
}

const askForName = (options: vscode.InputBoxOptions) =>
  askText({
    ...options,
    validateInput: (name) => (name.trim() === '' || isPersonName(name) ? null : PERSON_NAME_RULE),
  });

async function runExport(connection: Connection): Promise<void> {
  let request: Omit<ExportRequest, 'target'> = { format: 'jsonl', overwrite: true };
  const { own, others } = await connection.ask('peopleInHistory', {});
  for (const [placeHolder, choices] of Object.entries(exportChoices(others))) {
    const choice = await pickOne(choices, { title: 'Export History', placeHolder });
    if (!choice) return;
    request = { ...request, ...choice.request };
  }
  const person = await askForName({
    title: 'Export History',
    prompt: literal(
      `Which name goes on your sessions? Whoever imports them sees it. Leave it empty to keep ${listOf(own.map((name) => `“${name}”`)) || 'your own'}.`,
    ),
  });
  if (person === undefined) return;
  request = { ...request, as: person.trim() || undefined };
  const isFolder = request.format === 'csv' || request.format === 'parquet';
  const name = isFolder ? 'turnmeter-export' : `turnmeter-export.${request.format}`;
  // Not in the workspace, where it could be committed by mistake.
  const place = await vscode.window.showSaveDialog({
    title: 'Export History',
    defaultUri: vscode.Uri.file(path.join(os.homedir(), name)),
  });
  if (!place) return;
  const target = place.fsPath;
  const exported = await whileBusy('Exporting history', () => connection.ask('exportHistory', { ...request, target }));
  inform(exportedText(exported, target));
}

/** Asks whose an export's sessions are. Several people's go under one name only if the user picks that. */
async function importRequestFor(connection: Connection, file: string): Promise<ImportRequest | undefined> {
  const title = `Import History: ${path.basename(file)}`;
  const people = await whileBusy('Reading the export', () => connection.ask('peopleInExport', { file }));
  const everyone = people.length > 1;
  if (everyone) {
    const keep = { label: 'Keep their names', detail: literal(listOf(people)) };
    const merge = { label: 'File them all under one name…', detail: 'Also moves those that you imported earlier' };
    const placeHolder = `It holds the sessions of ${people.length} people`;
    const choice = await pickOne([keep, merge], { title, placeHolder });
    if (choice !== merge) return choice && { file };
  }
  const name = await askForName({
    title,
    prompt: "Whose sessions are these? Leave it empty for the export's own names.",
  });
  return name === undefined ? undefined : { file, as: name.trim() || undefined, everyone };
}

async function runImport(connection: Connection): Promise<void> {
  const files = await vscode.window.showOpenDialog({
    title: 'Import History',
    defaultUri: vscode.Uri.file(os.homedir()),
    canSelectMany: true,
    filters: { 'Turnmeter exports': ['jsonl', 'ndjson', 'sqlite', 'db', 'csv', 'parquet'] },
  });
  if (!files) return;
  const reports: string[] = [];
  try {
    for (const { fsPath: file } of files) {
      const request = await importRequestFor(connection, file);
      if (!request) return;
      reports.push(importedText(await whileBusy('Importing history', () => connection.ask('importHistory', request))));
    }
  } finally {
    connection.announceChange();
    if (reports.length > 0) inform(reports.join(' '));
  }
}

export const registerPortability = (context: vscode.ExtensionContext, connection: Connection): vscode.Disposable =>
  vscode.Disposable.from(
    registerSql(context, connection),
    registerSharing(connection),
    registerOwnDataCommands(connection, {
      exportHistory: () => runExport(connection),
      importHistory: () => runImport(connection),
    }),
  );
