import os from 'node:os';
import * as vscode from 'vscode';
import type { Ask } from '../../engine/requests';
import { relativeTo } from '../../model/paths';
import { tooltipOf } from '../literal';
import type { Row, TreeContent } from './row-tree';

function folderRow({ path, found }: { path: string; found: boolean }): Row {
  const inHome = relativeTo(path, os.homedir());
  return {
    id: path,
    label: inHome === path ? path : `~/${inHome}`,
    description: found ? 'no sessions' : 'not found',
    icon: new vscode.ThemeIcon(found ? 'folder' : 'circle-slash'),
    tooltip: tooltipOf(path, []),
  };
}

/** Where logs were looked for. It stands under the welcome view, whose own text is fixed. */
export async function foldersContent(ask: Ask): Promise<TreeContent> {
  const { agents } = await ask('doctor', {});
  return {
    description: vscode.env.remoteName === undefined ? undefined : 'Remote',
    rows: agents.map(({ id, name, folders }) => ({
      id,
      label: name,
      startsOpen: true,
      children: () => folders.map(folderRow),
    })),
  };
}
