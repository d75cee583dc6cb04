import type { CallFact } from '../model/facts';
import { costAt, ratesAt, type Bill, type Session, type Spend } from '../model/session';
import { contextTokens, totalTokens } from '../model/tokens';
import type { Priceable, Tariff } from './catalog';

/** Where rates come from. A user's price goes before the agent's estimate; the catalog's after it. */
export interface PriceBook {
  readonly catalog: { tariffFor(call: Priceable): Tariff | null };
  readonly user?: { tariffFor(call: Priceable): Tariff | null };
}

/**
 * A partly logged call's cost is shown as a lower bound. So if its log doesn't say how much was cached, this assumes
 * the cheapest case: that all of the previous call's context was.
 */
function assumeCached(fact: CallFact, contextBefore: number): CallFact {
  if (!fact.partial || fact.input === null || fact.cacheRead !== null) return fact;
  const cacheRead = Math.min(fact.input, contextBefore);
  return { ...fact, cacheRead, input: fact.input - cacheRead };
}

function price(spend: Spend, book: PriceBook, contextBefore = Infinity): void {
  const { fact } = spend;
  const own = book.user?.tariffFor(fact);
  const listed = book.catalog.tariffFor(fact);
  const tariff = own ?? listed;
  if (tariff) {
    // A sum of many calls doesn't reach the long-context rate, however large it is.
    const context = fact.purpose === 'sum' ? 0 : contextTokens(fact);
    spend.rates = ratesAt(tariff, context);
    spend.longContext = spend.rates !== ratesAt(tariff, 0);
    // A user's price is for tokens, and leaves the rest as the catalog has it.
    spend.window ??= listed?.window ?? null;
    if (own && listed && fact.webSearches)
      spend.rates = { ...spend.rates, webSearch: listed.steps[0]!.rates.webSearch };
  }
  const isCounted = spend.rates !== null && totalTokens(fact) !== null;
  if (fact.loggedUsd !== null && (fact.billed || !own || !isCounted)) {
    spend.costUsd = fact.loggedUsd;
    spend.costSource = fact.billed ? 'credits' : 'agent';
  } else if (isCounted) {
    spend.costUsd = costAt(spend.rates!, assumeCached(fact, contextBefore));
    spend.costSource = own ? 'user' : tariff!.isEstimate ? 'estimate' : 'catalog';
  }
}

/** Divides what is left of a bill among the calls with no logged cost of their own: by price, else by tokens. */
function spread({ usd, billed, covers }: Bill): void {
  const open = covers.filter(({ fact }) => fact.loggedUsd === null);
  const left = Math.max(
    0,
    covers.reduce((rest, { fact }) => rest - (fact.loggedUsd ?? 0), usd),
  );
  const byPrice = open.every(({ costUsd }) => costUsd !== null);
  const weights = open.map((spend) => (byPrice ? spend.costUsd! : (totalTokens(spend.fact) ?? 0)));
  const sum = weights.reduce((a, b) => a + b, 0);
  open.forEach((spend, i) => {
    if (spend.costSource === 'user' && !billed) return;
    spend.costUsd = left * (sum > 0 ? weights[i]! / sum : 1 / open.length);
    spend.costSource = billed ? 'credits' : 'agent';
  });
}

/** Fills in the cost of every call of a freshly assembled session. */
export function priceSession(session: Session, book: PriceBook): void {
  for (const { calls } of session.threads) {
    let contextBefore = Infinity;
    calls.forEach((call) => {
      price(call, book, contextBefore);
      if (call.fact.purpose === null) contextBefore = contextTokens(call.fact) || contextBefore;
    });
  }
  for (const spend of session.side) price(spend, book);
  session.bills.forEach(spread);
}
