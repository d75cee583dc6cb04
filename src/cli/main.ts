import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { RequestError } from '../model/request-error';
import { plainLine } from '../format/text';
import { answering } from './answering';
import { COMMANDS } from './commands';
import { addGlobalOptions } from './options';
import { tuneForShortRuns } from './tuning';

const WRONG_CALL = 2;

tuneForShortRuns();

const program = new Command('turnmeter')
  .description('What your coding agents cost, why, and what to change.')
  .version(version)
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();
addGlobalOptions(program);
for (const register of COMMANDS) register(program, answering);

// Past a limit on file size a write should fail as on a full disk, but the lock library would end the process.
process.on('SIGXFSZ', () => {});

// A reader such as `head` may stop early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

program.parseAsync().catch((error: Error) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : WRONG_CALL;
  else {
    console.error(`turnmeter: ${plainLine(error.message)}`);
    process.exitCode = error instanceof RequestError ? WRONG_CALL : 1;
  }
});
