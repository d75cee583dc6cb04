// The `turnmeter` on the PATH is a small script that starts the extension's own copy of the command.
import fs from 'node:fs/promises';
import path from 'node:path';

const MARK = 'Written by the Turnmeter extension, which keeps it current. Delete it to remove the command.';
const GONE = 'turnmeter: the extension has moved or is gone. Open the editor once, or delete this script.';

/** Both paths change with updates: of the editor, and of the extension. */
interface Program {
  readonly node: string;
  readonly cli: string;
}

const shellWord = (text: string): string => (/^[\w/.:-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`);

const shellScript = ({ node, cli }: Program) => `#!/bin/sh
# ${MARK}
node=${shellWord(node)}
cli=${shellWord(cli)}
[ -x "$node" ] || node=node
[ -f "$cli" ] || { echo '${GONE}' >&2; exit 1; }
ELECTRON_RUN_AS_NODE=1 exec "$node" "$cli" "$@"
`;

const isAscii = (text: string) => /^[ -~]*$/.test(text);

/** The way from the script's own folder leaves out the name of the user's profile, where an accent is most likely. */
function batchPath(file: string, folder: string): string {
  const escaped = (text: string) => text.replaceAll('%', '%%');
  const relative = path.win32.relative(folder, file);
  return isAscii(file) || path.win32.isAbsolute(relative) ? escaped(file) : `%TURNMETER_BIN%${escaped(relative)}`;
}

/** cmd.exe reads each line in the console's code page, so other letters than ASCII need a switch to UTF-8 and back. */
const readAsUtf8 = (lines: readonly string[]) => [
  `for /f "tokens=2 delims=:." %%p in ('chcp') do set "TURNMETER_PAGE=%%p"`,
  'chcp 65001 >nul <nul',
  ...lines,
  'chcp %TURNMETER_PAGE% >nul <nul',
];

export function batchScript({ node, cli }: Program, folder: string): string {
  const paths = [`set "TURNMETER_NODE=${batchPath(node, folder)}"`, `set "TURNMETER_CLI=${batchPath(cli, folder)}"`];
  return [
    '@echo off',
    `rem ${MARK}`,
    'setlocal DisableDelayedExpansion',
    'goto start',
    // Outside a subroutine, %~dp0 is wrong for a script that was found on the PATH by a quoted name.
    ':locate',
    'set "TURNMETER_BIN=%~dp0"',
    'goto :eof',
    ':start',
    'call :locate',
    ...(paths.every(isAscii) ? paths : readAsUtf8(paths)),
    'if not exist "%TURNMETER_NODE%" set "TURNMETER_NODE=node"',
    `if not exist "%TURNMETER_CLI%" (echo ${GONE} 1>&2 & exit /b 1)`,
    'set ELECTRON_RUN_AS_NODE=1',
    '"%TURNMETER_NODE%" "%TURNMETER_CLI%" %*\r\n',
  ].join('\r\n');
}

/**
 * How a shell starts the launcher in this folder of the home folder. On Windows an agent may use Git Bash or PowerShell,
 * which have no quoting in common. Both know the tilde.
 */
export function launcherWord(home: string, folder: string, platform = process.platform): string {
  if (platform !== 'win32') return shellWord(path.posix.join(home, folder, 'turnmeter'));
  const whole = `${home.replaceAll('\\', '/')}/${folder}/turnmeter.cmd`;
  return shellWord(whole) === whole ? whole : `~/${folder}/turnmeter.cmd`;
}

/** On Windows, agents run commands in Git Bash too. */
const SCRIPTS = { turnmeter: shellScript, ...(process.platform === 'win32' && { 'turnmeter.cmd': batchScript }) };

async function scriptsIn(folder: string, program: Program) {
  const scripts = Object.entries(SCRIPTS).map(async ([name, script]) => {
    const file = path.join(folder, name);
    const stats = await fs.lstat(file).catch(() => null);
    const text = stats?.isFile() ? await fs.readFile(file, 'utf8') : '';
    const wanted = script(program, folder);
    return { file, wanted, exists: stats !== null, isOurs: text.includes(MARK), isCurrent: text === wanted };
  });
  return Promise.all(scripts);
}

/** A status line may start the script at any moment, and must find it whole. */
async function write({ file, wanted }: { file: string; wanted: string }): Promise<void> {
  const { default: writeFileAtomic } = await import('write-file-atomic');
  await writeFileAtomic(file, wanted, { mode: 0o755 });
}

export async function installLauncher(folder: string, program: Program): Promise<void> {
  const scripts = await scriptsIn(folder, program);
  const foreign = scripts.find(({ exists, isOurs }) => exists && !isOurs);
  if (foreign) throw new Error(`${foreign.file} is there already, and is not the extension's. It was left as it is.`);
  await fs.mkdir(folder, { recursive: true });
  await Promise.all(scripts.map(write));
}

/** Points an installed launcher at this version. Returns whether there is one. */
export async function updateLauncher(folder: string, program: Program): Promise<boolean> {
  const ours = (await scriptsIn(folder, program)).filter(({ isOurs }) => isOurs);
  await Promise.all(ours.filter(({ isCurrent }) => !isCurrent).map(write));
  return ours.length > 0;
}
