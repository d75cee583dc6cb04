import type { Register } from '../command';
import { attributionCommand } from './attribution';
import { blocksCommand } from './blocks';
import { compareCommand } from './compare';
import { contextCommand } from './context';
import { diagnoseCommand } from './diagnose';
import { doctorCommand } from './doctor';
import { forgetCommand } from './forget';
import { limitsCommand } from './limits';
import { pricesCommand } from './prices';
import { promptsCommand } from './prompts';
import { savingsCommand } from './savings';
import { sessionsCommand } from './sessions';
import { sqlCommand } from './sql';
import { statusLineCommand } from './status-line';
import { summaryCommand } from './summary';
import { transferCommands } from './transfer';
import { wasteCommand } from './waste';

const mcpCommand: Register = (program, answering) =>
  program
    .command('mcp')
    .description('a read-only MCP server on standard input and output, through which agents can ask')
    .action(answering(async (context) => (await import('../mcp/server')).serve(context), { readsLogs: false }));

export const COMMANDS: readonly Register[] = [
  summaryCommand,
  sessionsCommand,
  savingsCommand,
  wasteCommand,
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
  forgetCommand,
  doctorCommand,
];
