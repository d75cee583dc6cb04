import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { resolvePath } from '../model/paths';
import type { SessionKey } from '../model/session';
import type { FindingView } from '../queries/findings';
import type { Fix } from '../queries/fixes';
import { diagnosisMarkdown } from '../reports/diagnosis';
import { fixDetail, fixTag } from '../reports/price-tags';
import type { Connection } from './connection';
import { labelledMarkdown } from './figures';
import { copy, inform, offerCopy } from './notices';
import { isInWorkspace, selectText, workspacePaths } from './workspace';

/** Does what a finding proposes. */
export async function runAction(connection: Connection, finding: FindingView): Promise<void> {
  const { action, project, checkout, kind } = finding;
  switch (action.type) {
    case 'copy':
      return copy(action.text);
    case 'open-file':
      if (connection.isSample) return inform(`With your own sessions, this opens ${action.path}.`);
      return openFile(resolvePath(action.path, checkout));
    case 'add-instruction': {
      const { file, line } = action;
      if (project !== null && !connection.isSample) {
        const roots = await connection.ask('projectRoots', { project, folders: workspacePaths() });
        const root = roots.find((folder) => isInWorkspace(path.resolve(folder, file)));
        if (root !== undefined) return proposeLine(connection, { project, root, file, line, kind });
      }
      const message = `That project is not open in this window. Add this to its ${file}: ${line}`;
      return offerCopy(message, 'Copy Line', line);
    }
  }
}

async function openFile(file: string): Promise<void> {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile())
    return offerCopy(`${file} is not on this machine any more.`, 'Copy Path', file);
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file));
}

/** Adds the line as an ordinary edit, selected, for the user to keep or undo. */
async function proposeLine(connection: Connection, fix: Fix): Promise<void> {
  const { line } = fix;
  const uri = vscode.Uri.file(path.resolve(fix.root, fix.file));
  const creation = new vscode.WorkspaceEdit();
  creation.createFile(uri, { ignoreIfExists: true });
  if (!fs.existsSync(uri.fsPath)) await vscode.workspace.applyEdit(creation);

  const editor = await vscode.window.showTextDocument(uri, { preview: false });
  const { document } = editor;
  const isNew = !document.getText().includes(line);
  // Before the edit, since it may be saved automatically at once.
  if (isNew) await connection.ask('recordFix', fix);
  if (isNew && !(await append(editor, line))) throw new Error(`${fix.file} could not be edited.`);
  selectText(editor, document.getText().indexOf(line), line.length);
  if (!isNew) await tellEffect(connection, fix);
}

/** A fix counts from its save. That may also have come while no window was listening. */
export function watchForSavedFixes(connection: Connection): vscode.Disposable {
  async function check() {
    // A store that can't be written is reported elsewhere, and the next save tries again.
    const outcome = await connection.ask('noteSavedFixes', {}).catch(() => null);
    if (outcome?.isChanged) connection.announceChange();
  }
  void check();
  return vscode.workspace.onDidSaveTextDocument(check);
}

/** After a list, a bare line would run on as part of the last item. */
function append(editor: vscode.TextEditor, line: string): Thenable<boolean> {
  const { document } = editor;
  const last = document.lineAt(document.lineCount - 1);
  const bullet = /^[-*+] /.exec(document.getText().trimEnd().split('\n').at(-1)!)?.[0] ?? '';
  return editor.edit((edit) => edit.insert(last.range.end, `${last.text === '' ? '' : '\n'}${bullet}${line}\n`));
}

async function tellEffect({ ask }: Connection, { project, file, line }: Fix): Promise<void> {
  const effect = (await ask('fixes', {})).find(
    (fix) => fix.project === project && fix.file === file && fix.line === line,
  );
  inform(`${file} has this line already.${effect ? ` ${fixTag(effect)}. ${fixDetail(effect)}` : ''}`);
}

/** Copies a session's diagnosis as Markdown. */
export async function copyDiagnosis(connection: Connection, session: SessionKey): Promise<void> {
  const markdown = diagnosisMarkdown(await connection.ask('diagnose', { session }));
  await copy(labelledMarkdown(connection, markdown));
}
