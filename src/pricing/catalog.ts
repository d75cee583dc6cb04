import type { ModelPrice } from '@pydantic/genai-prices';
import { QUARTER_HOUR_MS } from '../model/calendar';
import { entryOf } from '../model/collections';
import type { CallFact } from '../model/facts';
import { reducedId } from '../model/model-id';
import type { Rates } from '../model/session';
import { listingsOf, priceChangesIn, tierListedFrom, type Listing } from './listings';
import { splitTier } from './model-names';
import { BUNDLED, SUPPLEMENT, type PriceList } from './price-lists';

const US_ONLY_SURCHARGE = 1.1;
/** What OpenAI's tiers cost on most of its models, against the standard rate. */
const USUAL_TIER_RATIOS = { priority: 2, flex: 0.5 };

/** A model's rates in one period and service tier. */
export interface Tariff {
  /** By the context length above which they apply, shortest first. */
  readonly steps: readonly { readonly above: number; readonly rates: Rates }[];
  /** No list has this very rate, so another provider's stands in, or a tier's ratio to the standard rate. */
  readonly isEstimate: boolean;
  readonly window: number | null;
}

function ratesAbove(prices: ModelPrice, context: number, factor: number): Rates {
  function perToken(key: string, otherwise: number): number {
    const price = prices[key];
    if (price === undefined) return otherwise;
    return (
      (factor *
        (typeof price === 'number'
          ? price
          : (price.tiers.findLast(({ start }) => start <= context)?.price ?? price.base))) /
      1e6
    );
  }
  const input = perToken('input_mtok', 0);
  const cacheWrite = perToken('cache_write_mtok', input);
  const searches = prices.web_searches_kcount;
  return {
    input,
    cacheRead: perToken('cache_read_mtok', input),
    cacheWrite,
    cacheWrite1h: perToken('cache_write_1h_mtok', cacheWrite),
    output: perToken('output_mtok', 0),
    webSearch: typeof searches === 'number' ? searches / 1000 : 0,
  };
}

/** The catalog doesn't know Anthropic's fast mode. Null where its price isn't known here either. */
const fastModeFactor = (id: string): number | null =>
  /^claude-opus-4-[67]$/.test(id) ? 6 : /^claude-(?:opus-(?:4-8|5|5-5)|fable-5-2)$/.test(id) ? 2 : null;

const inputRate = ({ pricesAt }: Listing, time: number, tier: string | null = null) =>
  ratesAbove(pricesAt(time, tier), 0, 1).input;

/** The first listing, unless it lacks the call's tier and a later one has that beside the same standard rates. */
function listingFor(listings: readonly Listing[], time: number, tier: string | null): Listing {
  const first = listings[0]!;
  if (tier === null) return first;
  const standardOf = ({ pricesAt }: Listing) => JSON.stringify(ratesAbove(pricesAt(time, null), 0, 1));
  const fits = (listing: Listing) =>
    tierListedFrom(listing, tier) !== null && standardOf(listing) === standardOf(first);
  return listings.find(fits) ?? first;
}

/** A tier's ratio to the standard rate, from the first list that ever has both. Null for a model without tiers. */
function tierRatio(listings: readonly Listing[], time: number, tier: 'priority' | 'flex'): number | null {
  for (const listing of listings) {
    const start = tierListedFrom(listing, tier);
    if (start === null) continue;
    const when = Math.max(time, start);
    return inputRate(listing, when, tier) / inputRate(listing, when);
  }
  // A list that names some of a model's tiers names them all.
  const listsNoTiers = listings.every(({ model }) => !model.price_variants);
  return listsNoTiers && reducedId(listings[0]!.model.id).startsWith('gpt-') ? USUAL_TIER_RATIOS[tier] : null;
}

function tariffOf(listings: readonly Listing[], { time, tier, region }: Priceable): Tariff | null {
  const serviceTier = tier === 'fast' ? null : tier;
  const listing = listingFor(listings, time, serviceTier);
  const id = reducedId(listing.model.id);
  const lacksTier = serviceTier !== null && time < (tierListedFrom(listing, serviceTier) ?? Infinity);
  const ratio = lacksTier ? tierRatio(listings, time, serviceTier) : null;
  const speed = tier === 'fast' ? fastModeFactor(id) : (ratio ?? 1);
  const prices = listing.pricesAt(time, serviceTier);
  if (speed === null || !(prices.input_mtok || prices.output_mtok || listing.mayBeFree)) return null;
  const hasSurcharge = region === 'us' && /^claude-[a-z]+-(?:4-[6-9]|[5-9])/.test(id);
  const thresholds = Object.values(prices).flatMap((price) =>
    typeof price === 'object' ? price.tiers.map(({ start }) => start) : [],
  );
  const steps = [...new Set([0, ...thresholds])]
    .sort((a, b) => a - b)
    .map((above) => ({ above, rates: ratesAbove(prices, above, speed * (hasSurcharge ? US_ONLY_SURCHARGE : 1)) }));
  return { steps, isEstimate: listing.isEstimate || ratio !== null, window: listing.model.context_window ?? null };
}

export type Priceable = Pick<CallFact, 'model' | 'provider' | 'time' | 'tier' | 'region'>;

/** All that is known of one logged id at one provider. */
interface Entry {
  readonly listings: readonly Listing[];
  readonly changes: readonly number[] | null;
  /** The tier that the id itself names. */
  readonly tier: CallFact['tier'];
  readonly tariffs: Map<string, Tariff | null>;
}

/** Asking the catalog takes longer than reading a call, so it is asked once per model, period and tier. */
export class PriceCatalog {
  private readonly entries = new Map<string | null, Map<string, Entry>>();

  /** The first list that has a model prices it. */
  constructor(private readonly lists: readonly PriceList[] = [BUNDLED, SUPPLEMENT]) {}

  tariffFor(call: Priceable): Tariff | null {
    const { model, provider, time, region } = call;
    if (model === null) return null;
    const byModel = entryOf(this.entries, provider, () => new Map<string, Entry>());
    const entry = entryOf(byModel, model, () => this.entryFor(model, provider));
    if (entry.listings.length === 0) return null;
    const period =
      entry.changes?.reduce((passed, change) => passed + Number(time >= change), 0) ??
      Math.floor(time / QUARTER_HOUR_MS);
    const tier = entry.tier ?? call.tier;
    const key = tier === null && region === null ? String(period) : `${period} ${tier} ${region}`;
    return entryOf(entry.tariffs, key, () => tariffOf(entry.listings, { model, provider, time, tier, region }));
  }

  private entryFor(model: string, provider: string | null): Entry {
    const { id, tier } = splitTier(model);
    const listings = listingsOf(this.lists, id, provider);
    return { listings, changes: priceChangesIn(listings), tier, tariffs: new Map() };
  }
}
