import os from 'node:os';
import * as vscode from 'vscode';
import type { Ask } from '../../engine/requests';
import { dotted } from '../../format/text';
import { MINUTE_MS } from '../../model/calendar';
import { relativeTo } from '../../model/paths';
import { registerCommands } from '../commands';
import type { Connection } from '../connection';
import { formatProgress, SAMPLE_NOTE } from '../figures';
import { tooltipOf } from '../literal';
import { localChatsNote, offersWindowsHome } from '../remote';
import type { WindowStatus } from '../window-status';
import { RowTree, type TreeContent, type Row } from './row-tree';
import { savingsContent } from './savings';
import { SessionList } from './sessions';
import { usageContent } from './usage';

const WINDOWS_HOME_ROW: Row = {
  id: 'windows home',
  label: 'Add your Windows home',
  icon: new vscode.ThemeIcon('add'),
  click: 'addWindowsHome',
};

function folderRow({ path, found, blocked }: { path: string; found: boolean; blocked?: boolean }): Row {
  const inHome = relativeTo(path, os.homedir());
  return {
    id: path,
    label: inHome === path ? path : `~/${inHome}`,
    description: found ? 'no sessions' : blocked ? 'blocked by security.allowedUNCHosts' : 'not found',
    icon: new vscode.ThemeIcon(found ? 'folder' : 'circle-slash'),
    tooltip: tooltipOf(path, []),
  };
}

/** Where logs were looked for. It stands under the welcome view, whose own text is fixed. */
async function foldersContent(ask: Ask): Promise<TreeContent> {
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

/** Runs the sidebar's progress bar for as long as a long read lasts. */
function showReadProgress(connection: Connection): vscode.Disposable {
  let finish: (() => void) | undefined;

  function stop(): void {
    finish?.();
    finish = undefined;
  }

  const listener = connection.onDidChange(() => {
    if (connection.progress === null) return stop();
    if (finish) return;
    const finished = new Promise<void>((resolve) => {
      finish = resolve;
    });
    void vscode.window.withProgress({ location: { viewId: 'turnmeter.usage' } }, () => finished);
  });
  return vscode.Disposable.from(listener, { dispose: stop });
}

export function registerTrees(connection: Connection, status: WindowStatus, state: vscode.Memento): vscode.Disposable {
  const { ask } = connection;
  const list = new SessionList(ask, status, state);

  /** With no sessions a tree is empty, so that the editor shows its welcome text from package.json. */
  const figuresTree = (name: string, load: () => Promise<TreeContent>) =>
    new RowTree(name, async () => {
      if (status.phase === 'starting' || status.phase === 'empty') return { rows: [] };
      const content = await load();
      return { ...content, description: dotted(connection.isSample && 'Sample data', content.description) };
    });

  async function usageWithNotice(): Promise<TreeContent> {
    const { rows } = await usageContent(ask);
    const { isSample, progress } = connection;
    return {
      rows: offersWindowsHome(connection) ? [...rows, WINDOWS_HOME_ROW] : rows,
      message: isSample ? SAMPLE_NOTE : progress ? formatProgress(progress) : (localChatsNote(connection) ?? undefined),
    };
  }

  const sessions = figuresTree('sessions', () => list.content());
  const trees = [
    figuresTree('usage', usageWithNotice),
    sessions,
    figuresTree('savings', () => savingsContent(ask)),
    new RowTree('folders', () => foldersContent(ask)),
  ];
  const liveMarks = setInterval(() => list.showsLive && sessions.refresh(), MINUTE_MS);

  return vscode.Disposable.from(
    ...trees,
    ...trees.map((tree) => status.onDidChange(tree.refresh)),
    ...trees.map((tree) => connection.onDidSwitch(() => tree.clear())),
    { dispose: () => clearInterval(liveMarks) },
    showReadProgress(connection),
    registerCommands({
      showWorkspaceSessions: () => list.setWorkspaceOnly(true).then(sessions.refresh),
      showAllSessions: () => list.setWorkspaceOnly(false).then(sessions.refresh),
      loadMoreSessions() {
        list.loadMore();
        sessions.refresh();
      },
    }),
  );
}
