import path from 'node:path';
import type { Home } from '../reader';

/** The folders that an environment variable lists, apart by commas. */
export const overrides = ({ env }: Home, name: string): string[] =>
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

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium', 'Cursor'];
const SERVERS = [
  '.vscode-server/data',
  '.vscode-server-insiders/data',
  '.vscodium-server/data',
  '.vscode-remote/data',
  '.cursor-server/data',
  '.local/share/code-server',
];

/** The data folder of each build of VS Code: the one that holds `User`. */
export const editorDataFolders = (home: Home): string[] => [
  ...appDataFolders(home).flatMap((folder) => EDITORS.map((editor) => path.join(folder, editor))),
  ...SERVERS.map((server) => path.join(home.path, server)),
  ...(home.editorUserFolder ? [path.dirname(home.editorUserFolder)] : []),
];
