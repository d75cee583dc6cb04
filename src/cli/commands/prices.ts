import { Option } from 'commander';
import { updatePrices } from '../../actions/download-prices';
import type { UserPrice } from '../../pricing/user-prices';
import type { ModelPrice, Prices } from '../../queries/prices';
import { listOf, plainLine } from '../../format/text';
import { formatCost, formatCount, plural, UNKNOWN } from '../../format/units';
import { PRICE_TIERS } from '../../settings/defaults';
import type { Context, Output, Register } from '../command';
import { numberIn } from '../numbers';
import { dim, NOTHING_FOUND, page, table, type Column } from '../table';

const RATES = {
  input: 'Input',
  cacheRead: 'Cache read',
  cacheWrite: 'Cache write',
  cacheWrite1h: 'For 1h',
  output: 'Output',
};
const RATE_NAMES = Object.keys(RATES) as (keyof typeof RATES)[];
const SOURCES = {
  credits: 'billed credits',
  user: 'your price',
  agent: "the agent's figure",
  catalog: 'catalog',
  estimate: 'catalog, estimated',
};

const MODEL_COLUMNS: Column<ModelPrice>[] = [
  { title: 'Model', show: ({ model }) => model, isText: true },
  ...RATE_NAMES.map((name) => ({
    title: RATES[name],
    show: ({ rates }: ModelPrice) => String(rates?.[name] ?? UNKNOWN),
  })),
  { title: 'Calls', show: ({ calls }) => formatCount(calls) },
  { title: 'Cost', show: formatCost },
  {
    title: 'Cost from',
    show: ({ source, rates }) => (source ? SOURCES[source] : rates ? 'no tokens logged' : 'no price'),
    isText: true,
  },
];

const OWN_COLUMNS: Column<UserPrice>[] = [
  { title: 'Your price for', show: ({ model, tier }) => model + (tier ? ` (${tier})` : ''), isText: true },
  ...RATE_NAMES.map((name) => ({ title: RATES[name], show: (price: UserPrice) => String(price[name] ?? '') })),
  { title: 'From', show: ({ from }) => from ?? 'the start', isText: true },
];

function pricesText({ models, own, unpriced, downloaded }: Prices, lead: string | undefined): string {
  if (!lead && models.length + own.length === 0) return NOTHING_FOUND;
  const catalog = downloaded ? `was downloaded on ${downloaded}` : 'is the one that came with Turnmeter';
  return page(
    lead,
    models.length > 0 && table(MODEL_COLUMNS, models),
    own.length > 0 && table(OWN_COLUMNS, own),
    unpriced.length > 0 &&
      `There is no price for ${plainLine(listOf(unpriced))}. \`turnmeter prices update\` downloads current prices, and \`turnmeter prices set\` takes your own.`,
    dim(`Rates are dollars per million tokens, as of each model's latest call. The catalog ${catalog}.`),
  );
}

async function pricesOutput({ engine, ask, filter }: Context, lead?: string): Promise<Output> {
  await engine.refresh();
  const answer = await ask('prices', { filter });
  return {
    json: answer,
    csv: () => [
      ['model', ...RATE_NAMES, 'calls', 'costUsd', 'source'],
      ...answer.models.map(({ model, rates, calls, costUsd, source }) => [
        model,
        ...RATE_NAMES.map((name) => rates?.[name] ?? null),
        calls,
        costUsd,
        source,
      ]),
    ],
    text: () => pricesText(answer, lead),
  };
}

export const prices: Register = (program, answering) => {
  // History is priced once, after the change.
  const changing = { readsLogs: false };
  const command = program
    .command('prices')
    .description('the price of each model that you have used')
    .action(answering((context) => pricesOutput(context)));
  command
    .command('update')
    .description("download the catalog's current prices; nothing about you is sent")
    .option('--url <address>', 'download from this mirror')
    .action(
      answering(async (context, { url }: { url?: string }) => {
        const { models, isChanged } = await updatePrices(context.ask, url);
        return pricesOutput(
          context,
          isChanged ? `Downloaded the prices of ${plural(models, 'model')}.` : 'Prices are up to date.',
        );
      }, changing),
    );
  command
    .command('set')
    .description('give a model your own price, in dollars per million tokens')
    .argument('<model>')
    .requiredOption('--input <usd>', 'uncached input', numberIn)
    .requiredOption('--output <usd>', 'output, with reasoning', numberIn)
    .option('--cache-read <usd>', '(default: as input)', numberIn)
    .option('--cache-write <usd>', '(default: as input)', numberIn)
    .option('--cache-write1h <usd>', 'a write that is kept for an hour (default: as --cache-write)', numberIn)
    .option('--from <day>', 'the first day on which it holds, such as 2026-11-03 (default: all history)')
    .addOption(new Option('--tier <name>', 'only calls in this tier').choices(PRICE_TIERS))
    .action(
      answering(
        async (context, { from, tier, input, output, cacheRead, cacheWrite, cacheWrite1h }: UserPrice, model) => {
          await context.ask('setPrice', {
            model: model!,
            from,
            tier,
            input,
            output,
            cacheRead,
            cacheWrite,
            cacheWrite1h,
          });
          return pricesOutput(context);
        },
        changing,
      ),
    );
  command
    .command('remove')
    .description('remove your own prices for a model')
    .argument('<model>')
    .action(
      answering(async (context, _, model) => {
        await context.ask('removePrices', { model: model! });
        return pricesOutput(context);
      }, changing),
    );
};
