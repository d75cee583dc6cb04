import { Option } from 'commander';
import { RequestError } from '../../model/request-error';
import type { QualityTotals } from '../../queries/quality/quality';
import { GROUPINGS, type Grouping, type SummaryRow } from '../../queries/groups';
import { formatOneShotRate, formatOutcome, OUTCOME_NOTE, OUTCOMES } from '../../reports/quality';
import {
  API_PRICES_NOTE,
  costCaveat,
  formatCost,
  formatCount,
  formatPercent,
  formatProject,
  formatTokens,
  gapsCaveat,
} from '../../format/units';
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

const QUALITY_FIGURES: Column<SummaryRow & QualityTotals>[] = [
  { title: 'Sessions', show: ({ sessions }) => formatCount(sessions) },
  ...OUTCOMES.map((outcome) => ({
    title: formatOutcome(outcome),
    show: ({ outcomes }: QualityTotals) => formatCount(outcomes[outcome]),
  })),
  { title: 'One-shot', show: formatOneShotRate },
  { title: 'Verified', show: ({ verifiedShare }) => formatPercent(verifiedShare) },
  { title: 'Cost', show: formatCost },
];

const keyColumn = (by: Grouping): Column<SummaryRow> => ({
  title: by[0]!.toUpperCase() + by.slice(1),
  show: ({ key }) => (by === 'project' ? formatProject(key || null) : key || '(none)'),
  isText: true,
});

/** Newer columns go last, so that the others keep their places. */
const flattened = ({
  key,
  tokens,
  outcomes,
  mismatchedCalls,
  unreadableLogs,
  unbranchedCalls,
  ...rest
}: SummaryRow & Partial<QualityTotals>) => ({
  key,
  ...rest,
  ...tokens,
  ...outcomes,
  mismatchedCalls,
  unreadableLogs: unreadableLogs ?? 0,
  unbranchedCalls: unbranchedCalls ?? 0,
});

export const summary: Register = (program, answering) =>
  program
    .command('summary', { isDefault: true })
    .description('cost and tokens, in total and by day')
    .addOption(new Option('--by <grouping>', 'what each row stands for').choices(GROUPINGS).default('day'))
    .option('--quality', 'add sessions per outcome and the one-shot rate')
    .allowExcessArguments()
    .hook('preAction', ({ args }) => {
      // As the default command, it is handed any word that names no other.
      if (args.length > 0) throw new RequestError(`There is no command "${args[0]}". \`turnmeter --help\` lists them.`);
    })
    .action(
      answering(
        async ({ ask, filter }, { by, quality }: { by: Grouping; quality?: boolean }) => {
          const answer = await ask(quality ? 'summaryWithQuality' : 'summary', { filter, by });
          const figures = quality ? (QUALITY_FIGURES as Column<SummaryRow>[]) : FIGURES;
          const total = { key: 'Total', ...answer.totals };
          return {
            json: answer,
            csv: () => [Object.keys(flattened(total)), ...answer.rows.map((row) => Object.values(flattened(row)))],
            text: () =>
              answer.rows.length === 0
                ? page(NOTHING_FOUND.trimEnd(), gapsCaveat(total))
                : page(
                    table([keyColumn(by), ...figures], answer.rows, total),
                    dim([costCaveat(total), quality && OUTCOME_NOTE, API_PRICES_NOTE].filter(Boolean).join(' ')),
                  ),
          };
        },
        { totalsOnly: true },
      ),
    );
