import { API_PRICES_NOTE, formatDerived, formatTokens } from '../../format/units';
import { totalTokens } from '../../model/tokens';
import type { BlockView } from '../../queries/limits/blocks';
import { formatBlockSpan, formatLeft } from '../../reports/limits';
import { answering, csvOf, type Context, type Output, type Register } from '../command';
import { COST_COLUMN, countColumn, dim, NOTHING_FOUND, page, table, textColumn, type Column } from '../table';

const BLOCK_COLUMNS: Column<BlockView>[] = [
  textColumn('Block', (block) => formatBlockSpan(block) + (block.isEstimated ? ' ~' : '')),
  textColumn('Agent', ({ label }) => label),
  countColumn('Sessions', 'sessions'),
  countColumn('Calls', 'calls'),
  { title: 'Tokens', show: ({ tokens }) => formatTokens(totalTokens(tokens)) },
  COST_COLUMN,
  { title: 'Left', show: ({ leftMs }) => (leftMs === null ? '' : formatLeft(leftMs)) },
  { title: 'An hour', show: ({ burn }) => (burn ? formatDerived(burn, burn.usdPerHour) : '') },
  { title: 'Projected', show: (block) => (block.burn ? formatDerived(block, block.burn.projectedUsd) : '') },
];

const ESTIMATED_NOTE = '~ marks a block that is estimated from its first call, as no reset was logged.';

const BLOCK_FIELDS = [
  'agent',
  'home',
  'isEstimated',
  'sessions',
  'calls',
  'costUsd',
  'creditsUsd',
  'unpricedCalls',
  'partialCalls',
] as const;

const csvRowOf = (block: BlockView) => ({
  ...block.burn,
  ...block,
  start: new Date(block.start).toISOString(),
  end: new Date(block.end).toISOString(),
  totalTokens: totalTokens(block.tokens),
});

async function blocksOutput({ ask, filter }: Context, { active }: { active?: boolean }): Promise<Output> {
  const all = await ask('blocks', { filter: active ? { ...filter, since: filter.since ?? '2d' } : filter });
  const blocks = all.blocks.filter(({ leftMs }) => !active || leftMs !== null);
  const notes = [blocks.some(({ isEstimated }) => isEstimated) && ESTIMATED_NOTE, API_PRICES_NOTE];
  const columns = BLOCK_COLUMNS.filter(({ show }) => blocks.some(show));
  return {
    json: { blocks },
    csv: csvOf(['start', 'end', ...BLOCK_FIELDS, 'totalTokens', 'usdPerHour', 'projectedUsd'], blocks.map(csvRowOf)),
    text: () =>
      blocks.length > 0
        ? page(table(columns, blocks), dim(notes.filter(Boolean).join('\n')))
        : active
          ? 'No block is running.\n'
          : NOTHING_FOUND,
  };
}

export const blocksCommand: Register = (program) =>
  program
    .command('blocks')
    .description('cost by five-hour block, with the burn rate of those that are running')
    .option('--active', 'only those that are running')
    .action(answering(blocksOutput, { totalsOnly: true }));
