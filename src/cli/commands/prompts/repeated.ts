import { plainLine } from '../../../format/text';
import { formatCount } from '../../../format/units';
import { RequestError } from '../../../model/request-error';
import type { Repeat } from '../../../prompts/queries/repeats';
import { csvOf, answering, type Output, type Register } from '../../command';
import { COST_COLUMN, countColumn, dim, page, table, textColumn, type Column } from '../../table';
import { idPrefix } from './columns';

const COLUMNS: Column<Repeat>[] = [
  textColumn('Id', ({ id }) => idPrefix(id)),
  countColumn('Times', 'requests'),
  COST_COLUMN,
  textColumn('Project', ({ projectLabel }) => projectLabel),
  textColumn('Agent', ({ agent }) => agent),
  textColumn('Prompt', ({ prompt }) => prompt ?? '(its logs are gone)', 80),
];

/** The file's text alone is the output, so that it can be redirected. */
function commandFile({ reusable, prompt }: Repeat): Output {
  if (!reusable)
    throw new RequestError(prompt === null ? "That prompt's logs are gone." : 'That agent has no reusable commands.');
  return {
    json: reusable,
    text() {
      console.error(plainLine(`Save this as ${reusable.file}, and call it with ${reusable.call}`));
      return process.stdout.isTTY ? reusable.text.split('\n').map(plainLine).join('\n') : reusable.text;
    },
  };
}

export const repeated: Register = (group) =>
  group
    .command('repeated')
    .description('prompts that were typed three times or more')
    .argument('[id]', "print this one as a file for the agent's kind of reusable command")
    .action(
      answering(async ({ ask, filter }, _, id) => {
        const answer = await ask('promptRepeats', { filter, id });
        const { repeats, total } = answer;
        if (id !== undefined) return commandFile(repeats[0]!);
        return {
          json: answer,
          csv: csvOf(['id', 'project', 'person', 'agent', 'requests', 'costUsd', 'prompt'], repeats),
          text: () =>
            repeats.length === 0
              ? 'No prompt was typed three times in this selection.\n'
              : page(
                  table(COLUMNS, repeats),
                  total > repeats.length && `These are the commonest of ${formatCount(total)}.`,
                  dim('`turnmeter prompts repeated ID` turns one into a command.'),
                ),
        };
      }),
    );
