import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { plainLine } from '../format/text';
import { RequestError } from '../model/request-error';
import { answering, type Register } from './command';
import { attributionCommand } from './commands/attribution';
import { blocksCommand } from './commands/blocks';
import { compareCommand } from './commands/compare';
import { contextCommand } from './commands/context';
import { diagnoseCommand } from './commands/diagnose';
import { doctorCommand } from './commands/doctor';
import { forgetCommand } from './commands/forget';
import { limitsCommand, statusLineCommand } from './commands/limits';
import { pricesCommand } from './commands/prices';
import { projectsCommand } from './commands/projects';
import { promptsCommand } from './commands/prompts';
import { savingsCommand } from './commands/savings';
import { searchCommand } from './commands/search';
import { sessionsCommand } from './commands/sessions';
import { shareCommand } from './commands/share';
import { sqlCommand } from './commands/sql';
import { summaryCommand } from './commands/summary';
import { transferCommands } from './commands/transfer';
import { wasteCommands } from './commands/waste';
import { addGlobalOptions } from './options';

const WRONG_CALL = 2;

const mcpCommand: Register = (program) =>
  program
    .command('mcp')
    .description('a read-only MCP server on standard input and output, through which agents can ask')
    .action(answering(async (context) => (await import('./mcp/server')).serve(context), { readsLogs: false }));

const COMMANDS: readonly Register[] = [
  summaryCommand,
  sessionsCommand,
  searchCommand,
  projectsCommand,
  savingsCommand,
  wasteCommands,
  contextCommand,
  diagnoseCommand,
  attributionCommand,
  compareCommand,
  blocksCommand,
  limitsCommand,
  statusLineCommand,
  pricesCommand,
  promptsCommand,
  mcpCommand,
  sqlCommand,
  transferCommands,
  shareCommand,
  forgetCommand,
  doctorCommand,
];

/** Runs the command that `args` name. A failure is printed, and sets the process's exit code. */
export async function runProgram(args: readonly string[]): Promise<void> {
  const program = new Command('turnmeter')
    .description('What your coding agents cost, why, and what to change.')
    .version(version)
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  addGlobalOptions(program);
  for (const register of COMMANDS) register(program);

  await program.parseAsync(args, { from: 'user' }).catch((error: Error) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : WRONG_CALL;
    else {
      console.error(`turnmeter: ${plainLine(error.message)}`);
      process.exitCode = error instanceof RequestError ? WRONG_CALL : 1;
    }
  });
}
