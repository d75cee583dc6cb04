import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { resolvePath } from '../../model/paths';
import { READERS } from '../../readers';
import { pickOne } from '../dialogs';
import { inform } from '../notices';
import { installLauncher, launcherWord, updateLauncher } from './launcher';

const IN_HOME = '.local/bin';
const FOLDER = path.join(os.homedir(), IN_HOME);
const IS_WINDOWS = process.platform === 'win32';

const programOf = (context: vscode.ExtensionContext) => ({
  node: process.execPath,
  cli: context.asAbsolutePath('dist/cli.js'),
});

const isOnPath = () =>
  (process.env.PATH ?? '').split(path.delimiter).some((folder) => resolvePath(folder) === resolvePath(FOLDER));

/** The editor's terminals get the folder at once. The user's shell profile is never edited. */
function addToTerminals({ environmentVariableCollection: variables }: vscode.ExtensionContext): void {
  variables.persistent = false;
  if (!isOnPath()) variables.append('PATH', path.delimiter + FOLDER);
}

/** Each names the launcher by its path, which needs no PATH and outlives updates. */
function snippets() {
  const script = path.join(FOLDER, 'turnmeter');
  const [command, ...args] = IS_WINDOWS ? ['cmd', '/c', `${script}.cmd`, 'mcp'] : [script, 'mcp'];
  const commands = { statusLine: `${launcherWord(os.homedir(), IN_HOME)} statusline`, mcpServer: { command, args } };
  const all = READERS.flatMap((reader) => reader.setupSnippets?.(commands) ?? []);
  const forPath = {
    label: 'PATH entry, for terminals outside the editor',
    detail: IS_WINDOWS ? "Add it to your account's Path variable." : "Add it to your shell's profile.",
    text: IS_WINDOWS ? FOLDER : 'export PATH="$PATH:$HOME/.local/bin"',
  };
  return isOnPath() ? all : [...all, forPath];
}

export async function setUpCommandLine(context: vscode.ExtensionContext): Promise<void> {
  await installLauncher(FOLDER, programOf(context));
  addToTerminals(context);
  const snippet = await pickOne(snippets(), {
    title: `turnmeter is installed in ${FOLDER}, and works in new terminals`,
    placeHolder: 'Copy a snippet for a terminal agent, or press Escape',
  });
  if (!snippet) return;
  await vscode.env.clipboard.writeText(snippet.text);
  inform(`Copied. ${snippet.detail}`);
}

/** An update moves the extension. A launcher that can't be rewritten says so itself when it is next run. */
export async function keepLauncherCurrent(context: vscode.ExtensionContext): Promise<void> {
  if (await updateLauncher(FOLDER, programOf(context)).catch(() => false)) addToTerminals(context);
}
