import type { PriceBook } from '../pricing';
import { Catalog } from '../pricing/catalog';
import type { PriceSettings } from './price-settings';

export type { PriceSettings };

let loaded: { version: string; book: PriceBook } | undefined;

/** Loads the catalog, so only work on facts comes here. */
export function priceBookFor({ version }: PriceSettings): PriceBook {
  if (loaded?.version !== version) loaded = { version, book: { catalog: new Catalog() } };
  return loaded.book;
}
