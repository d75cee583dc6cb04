import { Argument } from 'commander';
import { BUDGET_PERIODS, type BudgetPeriod } from '../../analysis/limits/budgets';
import { API_PRICES_NOTE, parseSum } from '../../format/units';
import { RequestError } from '../../model/request-error';
import { statusLineText } from '../../reports/brief-limits';
import { gaugesOf, type Gauge } from '../../reports/limits';
import { answering, type Context, type Output, type Register } from '../command';
import { numberIn } from '../options';
import { dim, page, table, textColumn, type Column } from '../table';

const GAUGE_COLUMNS: Column<Gauge>[] = [
  textColumn('Limit', ({ label }) => label),
  textColumn('Used', ({ figure, isWarning }) => figure + (isWarning ? ' !' : '')),
  textColumn('Left', ({ left }) => left ?? ''),
  textColumn('', ({ details }) => details.join(', '), 90),
];

const NO_LIMITS =
  'No agent has logged a limit lately, and no budget is set. `turnmeter limits --help` says how to set one.\n';

async function limitsOutput({ ask, filter }: Context): Promise<Output> {
  const answer = await ask('limits', { agent: filter.agent });
  const gauges = gaugesOf(answer);
  return {
    json: answer,
    text: () => (gauges.length > 0 ? page(table(GAUGE_COLUMNS, gauges), dim(API_PRICES_NOTE)) : NO_LIMITS),
  };
}

const sumOrNone = (text: string) => (text === 'none' ? null : (parseSum(text) ?? numberIn(text)));

export const limitsCommand: Register = (program) => {
  const command = program
    .command('limits')
    .description('limits, budgets and subscriptions, as they stand now')
    .action(answering(limitsOutput, { totalsOnly: true }));
  command
    .command('budget')
    .description('set a budget over all agents')
    .addArgument(new Argument('<period>').choices(BUDGET_PERIODS))
    .argument('<usd>', 'dollars at API prices, or "none"')
    .option(
      '--renews <day>',
      "the day on which a month starts (default: as it is, or the first subscription's)",
      numberIn,
    )
    .action(
      answering(async (context, { renews }: { renews?: number }, period, usd) => {
        await context.ask('setBudget', { period: period as BudgetPeriod, usd: sumOrNone(usd!), renewalDay: renews });
        return limitsOutput(context);
      }),
    );
  command
    .command('plan')
    .description("set a subscription's price, to see beside its cost at API prices")
    .argument('<agents>', 'the ids of the agents that it covers, with commas between')
    .argument('<usd>', 'dollars a month, or "none"')
    .option('--renews <day>', 'the day of the month on which it renews (default: as it is, or 1)', numberIn)
    .action(
      answering(async (context, { renews }: { renews?: number }, agents, usd) => {
        await context.ask('setPlan', { agents: agents!.split(','), usd: sumOrNone(usd!), renewalDay: renews });
        return limitsOutput(context);
      }),
    );
  command
    .command('credits')
    .description("set Copilot's monthly allowance of credits")
    .argument('<credits>', 'credits a month, or "none"')
    .action(
      answering(async (context, _: object, credits) => {
        await context.ask('setAllowance', { credits: sumOrNone(credits!) });
        return limitsOutput(context);
      }),
    );
};

async function statusLineOutput({ engine }: Context): Promise<Output> {
  if (process.stdin.isTTY)
    throw new RequestError("statusline is for an agent to run: make it the agent's status-line command.");
  const { statusLine } = await import('../../engine/status-line');
  const { text } = await import('node:stream/consumers');
  const line = await statusLine(engine, await text(process.stdin));
  return { json: line, text: () => `${statusLineText(line)}\n` };
}

export const statusLineCommand: Register = (program) =>
  program
    .command('statusline')
    .description("one line for Claude Code's status line; it records the limits that it receives")
    .action(answering(statusLineOutput, { readsLogs: false }));
