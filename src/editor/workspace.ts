// The workspace's files. A path that comes from a log is edited only if it lies inside the workspace, or its repository.
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { isWithin, resolvePath } from '../model/paths';

export const workspacePaths = (): string[] => (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);

/** Where writing to a path would end up, also if it doesn't exist yet. Null for a link that leads nowhere. */
function realPath(file: string): string | null {
  if (fs.existsSync(file)) return resolvePath(fs.realpathSync.native(file));
  const folder = path.dirname(file);
  if (folder === file || fs.lstatSync(file, { throwIfNoEntry: false })) return null;
  const realFolder = realPath(folder);
  return realFolder && resolvePath(path.basename(file), realFolder);
}

/** Links are followed first, as one inside a folder can lead out of it. */
export function isInside(file: string, folders: readonly string[]): boolean {
  const target = realPath(file);
  return target !== null && folders.map(realPath).some((folder) => folder !== null && isWithin(target, folder));
}

export const isInWorkspace = (file: string): boolean => isInside(file, workspacePaths());

/** Selects a proposed edit and scrolls to it, so that the user sees what they would save. */
export function selectText(editor: vscode.TextEditor, offset: number, length: number): void {
  const { document } = editor;
  editor.selection = new vscode.Selection(document.positionAt(offset), document.positionAt(offset + length));
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}
