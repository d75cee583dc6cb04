import { contextMarkdown } from '../../reports/context-table';
import { csvOf, answering, type Register } from '../command';

export const contextCommand: Register = (program) =>
  program
    .command('context')
    .description('what filled the context, as a Markdown table')
    .argument('[session]', "a session's id, or its first characters (default: the whole selection)")
    .action(
      answering(async ({ ask, filter }, _, session) => {
        const { rows } = await ask('context', { filter, session });
        return {
          json: { rows },
          csv: csvOf(['kind', 'source', 'count', 'bytes'], rows),
          text: () => contextMarkdown(rows),
        };
      }),
    );
