import { entryOf } from '../model/collections';
import type { CallFact } from '../model/facts';
import type { Priceable, Tariff } from './catalog';
import { plainName, reducedId } from '../model/model-id';

/** In dollars per million tokens. Without a rate of its own, cached input costs what other input does. */
export interface UserPrice {
  readonly model: string;
  /** The first day on which it holds, in UTC as the catalog's are. Without it, it holds for all history. */
  readonly from?: string;
  /** Without it, the price is for every tier that has none of its own. */
  readonly tier?: NonNullable<CallFact['tier']>;
  readonly input: number;
  readonly output: number;
  readonly cacheRead?: number;
  readonly cacheWrite?: number;
  readonly cacheWrite1h?: number;
}

export const isExactlyFor = (price: UserPrice, model: string): boolean =>
  price.model.toLowerCase() === model.toLowerCase();

/** A price for a plain name covers its dated and prefixed ids too. One for such an id covers that id alone. */
export const covers = (price: UserPrice, model: string): boolean =>
  isExactlyFor(price, model) ||
  (isExactlyFor(price, plainName(price.model)) && reducedId(price.model) === reducedId(model));

const startOf = ({ from }: UserPrice) => (from === undefined ? 0 : Date.parse(from));

function tariffOf({
  input,
  output,
  cacheRead = input,
  cacheWrite = input,
  cacheWrite1h = cacheWrite,
}: UserPrice): Tariff {
  const rates = {
    input: input / 1e6,
    cacheRead: cacheRead / 1e6,
    cacheWrite: cacheWrite / 1e6,
    cacheWrite1h: cacheWrite1h / 1e6,
    output: output / 1e6,
    webSearch: 0,
  };
  return { steps: [{ above: 0, rates }], isEstimate: false, window: null };
}

export class UserPrices {
  private readonly byModel = new Map<string, { start: number; tier: UserPrice['tier']; tariff: Tariff }[]>();

  constructor(private readonly prices: readonly UserPrice[]) {}

  tariffFor({ model, time, tier }: Priceable): Tariff | null {
    if (model === null) return null;
    const candidates = entryOf(this.byModel, model, () => this.candidatesFor(model));
    return candidates.find((price) => price.start <= time && (price.tier ?? tier) === tier)?.tariff ?? null;
  }

  /** The most particular first, then the latest. */
  private candidatesFor(model: string) {
    const rank = (price: UserPrice) => 2 * Number(price.tier !== undefined) + Number(isExactlyFor(price, model));
    return this.prices
      .filter((price) => covers(price, model))
      .reverse()
      .sort((a, b) => rank(b) - rank(a) || startOf(b) - startOf(a))
      .map((price) => ({ start: startOf(price), tier: price.tier, tariff: tariffOf(price) }));
  }
}
