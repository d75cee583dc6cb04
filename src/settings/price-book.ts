import fs from 'node:fs';
import type { Provider } from '@pydantic/genai-prices';
import { devDependencies } from '../../package.json';
import type { PriceBook } from '../pricing';
import { PriceCatalog } from '../pricing/catalog';
import { BUNDLED, priceListOf, SUPPLEMENT, type PriceList } from '../pricing/price-lists';
import { UserPrices } from '../pricing/user-prices';
import type { PriceSettings } from './prices';

export const BUNDLED_VERSION = devDependencies['@pydantic/genai-prices'];

/** A downloaded catalog, as the store keeps it. */
export interface Download {
  /** The bundled catalog's version when it was downloaded. An upgrade since then is likely the newer of the two. */
  readonly beside: string;
  readonly providers: readonly Provider[];
}

/** Newest first. Each fills the other's gaps, so that no model loses its price. */
function listsFor({ download }: PriceSettings): PriceList[] {
  try {
    if (!download) return [BUNDLED];
    const { beside, providers } = JSON.parse(fs.readFileSync(download.file, 'utf8')) as Download;
    const list = priceListOf([...providers]);
    return beside === BUNDLED_VERSION ? [list, BUNDLED] : [BUNDLED, list];
  } catch {
    // It is damaged or gone, and the next download replaces it.
    return [BUNDLED];
  }
}

let loaded: { version: string; book: PriceBook } | undefined;

/** Loads the catalog, so only work on facts comes here. */
export function priceBookFor(settings: PriceSettings): PriceBook {
  const { version, user } = settings;
  if (loaded?.version !== version) {
    const catalog = new PriceCatalog([...listsFor(settings), SUPPLEMENT]);
    const book = { catalog, user: user.length > 0 ? new UserPrices(user) : undefined };
    loaded = { version, book };
  }
  return loaded.book;
}
