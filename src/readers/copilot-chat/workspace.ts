import path from 'node:path';
import { unescape } from 'node:querystring';
import { ifReadable } from '../shared/side-files';

/** The path in a URI, on whichever machine: `file:///c%3A/app`, `vscode-remote://wsl%2Bubuntu/home/app`. */
export function pathIn(uri: unknown): string | null {
  if (typeof uri !== 'string' || !URL.canParse(uri)) return null;
  const { protocol, host, pathname } = new URL(uri);
  const decoded = unescape(pathname).replace(/^\/(?=[a-z]:)/i, '');
  return protocol === 'file:' && host !== '' ? `//${host}${decoded}` : decoded;
}

function folderIn(workspaceJson: string): string | null {
  const { folder, workspace } = JSON.parse(workspaceJson) as Record<string, unknown>;
  const file = pathIn(workspace);
  // An untitled workspace's file lies among the editor's own data, which is no project.
  return pathIn(folder) ?? (file?.endsWith('.code-workspace') ? path.posix.dirname(file) : null);
}

/** The folder that was open, for a log anywhere under `workspaceStorage/<hash>`. */
export function workspaceOf(log: string): string | null {
  const storage = /^.*[\\/]workspaceStorage[\\/][^\\/]+/.exec(log)?.[0];
  if (storage === undefined) return null;
  // An empty window has no such file.
  return ifReadable(path.join(storage, 'workspace.json'), folderIn) ?? null;
}
