import { contextMarkdown } from '../../format/context-table';
import type { Register } from '../command';

export const context: Register = (program, answering) =>
  program
    .command('context')
    .description('what filled the context, as a Markdown table')
    .argument('[session]', "a session's id, or its start (default: the whole selection)")
    .action(
      answering(async ({ ask, filter }, _, session) => {
        const { rows } = await ask('context', { filter, session });
        return {
          json: { rows },
          csv: () => [
            ['kind', 'source', 'count', 'bytes'],
            ...rows.map(({ kind, source, count, bytes }) => [kind, source, count, bytes]),
          ],
          text: () => contextMarkdown(rows),
        };
      }),
    );
