import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import envPaths from 'env-paths';
import { foldersIn } from '../readers/shared/places';

const NAME = 'turnmeter';
const TMPFS = 0x01021994;

/** Snap and Flatpak give each program a data folder of its own, and keep the user's setting in another variable. */
const SANDBOXES = [
  { apps: 'snap', data: 'current/.local/share', usersVariable: 'XDG_DATA_HOME_VSCODE_SNAP_ORIG' },
  { apps: '.var/app', data: 'data', usersVariable: 'HOST_XDG_DATA_HOME' },
];

const inHome = (folder: string) => path.join(os.homedir(), folder);
const systemsChoice = () => envPaths(NAME, { suffix: '' }).data;
const sandboxOf = (folder: string) => SANDBOXES.find(({ apps }) => folder.startsWith(`${inHome(apps)}/`));
const isInMemory = (folder: string) => fs.existsSync(folder) && fs.statfsSync(folder).type === TMPFS;

/** Where history lives by default: shared by every window, every editor and the command line. */
export function dataFolder(): string {
  const folder = systemsChoice();
  const sandbox = sandboxOf(folder);
  if (!sandbox) return folder;
  // A Flatpak that may not see the home folder gets an empty one in memory, where history would not last.
  if (isInMemory(os.homedir()) && !isInMemory(path.dirname(folder))) return folder;
  // In an editor that was started from its own terminal, the user's setting is redirected too.
  const chosen = process.env[sandbox.usersVariable];
  return path.join(chosen && !sandboxOf(chosen) ? chosen : inHome('.local/share'), NAME);
}

/** Where a sandboxed editor may have kept history. A data folder that was chosen for one run has no claim to it. */
export function sandboxedDataFolders(): string[] {
  const folder = systemsChoice();
  if (!sandboxOf(folder) && folder !== inHome(`.local/share/${NAME}`)) return [];
  const ofEachApp = SANDBOXES.flatMap(({ apps, data }) =>
    foldersIn(inHome(apps)).map((app) => path.join(app, data, NAME)),
  );
  return sandboxOf(folder) ? [folder, ...ofEachApp] : ofEachApp;
}
