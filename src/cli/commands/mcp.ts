import type { Register } from '../command';

export const mcp: Register = (program, answering) =>
  program
    .command('mcp')
    .description('a read-only MCP server on standard input and output, through which agents can ask')
    .action(answering(async (context) => (await import('../mcp/server')).serve(context), { readsLogs: false }));
