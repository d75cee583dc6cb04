import { Option } from 'commander';
import { API_PRICES_NOTE, costCaveat, formatCount, formatPercent, formatTokens, gapsCaveat } from '../../format/units';
import { formatRowName } from '../../format/projects';
import { RequestError } from '../../model/request-error';
import { GROUPINGS, type Grouping, type SummaryRow } from '../../queries/groups';
import type { QualityTotals } from '../../queries/quality/quality';
import type { Summary } from '../../queries/summary';
import { shippedSentences } from '../../reports/pull-requests';
import { formatOneShotRate, formatOutcome, OUTCOME_NOTE, OUTCOMES } from '../../reports/quality';
import { answering, type Register } from '../command';
import { COST_COLUMN, countColumn, footnote, NOTHING_FOUND, page, table, textColumn, type Column } from '../table';
import { capitalised } from '../../format/text';
import { allowanceSentence } from '../../reports/brief-limits';

const FIGURES: Column<SummaryRow>[] = [
  countColumn('Sessions', 'sessions'),
  countColumn('Calls', 'calls'),
  { title: 'Input', show: ({ tokens }) => formatTokens(tokens.input) },
  { title: 'Cache read', show: ({ tokens }) => formatTokens(tokens.cacheRead) },
  { title: 'Cache write', show: ({ tokens }) => formatTokens(tokens.cacheWrite) },
  { title: 'Output', show: ({ tokens }) => formatTokens(tokens.output) },
  COST_COLUMN,
];

const QUALITY_FIGURES: Column<SummaryRow & QualityTotals>[] = [
  countColumn('Sessions', 'sessions'),
  ...OUTCOMES.map((outcome) => ({
    title: formatOutcome(outcome),
    show: ({ outcomes }: QualityTotals) => formatCount(outcomes[outcome]),
  })),
  { title: 'One-shot', show: formatOneShotRate },
  { title: 'Verified', show: ({ verifiedShare }) => formatPercent(verifiedShare) },
  COST_COLUMN,
];

const COMMITS: Column<Summary['rows'][number]> = { title: 'Commits', show: ({ commits = 0 }) => formatCount(commits) };

/** The line of the total has no project. */
const keyColumns = (by: Grouping): Column<SummaryRow>[] =>
  by === 'branch'
    ? [textColumn('Branch', ({ key }) => key || '(none)'), textColumn('Project', (row) => row.projectLabel ?? '')]
    : [textColumn(by === 'pr' ? 'Pull request' : capitalised(by), (row) => formatRowName(row))];

/** Newer columns go last, so that the others keep their places. */
function flattened({ project, projectLabel, ...row }: Summary['rows'][number], by: Grouping) {
  const { commits = 0, url = null, branch = null, openedAt = null, ...figures } = row;
  const names = { ...(by === 'branch' && { project: project ?? null }), projectLabel: projectLabel ?? null };
  const {
    key,
    tokens,
    outcomes,
    mismatchedCalls,
    missingLogs,
    unreadableLogs = 0,
    unbranchedCalls = 0,
    ...rest
  } = figures;
  return {
    key,
    ...rest,
    ...tokens,
    ...outcomes,
    mismatchedCalls,
    unreadableLogs,
    unbranchedCalls,
    ...((by === 'project' || by === 'branch') && names),
    ...(by === 'pr' && { commits, url, branch, openedAt }),
    missingLogs,
  };
}

export const summaryCommand: Register = (program) =>
  program
    .command('summary', { isDefault: true })
    .description('cost and tokens, in total and by day')
    .addOption(new Option('--by <grouping>', 'what each row stands for').choices(GROUPINGS).default('day'))
    .option('--quality', 'add sessions per outcome and the one-shot rate')
    .allowExcessArguments()
    .hook('preAction', ({ args }) => {
      // As the default command, it also receives any word that is not a command's name.
      if (args.length > 0) throw new RequestError(`There is no command "${args[0]}". \`turnmeter --help\` lists them.`);
    })
    .action(
      answering(
        async ({ ask, filter }, { by, quality }: { by: Grouping; quality?: boolean }) => {
          const answer = await ask(quality ? 'summaryWithQuality' : 'summary', { filter, by });
          const figures = quality ? (QUALITY_FIGURES as Column<SummaryRow>[]) : FIGURES;
          const allowance = await ask('allowance', { agent: filter.agent });
          const credits = allowance && allowanceSentence(allowance);
          const total = { key: 'Total', ...answer.totals, commits: answer.shipped?.commits };
          return {
            json: allowance ? { ...answer, allowance } : answer,
            csv: () => [
              Object.keys(flattened(total, by)),
              ...answer.rows.map((row) => Object.values(flattened(row, by))),
            ],
            text: () =>
              answer.rows.length === 0
                ? page(NOTHING_FOUND.trimEnd(), gapsCaveat(total), credits)
                : page(
                    table([...keyColumns(by), ...(by === 'pr' ? [COMMITS] : []), ...figures], answer.rows, total),
                    answer.shipped && shippedSentences(answer.shipped, total).join(' '),
                    credits,
                    footnote(costCaveat(total), quality && OUTCOME_NOTE, API_PRICES_NOTE),
                  ),
          };
        },
        { totalsOnly: true },
      ),
    );
