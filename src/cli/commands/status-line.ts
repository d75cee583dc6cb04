import { RequestError } from '../../model/request-error';
import { statusLineText } from '../../reports/brief-limits';
import type { Context, Output, Register } from '../command';

async function statusLineOutput({ engine }: Context): Promise<Output> {
  if (process.stdin.isTTY)
    throw new RequestError("statusline is for an agent to run: make it the agent's status-line command.");
  const { statusLine } = await import('../../engine/status-line');
  const { text } = await import('node:stream/consumers');
  const line = await statusLine(engine, await text(process.stdin));
  return { json: line, text: () => `${statusLineText(line)}\n` };
}

export const statusLineCommand: Register = (program, answering) =>
  program
    .command('statusline')
    .description("one line for Claude Code's status line; it records the limits that it receives")
    .action(answering(statusLineOutput, { readsLogs: false }));
