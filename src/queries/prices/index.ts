import { keepCatalog, priceSource } from './catalog';
import { priceNeeds, prices } from './models';
import { ownPrices, removePrice, removePrices, setDailyPrices, setPrice } from '../../actions/prices';

export const PRICES = {
  keepCatalog,
  ownPrices,
  priceNeeds,
  prices,
  priceSource,
  removePrice,
  removePrices,
  setDailyPrices,
  setPrice,
};
