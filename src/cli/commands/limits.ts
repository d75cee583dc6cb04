import { Argument } from 'commander';
import { RequestError } from '../../engine/options';
import type { BlockView } from '../../engine/queries/limits/blocks';
import { BUDGET_PERIODS, type BudgetPeriod } from '../../engine/queries/limits/settings';
import { statusLineText } from '../../format/brief-limits';
import { formatBlockSpan, formatLeft, gaugesOf, type Gauge } from '../../format/limits';
import { API_PRICES_NOTE, formatCost, formatCount, formatTokens, formatUsd } from '../../format/units';
import { totalTokens } from '../../model/tokens';
import type { Context, Output, Register } from '../command';
import { numberIn } from '../numbers';
import { dim, NOTHING_FOUND, page, table, type Column } from '../table';

const BLOCK_COLUMNS: Column<BlockView>[] = [
  { title: 'Block', show: (block) => formatBlockSpan(block) + (block.isEstimated ? ' ~' : ''), isText: true },
  { title: 'Agent', show: ({ label }) => label, isText: true },
  { title: 'Sessions', show: ({ sessions }) => formatCount(sessions) },
  { title: 'Calls', show: ({ calls }) => formatCount(calls) },
  { title: 'Tokens', show: ({ tokens }) => formatTokens(totalTokens(tokens)) },
  { title: 'Cost', show: formatCost },
  { title: 'Left', show: ({ leftMs }) => (leftMs === null ? '' : formatLeft(leftMs)) },
  { title: 'An hour', show: ({ burn }) => (burn ? formatUsd(burn.usdPerHour) : '') },
  { title: 'Projected', show: ({ burn }) => (burn ? formatUsd(burn.projectedUsd) : '') },
];

const GAUGE_COLUMNS: Column<Gauge>[] = [
  { title: 'Limit', show: ({ label }) => label, isText: true },
  { title: 'Used', show: ({ figure, isWarning }) => figure + (isWarning ? ' !' : ''), isText: true },
  { title: '', show: ({ details }) => details.join(', '), isText: true, most: 90 },
];

const ESTIMATED_NOTE = '~ marks a block that is estimated from its first call, as no reset was logged.';
const NO_LIMITS =
  'No agent has logged a limit lately, and no budget is set. `turnmeter limits --help` says how to set one.\n';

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

const blockCells = (block: BlockView) => [
  ...[block.start, block.end].map((time) => new Date(time).toISOString()),
  ...BLOCK_FIELDS.map((field) => block[field]),
  totalTokens(block.tokens),
  block.burn?.usdPerHour ?? null,
  block.burn?.projectedUsd ?? null,
];

async function blocksOutput({ ask, filter }: Context, { active }: { active?: boolean }): Promise<Output> {
  const all = await ask('blocks', { filter: active ? { ...filter, since: filter.since ?? '2d' } : filter });
  const blocks = all.blocks.filter(({ leftMs }) => !active || leftMs !== null);
  const notes = [blocks.some(({ isEstimated }) => isEstimated) && ESTIMATED_NOTE, API_PRICES_NOTE];
  const columns = BLOCK_COLUMNS.filter(({ show }) => blocks.some(show));
  return {
    json: { blocks },
    csv: () => [
      ['start', 'end', ...BLOCK_FIELDS, 'totalTokens', 'usdPerHour', 'projectedUsd'],
      ...blocks.map(blockCells),
    ],
    text: () =>
      blocks.length > 0
        ? page(table(columns, blocks), dim(notes.filter(Boolean).join('\n')))
        : active
          ? 'No block is running.\n'
          : NOTHING_FOUND,
  };
}

async function limitsOutput({ ask, filter }: Context): Promise<Output> {
  const answer = await ask('limits', { agent: filter.agent });
  const gauges = gaugesOf(answer);
  return {
    json: answer,
    text: () => (gauges.length > 0 ? page(table(GAUGE_COLUMNS, gauges), dim(API_PRICES_NOTE)) : NO_LIMITS),
  };
}

async function statusLineOutput({ engine }: Context): Promise<Output> {
  if (process.stdin.isTTY)
    throw new RequestError("statusline is for an agent to run: make it the agent's status-line command.");
  const { statusLine } = await import('../../engine/queries/limits/status-line');
  const { text } = await import('node:stream/consumers');
  const line = await statusLine(engine, await text(process.stdin));
  return { json: line, text: () => `${statusLineText(line)}\n` };
}

const usdOrNone = (text: string) => (text === 'none' ? null : numberIn(text));

export const limits: Register = (program, answering) => {
  program
    .command('blocks')
    .description('cost by five-hour block, with the burn rate of those that are running')
    .option('--active', 'only those that are running')
    .action(answering(blocksOutput));

  const command = program
    .command('limits')
    .description('plan limits, budgets and plans, as they stand now')
    .action(answering(limitsOutput));
  command
    .command('budget')
    .description('set a budget over all agents')
    .addArgument(new Argument('<period>').choices(BUDGET_PERIODS))
    .argument('<usd>', 'dollars at API prices, or "none"')
    .action(
      answering(async (context, _, period, usd) => {
        await context.ask('setBudget', { period: period as BudgetPeriod, usd: usdOrNone(usd!) });
        return limitsOutput(context);
      }),
    );
  command
    .command('plan')
    .description("set a subscription's price, to see beside its cost at API prices")
    .argument('<agents>', 'the ids of the agents that it covers, with commas between')
    .argument('<usd>', 'dollars a month, or "none"')
    .option('--renews <day>', 'the day of the month on which it renews (default: 1)', numberIn)
    .action(
      answering(async (context, { renews }: { renews?: number }, agents, usd) => {
        await context.ask('setPlan', { agents: agents!.split(','), usd: usdOrNone(usd!), renewalDay: renews });
        return limitsOutput(context);
      }),
    );

  program
    .command('statusline')
    .description("one line for Claude Code's status line; it records the limits that it is handed")
    .action(answering(statusLineOutput, { readsLogs: false }));
};
