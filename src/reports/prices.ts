// The user's own prices, and a download of the catalog's, in words.
import type { PriceLimits } from '../actions/prices';
import { plural } from '../format/units';
import { addDays } from '../model/calendar';
import { listOf } from '../format/text';
import type { UserPrice } from '../pricing/user-prices';

const RATES = {
  input: 'input',
  output: 'output',
  cacheRead: 'cache read',
  cacheWrite: 'cache write',
  cacheWrite1h: 'cache write for 1h',
};

/** `$1 input, $5 output` */
export const formatRates = (price: UserPrice): string =>
  Object.entries(RATES)
    .flatMap(([name, label]) => {
      const rate = price[name as keyof typeof RATES];
      return rate === undefined ? [] : `$${rate} ${label}`;
    })
    .join(', ');

export const formatPriceScope = ({ from, tier }: UserPrice): string =>
  `from ${from ?? 'the start'}${tier ? `, in the ${tier} tier` : ''}`;

/** What a price that was just set does. `hasCredits` is whether some of the model's calls were billed in credits. */
export function priceSetMessage(
  { model, from }: UserPrice,
  { replacedOn, exceptTiers }: PriceLimits,
  hasCredits: boolean,
): string {
  const openEnded = from ? `from ${from} on` : 'to all history';
  const span = replacedOn ? `from ${from ?? 'the start'} to ${addDays(replacedOn, -1)}` : openEnded;
  const exceptions = [
    ...(exceptTiers.length > 0 ? [`where your ${listOf(exceptTiers)} price does`] : []),
    ...(hasCredits ? ['to calls that were billed in credits'] : []),
  ];
  const except = exceptions.length > 0 ? `, except ${listOf(exceptions)}` : '';
  const next = replacedOn ? ` Your price from ${replacedOn} applies after that.` : '';
  return `Your price for ${model} now applies ${span}${except}.${next}`;
}

export const downloadMessage = ({ models, isChanged }: { models: number; isChanged: boolean }): string =>
  isChanged ? `Downloaded the prices of ${plural(models, 'model')}.` : 'Prices are up to date.';
