import { Option } from 'commander';
import { updatePrices } from '../../actions/download-prices';
import { listOf, plainLine } from '../../format/text';
import { UNKNOWN } from '../../format/units';
import type { UserPrice } from '../../pricing/user-prices';
import type { ModelPrice, Prices } from '../../queries/prices';
import { downloadMessage } from '../../reports/prices';
import { PRICE_TIERS } from '../../settings/defaults';
import { answering, csvOf, type Context, type Output, type Register } from '../command';
import { numberIn } from '../options';
import { COST_COLUMN, countColumn, dim, NOTHING_FOUND, page, table, textColumn, type Column } from '../table';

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
  textColumn('Model', ({ model }) => model),
  ...RATE_NAMES.map((name) => ({
    title: RATES[name],
    show: ({ rates }: ModelPrice) => String(rates?.[name] ?? UNKNOWN),
  })),
  countColumn('Calls', 'calls'),
  COST_COLUMN,
  textColumn('Cost from', ({ source, rates }) => (source ? SOURCES[source] : rates ? 'no tokens logged' : 'no price')),
];

const OWN_COLUMNS: Column<UserPrice>[] = [
  textColumn('Your price for', ({ model, tier }) => model + (tier ? ` (${tier})` : '')),
  ...RATE_NAMES.map((name) => ({ title: RATES[name], show: (price: UserPrice) => String(price[name] ?? '') })),
  textColumn('From', ({ from }) => from ?? 'the start'),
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
  const rows = answer.models.map((row) => ({ ...row, ...row.rates }));
  return {
    json: answer,
    csv: csvOf(['model', ...RATE_NAMES, 'calls', 'costUsd', 'source'], rows),
    text: () => pricesText(answer, lead),
  };
}

export const pricesCommand: Register = (program) => {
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
        const update = await updatePrices(context.ask, url);
        return pricesOutput(context, downloadMessage(update));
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
    .option('--from <day>', 'the first day on which it applies, such as 2026-11-03 (default: all history)')
    .addOption(new Option('--tier <name>', 'only calls in this tier').choices(PRICE_TIERS))
    .action(
      answering(async (context, options: UserPrice, model) => {
        const { from, tier, input, output, cacheRead, cacheWrite, cacheWrite1h } = options;
        const price = { model: model!, from, tier, input, output, cacheRead, cacheWrite, cacheWrite1h };
        await context.ask('setPrice', price);
        return pricesOutput(context);
      }, changing),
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
