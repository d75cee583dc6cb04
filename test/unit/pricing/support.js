import { unpriced } from '../../../src/model/session';
import { priceSession } from '../../../src/pricing';
import { PriceCatalog } from '../../../src/pricing/catalog';
import { UserPrices } from '../../../src/pricing/user-prices';

const catalog = new PriceCatalog();

export const spend = ({ day = '2026-11-03', ...fields }) =>
  unpriced({
    model: 'claude-sonnet-4-6',
    provider: null,
    time: Date.parse(`${day}T12:00:00Z`),
    ...{ input: 0, cacheRead: 0, cacheWrite: 0, cacheWrite1h: 0, output: 0, reasoning: null, webSearches: 0 },
    ...{ loggedUsd: null, billed: false, purpose: null, tier: null, region: null, window: null },
    ...fields,
  });

export function priceAll(calls, { user = [], bills = [] } = {}) {
  priceSession({ threads: [{ calls }], side: [], bills }, { catalog, user: new UserPrices(user) });
  return calls;
}

export const priced = (fields, user) => priceAll([spend(fields)], { user })[0];
