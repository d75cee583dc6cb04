// Logs on the other side of a remote connection, or of the line between Windows and WSL.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { registerCommands, runCommand, setContext } from './commands';
import type { Connection } from './connection';
import { inform, notify, notifyOnce } from './notices';
import { whenSettled } from './when-settled';

const REST_MS = 1000;
const PATIENCE = { timeout: 10_000 };

const LOCAL_CHATS_NOTE = 'Remote window: chats saved on your local machine are not in these totals.';

/** Windows puts a folder of its user's on every PATH, and WSL passes that on. */
const ON_PATH = /(?:^|:)([^:]+)\/AppData\/Local\/Microsoft\/WindowsApps\/?(?=:|$)/i;

/** The Windows user's home folder as WSL sees it. Null outside WSL, or where Windows is out of its reach. */
async function findWindowsHome(): Promise<string | null> {
  if (vscode.env.remoteName !== 'wsl' && !process.env.WSL_DISTRO_NAME) return null;
  const onPath = ON_PATH.exec(process.env.PATH ?? '')?.[1];
  if (onPath) return onPath;
  try {
    const run = promisify(execFile);
    // Only with /u does it print an accent in a way that doesn't depend on the code page.
    const echo = ['/d', '/u', '/c', 'echo', '%USERPROFILE%'];
    const profile = await run('/mnt/c/Windows/System32/cmd.exe', echo, { ...PATIENCE, encoding: 'utf16le' });
    return (await run('wslpath', ['-u', profile.stdout.trim()], PATIENCE)).stdout.trim();
  } catch {
    return null;
  }
}

/** What this window knows of the user's local machine. */
const local = { isRead: false, isOffered: false };

/** For beside the totals. */
export const localChatsNote = ({ isSample }: Connection): string | null =>
  vscode.env.remoteName === undefined || isSample || local.isRead ? null : LOCAL_CHATS_NOTE;

export const offersWindowsHome = ({ isSample }: Connection): boolean => local.isOffered && !isSample;

export function warnOfBlockedHost(message: string): void {
  const open = () => vscode.commands.executeCommand('workbench.action.openSettings', 'security.allowedUNCHosts');
  notify({ message, isWarning: true, buttons: { 'Open Setting': open } });
}

export function registerRemote(connection: Connection): vscode.Disposable {
  const windowsHome = findWindowsHome();
  const warned = new Set<string>();

  async function checkHomes(): Promise<void> {
    const [{ homes, refusals }, home] = await Promise.all([connection.ask('searchedHomes', {}), windowsHome]);
    for (const refusal of refusals.filter((message) => !warned.has(message))) {
      warned.add(refusal);
      warnOfBlockedHost(refusal);
    }
    if (home === null) return;
    const isRead = homes.some((known) => known.toLowerCase() === home.toLowerCase());
    if (local.isRead === isRead && local.isOffered === !isRead) return;
    Object.assign(local, { isRead, isOffered: !isRead });
    setContext('offersWindowsHome', local.isOffered);
    connection.announceChange();
    if (isRead) return;
    await notifyOnce(connection, {
      key: 'windows home',
      message: `Turnmeter reads the logs in WSL. Copilot Chat, and agents that run on Windows, keep theirs in ${home}.`,
      buttons: { 'Add Windows Home': () => runCommand('addWindowsHome') },
    });
  }

  async function addWindowsHome(): Promise<void> {
    const folder = await windowsHome;
    if (folder === null) return runCommand('addHome');
    await connection.ask('addHome', { folder });
    inform(`Turnmeter now reads the logs under ${folder} too.`);
  }

  return vscode.Disposable.from(whenSettled(connection, REST_MS, checkHomes), registerCommands({ addWindowsHome }));
}
