import fs from 'node:fs';
import path from 'node:path';
import { distinct } from '../../model/collections';
import { oncePer } from '../../model/memo';
import type { Home } from '../reader';

/** The folders that an environment variable lists, separated by commas. */
export const overrides = ({ env }: Pick<Home, 'env'>, name: string): string[] =>
  (env[name] ?? '')
    .split(',')
    .map((folder) => folder.trim())
    .filter(Boolean);

/** Where desktop programs keep their data on Linux, macOS and Windows. A home can be from any of them. */
export function appDataFolders(home: Home): string[] {
  const usual = ['.config', 'Library/Application Support', 'AppData/Roaming'].map((folder) =>
    path.join(home.path, folder),
  );
  return [...usual, ...[home.env.XDG_CONFIG_HOME, home.env.APPDATA].flatMap((folder) => folder || [])];
}

/** Xcode runs each agent with a configuration folder of its own. */
export const xcodeAgentFolder = (home: Home, name: string): string =>
  path.join(home.path, 'Library/Developer/Xcode/CodingAssistant', name);

/** macOS asks the user for permission when a program looks inside these. */
const GUARDED = /^(?:AddressBook$|com\.apple\.)/;

export function foldersIn(folder: string, prefix = ''): string[] {
  try {
    return fs
      .readdirSync(folder, { withFileTypes: true })
      .filter((entry) => !entry.isFile() && entry.name.startsWith(prefix) && !GUARDED.test(entry.name))
      .map(({ name }) => path.join(folder, name));
  } catch {
    // Most of these places belong to another platform.
    return [];
  }
}

const isEditorData = (folder: string) =>
  ['User', 'agentSessionData'].some((name) => fs.existsSync(path.join(folder, name)));

function findEditors(home: Home): string[] {
  const { env, editorUserFolder } = home;
  const flatpaks = foldersIn(path.join(home.path, '.var/app')).map((app) => path.join(app, 'config'));
  const snaps = foldersIn(path.join(home.path, 'snap')).map((app) => path.join(app, 'current/.config'));
  const shared = [path.join(home.path, '.local/share'), env.XDG_DATA_HOME, env.VSCODE_APPDATA];
  const parents = [...appDataFolders(home), ...flatpaks, ...snaps, ...shared.flatMap((folder) => folder || [])];
  const candidates = [
    ...parents.flatMap((parent) => foldersIn(parent)),
    // Servers: `~/.vscode-server/data`.
    ...foldersIn(home.path, '.').map((server) => path.join(server, 'data')),
    ...(env.VSCODE_PORTABLE ? [path.join(env.VSCODE_PORTABLE, 'user-data')] : []),
  ];
  return distinct([
    // VS Code's own places count even when they are empty, so that `doctor` can say where it looked.
    ...appDataFolders(home).map((folder) => path.join(folder, 'Code')),
    ...candidates.filter(isEditorData),
    ...(editorUserFolder ? [path.dirname(editorUserFolder)] : []),
  ]);
}

/**
 * The data folder of each build and fork of VS Code, known by the `User` folder that it holds. Several readers ask,
 * so each `Home` object is searched only once.
 */
export const editorDataFolders = oncePer(findEditors);

/** For `Root.companions`: a database's newest rows are in its `-wal`. JSON logs under the same root have none. */
export const walCompanions = (path: string): string[] => (/\.jsonl?$/.test(path) ? [] : [`${path}-wal`]);
