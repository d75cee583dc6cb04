// What Turnmeter gives a Windows user to run, in PowerShell and in a POSIX shell such as Git Bash. Here both run on Linux.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { launcherWord } from '../../src/editor/setup/launcher';
import { READERS } from '../../src/readers';
import { scratchHome } from '../support/home';

const QUIET = {
  POWERSHELL_TELEMETRY_OPTOUT: '1',
  POWERSHELL_UPDATECHECK: 'Off',
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
};

describe.each(['pwsh', 'bash'])('in %s', (shell) => {
  /** The arguments that the programs are started with, under a profile whose name has a space, an accent and a quote. */
  function argumentsOf(programs, line) {
    const scratch = scratchHome();
    const HOME = `${scratch.path}/Zoë O'Neil`;
    for (const name of programs)
      fs.chmodSync(scratch.write(`${HOME}/.local/bin/${name}`, '#!/bin/sh\nprintf "%s\\n" "$@"'), 0o755);
    const env = { ...process.env, ...QUIET, HOME, PATH: `${HOME}/.local/bin:${process.env.PATH}` };
    return execFileSync(shell, ['-c', line], { env, encoding: 'utf8' }).trim().split('\n');
  }

  test("the status line's command starts the launcher", () => {
    const word = launcherWord("C:\\Users\\Zoë O'Neil", '.local/bin', 'win32');
    expect(argumentsOf(['turnmeter.cmd'], `${word} statusline`)).toEqual(['statusline']);
  });

  test("each agent's resume command gets its id unchanged, even one that looks like a number", () => {
    const ids = ['019f0000-0000-7000-8000-000000000100', 'ses_4aB', '1e5', '007', '0x10', '1kb'];
    const commands = READERS.flatMap(({ resumeCommand }) =>
      resumeCommand ? ids.map((id) => [...resumeCommand, id]) : [],
    );
    const line = commands.map((words) => words.join(' ')).join('; ');
    const programs = commands.map(([program]) => program);
    expect(argumentsOf(programs, line)).toEqual(commands.flatMap((words) => words.slice(1)));
  });
});
