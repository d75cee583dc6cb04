// Finds a model's entries in the price lists.
import type { MatchLogic, ModelInfo, ModelPrice } from '@pydantic/genai-prices';
import { reducedId } from '../model/model-id';
import { spellingsOf, tablesFor, type ProviderTable } from './model-names';
import { FREE_PROVIDER, type PriceList } from './price-lists';

/** A model's entry in one table of one list. */
export interface Listing {
  readonly model: ModelInfo;
  readonly pricesAt: (time: number, tier: string | null) => ModelPrice;
  readonly isEstimate: boolean;
  /** Elsewhere, a listing without rates says only that a plan includes the model, or that its price is unknown. */
  readonly mayBeFree: boolean;
}

function exactIds(match: MatchLogic): string[] {
  if ('equals' in match) return [match.equals];
  if ('or' in match) return match.or.flatMap(exactIds);
  return 'and' in match ? match.and.flatMap(exactIds) : [];
}

function listingIn(list: PriceList, { providerId, isEstimate }: ProviderTable, id: string): Listing | null {
  const wanted = reducedId(id);
  for (const spelling of spellingsOf(id)) {
    const found = list(spelling, { providerId });
    if (!found) continue;
    const { model, provider } = found;
    // Some of the catalog's rules match by prefix, and would give a new model an old one's price.
    if (![model.id, ...exactIds(model.match)].some((listed) => reducedId(listed) === wanted)) continue;
    const pricesAt = (time: number, tier: string | null) =>
      list(spelling, {
        providerId: provider.id,
        timestamp: new Date(time),
        priceContext: tier ? { service_tier: tier } : undefined,
      })!.model_price;
    return { model, pricesAt, isEstimate, mayBeFree: provider.id === FREE_PROVIDER };
  }
  return null;
}

/** The best first: by table, and then in the order of the lists. */
export const listingsOf = (lists: readonly PriceList[], id: string, provider: string | null): Listing[] =>
  tablesFor(id, provider).flatMap((table) => lists.flatMap((list) => listingIn(list, table, id) ?? []));

/** When any of their prices change. Null if one does so with the time of day. */
export function priceChangesIn(listings: readonly Listing[]): number[] | null {
  const constraints = listings
    .flatMap(({ model: { prices, price_variants: variants = [] } }) => [
      ...(Array.isArray(prices) ? prices : []),
      ...variants,
    ])
    .flatMap(({ constraint }) => constraint ?? []);
  const starts = constraints.flatMap((each) => (each.type === 'start_date' ? Date.parse(each.start_date) : []));
  return starts.length === constraints.length ? starts : null;
}

/** From when it has a rate for a service tier. Null if it has none. */
export function tierListedFrom({ model }: Listing, tier: string): number | null {
  const variant = model.price_variants?.find(({ when }) => when.service_tier === tier);
  if (!variant) return null;
  return variant.constraint?.type === 'start_date' ? Date.parse(variant.constraint.start_date) : 0;
}
