import { API_PRICES_NOTE, formatTokens } from '../../../format/units';
import { totalTokens } from '../../../model/tokens';
import type { ReportRow } from '../../../prompts/queries/report';
import { csvOf, answering, type Register } from '../../command';
import { COST_COLUMN, countColumn, dim, NOTHING_FOUND, page, table, textColumn, type Column } from '../../table';
import { REQUESTS_NOTE } from '../../../reports/prompts';

const COLUMNS: Column<ReportRow>[] = [
  textColumn('Person', ({ person }) => person),
  textColumn('Agent', ({ agent }) => agent),
  textColumn('Model', ({ model }) => model),
  countColumn('Requests', 'requests'),
  countColumn('Calls', 'calls'),
  { title: 'Tokens', show: ({ tokens }) => formatTokens(totalTokens(tokens)) },
  { title: 'Output', show: ({ tokens }) => formatTokens(tokens.output) },
  COST_COLUMN,
];

const NAMES = ['project', 'person', 'agent', 'model'] as const;
const FIGURES = [
  'requests',
  'calls',
  'input',
  'cacheRead',
  'cacheWrite',
  'output',
  'costUsd',
  'unpricedCalls',
] as const;

export const report: Register = (group) =>
  group
    .command('report')
    .description('requests, tokens and cost by project, person, agent and model; reads no prompt text')
    .action(
      answering(async ({ ask, filter }) => {
        const answer = await ask('promptReport', { filter });
        const { rows, totals } = answer;
        const total = {
          ...totals,
          project: null,
          projectLabel: 'Total',
          person: '',
          agent: '',
          agentName: '',
          model: '',
        };
        return {
          json: answer,
          csv: csvOf(
            [...NAMES, ...FIGURES],
            rows.map((row) => ({ ...row, ...row.tokens })),
          ),
          text: () =>
            rows.length === 0
              ? NOTHING_FOUND
              : page(
                  table<ReportRow>(
                    [textColumn('Project', ({ projectLabel }) => projectLabel), ...COLUMNS],
                    rows,
                    total,
                  ),
                  dim(REQUESTS_NOTE),
                  dim(API_PRICES_NOTE),
                ),
        };
      }),
    );
