// A path that comes from a log is edited only inside the workspace.
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { isWithin, resolvePath } from '../model/paths';

/** Where writing to a path would end up, also if it doesn't exist yet. Null for a link that leads nowhere. */
function realPath(file: string): string | null {
  if (fs.existsSync(file)) return resolvePath(fs.realpathSync.native(file));
  const folder = path.dirname(file);
  if (folder === file || fs.lstatSync(file, { throwIfNoEntry: false })) return null;
  const realFolder = realPath(folder);
  return realFolder && resolvePath(path.basename(file), realFolder);
}

/** Links are followed first, as one inside the workspace can lead out of it. */
export function isInWorkspace(file: string): boolean {
  const target = realPath(file);
  return (vscode.workspace.workspaceFolders ?? []).some(({ uri }) => {
    const folder = realPath(uri.fsPath);
    return target !== null && folder !== null && isWithin(target, folder);
  });
}
