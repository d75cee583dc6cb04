import type { UserPrice } from '../../../pricing/user-prices';
import { changeSetting } from '../../change-setting';
import type { History } from '../../history';
import { RequestError } from '../../options';

export type { UserPrice };

export const setDailyPrices = ({ options }: History, { daily }: { daily: boolean }): Promise<void> =>
  changeSetting(options.store, 'priceUpdates', (updates) => ({ ...updates, daily }));

/** Replaces the price for the same model, day and tier, if there is one. */
export const setPrice = ({ options }: History, price: UserPrice): Promise<void> =>
  changeSetting(options.store, 'prices', (prices) => {
    const at = prices.findLastIndex(
      ({ model, from, tier }) => model === price.model && from === price.from && tier === price.tier,
    );
    return at === -1 ? [...prices, price] : prices.with(at, price);
  });

export const removePrices = ({ options }: History, { model }: { model: string }): Promise<void> =>
  changeSetting(options.store, 'prices', (prices) => {
    if (!prices.some((price) => price.model === model)) throw new RequestError(`You have set no price for "${model}".`);
    return prices.filter((price) => price.model !== model);
  });
