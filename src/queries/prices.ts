import { modelOf, spendOf, UNKNOWN_MODEL, type CostSource, type Rates } from '../model/session';
import { totalTokens } from '../model/tokens';
import type { Totals } from '../model/totals';
import { covers, type UserPrice } from '../pricing/user-prices';
import { readSettings } from '../settings';
import type { History } from './history';
import { select, type Filter, type Selected } from './selection';
import { rowsBy, splitBy } from './groups';
import { bucketsIn } from './totals';

export interface ModelPrice extends Totals {
  readonly model: string;
  /** What priced its latest call, in dollars per million tokens. */
  readonly rates: Omit<Rates, 'webSearch'> | null;
  readonly source: CostSource | null;
}

export type Prices = Awaited<ReturnType<typeof prices>>;

/** Models that a price would help: it does nothing for calls that log no model or no tokens. */
function unpricedIn(sessions: readonly Selected[]): string[] {
  const models = new Set<string>();
  bucketsIn(sessions).forEach(({ model, costUsd, unpricedCalls, tokens }, bucket) => {
    if (unpricedCalls.at(bucket) === 0 || costUsd.has(bucket) || models.has(model.at(bucket))) return;
    if (totalTokens(tokens.at(bucket))) models.add(model.at(bucket));
  });
  return [...models].filter((model) => model !== UNKNOWN_MODEL).sort();
}

function lastUse({ columns, buckets }: Selected): number {
  const { time, calls } = columns.buckets.items;
  return buckets.reduce((last, bucket) => (calls.at(bucket) > 0 ? Math.max(last, time.at(bucket)) : last), 0);
}

/** What the editor needs in order to offer a download, or to run the daily one. */
export function priceNeeds(history: History, { filter }: { filter?: Filter }) {
  const isDaily = readSettings(history.options.store).priceUpdates.daily ?? false;
  return { unpriced: unpricedIn(select(history, filter).sessions), isDaily };
}

function perMillion({ input, cacheRead, cacheWrite, cacheWrite1h, output }: Rates): ModelPrice['rates'] {
  const rates = Object.entries({ input, cacheRead, cacheWrite, cacheWrite1h, output });
  return Object.fromEntries(
    rates.map(([kind, rate]) => [kind, Number((rate * 1e6).toPrecision(12))]),
  ) as ModelPrice['rates'];
}

/** Each model in the selection, most expensive first, with the rates that its latest call was given. */
export async function prices(history: History, { filter }: { filter?: Filter }) {
  const selection = select(history, filter);
  const { sessions } = selection;
  const byModel = splitBy(history, sessions, 'model');
  const models: ModelPrice[] = [];
  for (const { key: model, ...totals } of rowsBy(history, sessions, 'model')) {
    const latest = byModel.get(model)!.reduce((a, b) => (lastUse(b) > lastUse(a) ? b : a));
    const session = await history.session(latest.key);
    const [call] = spendOf(session)
      .filter(
        (spend) =>
          modelOf(spend) === model &&
          selection.includes(spend.fact.time, model, spend.fact.branch ?? session.branch, spend.segment),
      )
      .sort((a, b) => b.fact.time - a.fact.time);
    if (call) models.push({ model, ...totals, rates: call.rates && perMillion(call.rates), source: call.costSource });
  }
  const { user, download } = history.prices;
  return {
    models,
    unpriced: unpricedIn(sessions),
    own: user,
    /** When a download last changed the catalog. */
    downloaded: download && history.calendar.dayOf(download.time),
  };
}

/** The user's prices, or those that cover one model, the earliest first. */
export const ownPrices = ({ options }: History, { model }: { model?: string }): UserPrice[] =>
  readSettings(options.store)
    .prices.filter((price) => model === undefined || covers(price, model))
    .sort((a, b) => (a.from ?? '').localeCompare(b.from ?? ''));
