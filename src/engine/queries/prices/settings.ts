import type { UserPrice } from '../../../pricing/user-prices';
import type { History } from '../../history';
import { RequestError } from '../../options';
import { USER_PRICES } from '../../price-settings';
import { changeSetting, defineSetting, validFields } from '../../shared-settings';

export type { UserPrice };

/** Plain HTTP could be tampered with on its way, unless it stays on this machine. */
export function isCatalogUrl(value: unknown): boolean {
  if (typeof value !== 'string' || !URL.canParse(value)) return false;
  const { protocol, hostname } = new URL(value);
  return protocol === 'https:' || (protocol === 'http:' && ['localhost', '127.0.0.1', '[::1]'].includes(hostname));
}

export const PRICE_UPDATES = defineSetting(
  'priceUpdates',
  validFields<{ daily: boolean; url: string }>({
    daily: ['true or false', (value) => typeof value === 'boolean'],
    url: ['an https address', isCatalogUrl],
  }),
);

export const setDailyPrices = ({ options }: History, { daily }: { daily: boolean }): Promise<void> =>
  changeSetting(options.store, PRICE_UPDATES, (updates) => ({ ...updates, daily }));

/** Replaces the price for the same model, day and tier, if there is one. */
export const setPrice = ({ options }: History, price: UserPrice): Promise<void> =>
  changeSetting(options.store, USER_PRICES, (prices) => [
    ...prices.filter(({ model, from, tier }) => model !== price.model || from !== price.from || tier !== price.tier),
    price,
  ]);

export const removePrices = ({ options }: History, { model }: { model: string }): Promise<void> =>
  changeSetting(options.store, USER_PRICES, (prices) => {
    if (!prices.some((price) => price.model === model)) throw new RequestError(`You have set no price for "${model}".`);
    return prices.filter((price) => price.model !== model);
  });
