// Puts a change into an agent's own settings file as an unsaved edit. Only the user saves it.
import fs from 'node:fs';
import * as vscode from 'vscode';
import type { Change } from '../../analysis/savings/plan';
import type { Ask } from '../../engine/requests';
import { dotted } from '../../format/text';
import type { ProposedEdit, SettingTarget } from '../../queries/savings/apply';
import { registerCommands } from '../commands';
import type { Connection } from '../connection';
import { pickOne } from '../dialogs';
import { literal } from '../literal';
import { inform, notify } from '../notices';
import { isInWorkspace } from '../workspace';
import { UnsavedChanges } from './unsaved-changes';

const SCOPES: Record<SettingTarget['scope'], string> = {
  user: 'Your settings, for every project',
  project: "This project's settings",
  local: 'Your own settings for this project',
};

interface Target extends SettingTarget {
  readonly folder: string | undefined;
}

/** The user's file, then those of each open folder. A link that leads out of the workspace is not followed. */
async function targetsFor(ask: Ask, change: Change): Promise<Target[]> {
  const folders = (vscode.workspace.workspaceFolders ?? []).filter(({ uri }) => uri.scheme === 'file');
  const byPath = new Map<string, Target>();
  for (const folder of folders.length > 0 ? folders.map(({ uri }) => uri.fsPath) : [undefined]) {
    for (const target of (await ask('settingTargets', { ...change, folder }))?.targets ?? []) {
      if (target.scope !== 'user' && !isInWorkspace(target.path)) continue;
      // The user's file comes once for each folder, with what overrules it there.
      const first = byPath.get(target.path) ?? { ...target, folder };
      byPath.set(target.path, { ...first, warnings: [...new Set([...first.warnings, ...target.warnings])] });
    }
  }
  return [...byPath.values()];
}

const doubtAbout = ({ warnings }: Target) => `This may have no effect: ${warnings.join(' ')}`;

async function pickTarget(targets: readonly Target[]): Promise<Target | undefined> {
  if (targets.length === 1) return targets[0];
  const items = targets.map((target) => ({
    target,
    label: SCOPES[target.scope],
    description: literal(
      dotted(vscode.workspace.asRelativePath(target.path), !target.exists && 'new file', target.isSet && 'already set'),
    ),
    detail: target.warnings.length > 0 ? `$(warning) ${literal(doubtAbout(target))}` : undefined,
  }));
  const title = 'Choose the settings file to change';
  return (await pickOne(items, { title, placeHolder: targets[0]!.lines.join('  ') }))?.target;
}

/** A file that doesn't exist yet opens as an untitled one with its path, so that only saving creates it. */
function openDocument(path: string): Thenable<vscode.TextDocument> {
  const uri = vscode.Uri.file(path);
  return vscode.workspace.openTextDocument(fs.existsSync(path) ? uri : uri.with({ scheme: 'untitled' }));
}

/** Shows the file with the edit made and selected. `text` is what the edit was worked out for. */
async function showEdited(document: vscode.TextDocument, text: string, edit: ProposedEdit['edit']): Promise<void> {
  const editor = await vscode.window.showTextDocument(document, { preview: false });
  if (!edit) return;
  const start = document.positionAt(edit.offset);
  const range = new vscode.Range(start, document.positionAt(edit.offset + edit.length));
  const isMade = document.getText() === text && (await editor.edit((builder) => builder.replace(range, edit.content)));
  if (!isMade) throw new Error(`${document.fileName} could not be edited. It may have changed meanwhile.`);
  editor.selection = new vscode.Selection(start, document.positionAt(edit.offset + edit.content.length));
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

/** Only a notification with a button shows more than one line, as a path needs. */
const tell = (message: string, { isWarning = false } = {}) => notify({ message, isWarning, buttons: { OK: () => {} } });

/** Auto Save leaves alone a file that doesn't exist yet. */
const whoSaves = (document: vscode.TextDocument) =>
  !document.isUntitled && vscode.workspace.getConfiguration('files', document).get('autoSave') === 'afterDelay'
    ? 'Auto Save will'
    : 'Save to';

const reportProblem = (document: vscode.TextDocument, problem: string) =>
  notify({
    message: `${problem} Nothing was changed.`,
    isWarning: true,
    buttons: { 'Open File': () => vscode.window.showTextDocument(document) },
  });

export async function applySaving(connection: Connection, unsaved: UnsavedChanges, request: Change): Promise<void> {
  const { ask } = connection;
  const change = { agent: request.agent, lever: request.lever, value: request.value, home: request.home };
  const setting = await ask('settingTargets', change);
  const [example] = setting?.targets ?? [];
  if (!example) return inform(setting?.hint ?? 'No tested setting does this for your agent and provider.');
  if (connection.isSample)
    return inform(
      `With your own sessions, this opens the agent's settings and adds: ${example.lines.join(', ')}. ${example.note ?? ''}`.trim(),
    );

  const target = await pickTarget(await targetsFor(ask, change));
  if (!target) return;
  const { scope, folder, path, note, warnings } = target;
  const document = await openDocument(path);
  const text = document.getText();
  const { edit, problem, applied, replacedLines } = await ask('settingEdit', { ...change, scope, folder, text });
  if (problem !== null) return reportProblem(document, problem);
  // Before the edit, since it may be saved automatically at once.
  if (edit) await unsaved.add(path, applied);
  await showEdited(document, text, edit);
  const replaced = replacedLines.length > 0 ? ` It replaces ${replacedLines.join(', ')}.` : '';
  tell(
    edit
      ? `${whoSaves(document)} apply this change to ${path}. It holds for new sessions.${replaced}`
      : `${path} has this setting already.`,
  );
  if (edit && note) tell(note);
  if (warnings.length > 0) tell(doubtAbout(target), { isWarning: true });
}

export async function undoSaving({ ask }: Connection, unsaved: UnsavedChanges, id: string): Promise<void> {
  const { path } = await ask('undoEdit', { id });
  const document = await openDocument(path);
  const text = document.getText();
  const { edit, problem } = await ask('undoEdit', { id, text });
  if (problem !== null) return reportProblem(document, problem);
  if (edit) await unsaved.add(path, null);
  await showEdited(document, text, edit);
  tell(
    edit
      ? `${whoSaves(document)} take the change back in ${path}, for new sessions.`
      : `${path} no longer has this change.`,
  );
}

export function registerSavings(connection: Connection, state: vscode.Memento): vscode.Disposable {
  const unsaved = new UnsavedChanges(connection, state);
  return vscode.Disposable.from(
    unsaved,
    registerCommands({
      applySaving: (change: Change) => applySaving(connection, unsaved, change),
      undoSaving: ({ id }: { id: string }) => undoSaving(connection, unsaved, id),
    }),
  );
}
