import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { FindingView } from '../engine/queries/waste';
import { isWithin, resolvePath } from '../model/paths';
import type { Connection } from './connection';
import { copy, inform, offerCopy } from './notices';

/** Does what a finding proposes. */
export async function runAction(connection: Connection, { action, project }: FindingView): Promise<void> {
  switch (action.type) {
    case 'copy':
      return copy(action.text);
    case 'open-file':
      if (connection.isSample) return inform(`With your own sessions, this opens ${action.path}.`);
      return openFile(resolvePath(action.path, project));
    case 'add-instruction': {
      const file = project === null || connection.isSample ? null : path.resolve(project, action.file);
      if (file !== null && isInWorkspace(file)) return proposeLine(vscode.Uri.file(file), action.line);
      const message = `That project is not open in this window. Add this to its ${action.file}: ${action.line}`;
      return offerCopy(message, 'Copy Line', action.line);
    }
  }
}

async function openFile(file: string): Promise<void> {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile())
    return offerCopy(`${file} is not on this machine any more.`, 'Copy Path', file);
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file));
}

/** Where writing to a path would end up, also if it doesn't exist yet. Null for a link that leads nowhere. */
function realPath(file: string): string | null {
  if (fs.existsSync(file)) return resolvePath(fs.realpathSync.native(file));
  const folder = path.dirname(file);
  if (folder === file || fs.lstatSync(file, { throwIfNoEntry: false })) return null;
  const realFolder = realPath(folder);
  return realFolder && resolvePath(path.basename(file), realFolder);
}

/** The path comes from a log, so links are followed before it is trusted. */
function isInWorkspace(file: string): boolean {
  const target = realPath(file);
  return (vscode.workspace.workspaceFolders ?? []).some(({ uri }) => {
    const folder = realPath(uri.fsPath);
    return target !== null && folder !== null && isWithin(target, folder);
  });
}

/** Adds the line as an ordinary edit, selected, for the user to keep or undo. */
async function proposeLine(uri: vscode.Uri, line: string): Promise<void> {
  const creation = new vscode.WorkspaceEdit();
  creation.createFile(uri, { ignoreIfExists: true });
  if (!fs.existsSync(uri.fsPath)) await vscode.workspace.applyEdit(creation);

  const editor = await vscode.window.showTextDocument(uri, { preview: false });
  const { document } = editor;
  if (document.getText().includes(line)) {
    inform(`${path.basename(uri.fsPath)} has this line already.`);
  } else {
    const last = document.lineAt(document.lineCount - 1);
    await editor.edit((edit) => edit.insert(last.range.end, `${last.text === '' ? '' : '\n'}${line}\n`));
  }
  const start = document.getText().indexOf(line);
  editor.selection = new vscode.Selection(document.positionAt(start), document.positionAt(start + line.length));
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
