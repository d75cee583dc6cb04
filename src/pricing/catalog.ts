import type { MatchLogic, ModelInfo, ModelPrice } from '@pydantic/genai-prices';
import { QUARTER_HOUR_MS } from '../model/calendar';
import { entryOf } from '../model/collections';
import type { CallFact } from '../model/facts';
import type { Rates } from '../model/session';
import { isBedrockId, reducedId } from '../model/model-id';
import { spellingsOf, withoutFastSuffix } from './model-names';
import { BUNDLED, type PriceList } from './price-lists';

/** Run on the user's own machine, under names that the catalog prices for hosted copies. */
const LOCAL_PROVIDERS = /^(?:ollama|lm-?studio|llama[.-]?cpp|vllm|oss|local)/i;
const US_ONLY_SURCHARGE = 1.1;

/** A model's rates in one period and service tier. */
export interface Tariff {
  /** By the context length above which they apply, shortest first. */
  readonly steps: readonly { readonly above: number; readonly rates: Rates }[];
  /** The catalog has no rate for this tier on this date, so its later ratio to the standard rate stands in. */
  readonly isEstimate: boolean;
  readonly window: number | null;
}

interface Listing {
  readonly pricesAt: (time: number, tier: string | null) => ModelPrice | undefined;
  readonly model: ModelInfo;
  /** When its prices change. Null if they do so with the time of day. */
  readonly changes: readonly number[] | null;
  readonly tariffs: Map<string, Tariff | null>;
}

const exactIds = (match: MatchLogic): string[] =>
  'equals' in match
    ? [match.equals]
    : 'or' in match
      ? match.or.flatMap(exactIds)
      : 'and' in match
        ? match.and.flatMap(exactIds)
        : [];

function listingOf(list: PriceList, id: string, provider: string | null): Listing | null {
  if (provider !== null && LOCAL_PROVIDERS.test(provider)) return null;
  const wanted = reducedId(id);
  // Copilot's table prices what its plans include at $0, which says nothing of the API's price.
  const named = isBedrockId(id) ? 'aws' : provider?.includes('copilot') ? null : provider;
  for (const providerId of named === null ? [undefined] : [named, undefined]) {
    for (const spelling of spellingsOf(id)) {
      const found = list(spelling, { providerId });
      // Some of the catalog's rules match by prefix, and would give a new model an old one's price.
      if (!found || ![found.model.id, ...exactIds(found.model.match)].some((listed) => reducedId(listed) === wanted))
        continue;
      const { prices, price_variants: variants = [] } = found.model;
      const constraints = [...(Array.isArray(prices) ? prices : []), ...variants].flatMap(
        ({ constraint }) => constraint ?? [],
      );
      const starts = constraints.flatMap((constraint) =>
        constraint.type === 'start_date' ? Date.parse(constraint.start_date) : [],
      );
      return {
        pricesAt: (time, tier) =>
          list(spelling, {
            providerId: found.provider.id,
            timestamp: new Date(time),
            priceContext: tier ? { service_tier: tier } : undefined,
          })?.model_price,
        model: found.model,
        changes: starts.length === constraints.length ? starts : null,
        tariffs: new Map(),
      };
    }
  }
  return null;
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
  /^claude-opus-4-[67]$/.test(id) ? 6 : /^claude-opus-(?:4-8|5|5-5)$/.test(id) ? 2 : null;

function tariffOf(
  { pricesAt, model }: Listing,
  time: number,
  tier: CallFact['tier'],
  region: string | null,
): Tariff | null {
  const id = reducedId(model.id);
  const serviceTier = tier === 'fast' ? null : tier;
  const inputRate = (when: number, inTier: string | null) => ratesAbove(pricesAt(when, inTier)!, 0, 1).input;
  const listedFrom = model.price_variants?.find(({ when }) => when.service_tier === serviceTier)?.constraint;
  const start = listedFrom?.type === 'start_date' ? Date.parse(listedFrom.start_date) : -Infinity;
  const isEstimate = time < start;
  const speed =
    tier === 'fast' ? fastModeFactor(id) : isEstimate ? inputRate(start, serviceTier) / inputRate(start, null) : 1;
  const prices = pricesAt(time, serviceTier);
  if (!prices || speed === null || !(prices.input_mtok || prices.output_mtok)) return null;
  const hasSurcharge = region === 'us' && /^claude-[a-z]+-(?:4-[6-9]|[5-9])/.test(id);
  const thresholds = Object.values(prices).flatMap((price) =>
    typeof price === 'object' ? price.tiers.map(({ start }) => start) : [],
  );
  const steps = [...new Set([0, ...thresholds])]
    .sort((a, b) => a - b)
    .map((above) => ({ above, rates: ratesAbove(prices, above, speed * (hasSurcharge ? US_ONLY_SURCHARGE : 1)) }));
  return { steps, isEstimate, window: model.context_window ?? null };
}

export type Priceable = Pick<CallFact, 'model' | 'provider' | 'time' | 'tier' | 'region'>;

/** Asking the catalog takes longer than reading a call, so it is asked once per model, period and tier. */
export class Catalog {
  private readonly listings = new Map<string | null, Map<string, { listing: Listing | null; isFast: boolean }>>();

  /** The first list that has a model prices it. */
  constructor(private readonly lists: readonly PriceList[] = [BUNDLED]) {}

  tariffFor({ model, provider, time, tier, region }: Priceable): Tariff | null {
    if (model === null) return null;
    const { listing, isFast } = entryOf(
      entryOf(this.listings, provider, () => new Map<string, never>()),
      model,
      () => {
        const id = withoutFastSuffix(model);
        const listing = this.lists.reduce<Listing | null>(
          (found, list) => found ?? listingOf(list, id, provider),
          null,
        );
        return { listing, isFast: id !== model };
      },
    );
    if (!listing) return null;
    const period =
      listing.changes?.reduce((passed, change) => passed + Number(time >= change), 0) ??
      Math.floor(time / QUARTER_HOUR_MS);
    const speed = isFast ? 'fast' : tier;
    const key = speed === null && region === null ? String(period) : `${period} ${speed} ${region}`;
    return entryOf(listing.tariffs, key, () => tariffOf(listing, time, speed, region));
  }
}
