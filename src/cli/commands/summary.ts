import { Option } from 'commander';
import { RequestError } from '../../engine/options';
import { GROUPINGS, type Grouping, type SummaryRow } from '../../engine/queries/summary';
import { API_PRICES_NOTE, costCaveat, formatCost, formatCount, formatProject, formatTokens } from '../../format/units';
import type { Register } from '../command';
import { dim, NOTHING_FOUND, page, table, type Column } from '../table';

const FIGURES: Column<SummaryRow>[] = [
  { title: 'Sessions', show: ({ sessions }) => formatCount(sessions) },
  { title: 'Calls', show: ({ calls }) => formatCount(calls) },
  { title: 'Input', show: ({ tokens }) => formatTokens(tokens.input) },
  { title: 'Cache read', show: ({ tokens }) => formatTokens(tokens.cacheRead) },
  { title: 'Cache write', show: ({ tokens }) => formatTokens(tokens.cacheWrite) },
  { title: 'Output', show: ({ tokens }) => formatTokens(tokens.output) },
  { title: 'Cost', show: formatCost },
];

const keyColumn = (by: Grouping): Column<SummaryRow> => ({
  title: by[0]!.toUpperCase() + by.slice(1),
  show: ({ key }) => (by === 'project' ? formatProject(key || null) : key || '(none)'),
  isText: true,
});

const flattened = ({ key, tokens, ...rest }: SummaryRow) => ({ key, ...rest, ...tokens });

export const summary: Register = (program, answering) =>
  program
    .command('summary', { isDefault: true })
    .description('cost and tokens, in total and by day')
    .addOption(new Option('--by <grouping>', 'what each row stands for').choices(GROUPINGS).default('day'))
    .allowExcessArguments()
    .hook('preAction', ({ args }) => {
      // As the default command, it is handed any word that names no other.
      if (args.length > 0) throw new RequestError(`There is no command "${args[0]}". \`turnmeter --help\` lists them.`);
    })
    .action(
      answering(async ({ ask, filter }, { by }: { by: Grouping }) => {
        const answer = await ask('summary', { filter, by });
        const total = { key: 'Total', ...answer.totals };
        return {
          json: answer,
          csv: () => [Object.keys(flattened(total)), ...answer.rows.map((row) => Object.values(flattened(row)))],
          text: () =>
            answer.rows.length === 0
              ? NOTHING_FOUND
              : page(
                  table([keyColumn(by), ...FIGURES], answer.rows, total),
                  dim([costCaveat(total), API_PRICES_NOTE].filter(Boolean).join(' ')),
                ),
        };
      }),
    );
