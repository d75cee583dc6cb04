import { distinct } from '../model/collections';
import { UNKNOWN_MODEL } from '../model/session';
import { isExactlyFor, type UserPrice } from '../pricing/user-prices';
import { ownPrices } from '../queries/prices';
import { changeSetting } from '../settings/change';
import type { History } from '../queries/history';
import { RequestError } from '../model/request-error';

export const setDailyPrices = ({ options }: History, { daily }: { daily: boolean }): Promise<void> =>
  changeSetting(options.store, 'priceUpdates', (updates) => ({ ...updates, daily }));

export type PriceLimits = ReturnType<typeof limitsOf>;

/** Where others of the user's prices go before one: from the day on which a later one takes over, and in some tiers. */
function limitsOf(history: History, { model, from = '', tier }: UserPrice) {
  const others = ownPrices(history, { model });
  const next = others.find((other) => isExactlyFor(other, model) && other.tier === tier && (other.from ?? '') > from);
  const exceptTiers = tier === undefined ? distinct(others.flatMap((other) => other.tier ?? [])) : [];
  return { replacedOn: next?.from ?? null, exceptTiers };
}

const isSameEntry = (a: UserPrice, b: UserPrice) => isExactlyFor(a, b.model) && a.from === b.from && a.tier === b.tier;

/** Replaces the price for the same model, day and tier, if there is one. */
export async function setPrice(history: History, price: UserPrice): Promise<PriceLimits> {
  if (price.model === UNKNOWN_MODEL)
    throw new RequestError(
      `"${UNKNOWN_MODEL}" stands for calls whose log names no model, and no price can reach them.`,
    );
  await changeSetting(history.options.store, 'prices', (prices) => {
    const at = prices.findLastIndex((other) => isSameEntry(other, price));
    return at === -1 ? [...prices, price] : prices.with(at, price);
  });
  return limitsOf(history, price);
}

export const removePrice = ({ options }: History, price: UserPrice): Promise<void> =>
  changeSetting(options.store, 'prices', (prices) => prices.filter((other) => !isSameEntry(other, price)));

/** All of a model's, for any day and tier. */
export const removePrices = ({ options }: History, { model }: { model: string }): Promise<void> =>
  changeSetting(options.store, 'prices', (prices) => {
    const kept = prices.filter((price) => !isExactlyFor(price, model));
    if (kept.length === prices.length) throw new RequestError(`You have set no price for "${model}".`);
    return kept;
  });
