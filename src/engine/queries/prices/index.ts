import { keepCatalog, priceSource } from './catalog';
import { priceNeeds, prices } from './models';
import { removePrices, setDailyPrices, setPrice } from './settings';

export const PRICES = { keepCatalog, priceNeeds, prices, priceSource, removePrices, setDailyPrices, setPrice };
