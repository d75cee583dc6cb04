import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { plainLine } from '../format/text';
import { RequestError } from '../model/request-error';
import { answering } from './answering';
import { COMMANDS } from './commands';
import { addGlobalOptions } from './options';

const WRONG_CALL = 2;

/** Runs the command that `args` name. A failure is printed, and sets the process's exit code. */
export async function runProgram(args: readonly string[]): Promise<void> {
  const program = new Command('turnmeter')
    .description('What your coding agents cost, why, and what to change.')
    .version(version)
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  addGlobalOptions(program);
  for (const register of COMMANDS) register(program, answering);

  await program.parseAsync(args, { from: 'user' }).catch((error: Error) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : WRONG_CALL;
    else {
      console.error(`turnmeter: ${plainLine(error.message)}`);
      process.exitCode = error instanceof RequestError ? WRONG_CALL : 1;
    }
  });
}
