import { projectNamer } from '../../../format/projects';
import type { ReportRow } from '../../../prompts/queries/report';
import { API_PRICES_NOTE, formatCost, formatCount, formatTokens } from '../../../format/units';
import { totalTokens } from '../../../model/tokens';
import type { Register } from '../../command';
import { csvOf } from '../../csv';
import { dim, NOTHING_FOUND, page, table, type Column } from '../../table';
import { textColumn } from './columns';

const COLUMNS: Column<ReportRow>[] = [
  textColumn('Person', ({ person }) => person),
  textColumn('Agent', ({ agent }) => agent),
  textColumn('Model', ({ model }) => model),
  { title: 'Requests', show: ({ requests }) => formatCount(requests) },
  { title: 'Calls', show: ({ calls }) => formatCount(calls) },
  { title: 'Tokens', show: ({ tokens }) => formatTokens(totalTokens(tokens)) },
  { title: 'Output', show: ({ tokens }) => formatTokens(tokens.output) },
  { title: 'Cost', show: formatCost },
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

export const report: Register = (group, answering) =>
  group
    .command('report')
    .description('requests, tokens and cost by project, person, agent and model; reads no prompt text')
    .action(
      answering(async ({ ask, filter }) => {
        const answer = await ask('promptReport', { filter });
        const { rows, totals } = answer;
        const total = { ...totals, project: 'Total', person: '', agent: '', agentName: '', model: '' };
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
                  table<ReportRow>([textColumn('Project', projectNamer(rows)), ...COLUMNS], rows, total),
                  dim(API_PRICES_NOTE),
                ),
        };
      }),
    );
