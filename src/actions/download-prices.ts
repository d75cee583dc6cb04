// The only code that fetches prices, and only when a user has asked for it. The request says nothing about the user.
import type { Ask } from '../engine/requests';
import { textUpTo } from '../io/http-body';
import { isCatalogUrl } from '../settings/addresses';
import { RequestError } from '../model/request-error';

const PATIENCE_MS = 30_000;
const MOST_BYTES = 32 << 20;

async function fetchText(url: string): Promise<string> {
  const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const text = await textUpTo(response.body, MOST_BYTES);
  if (text === null) throw new Error('the answer is too large');
  return text;
}

/** It waits for the network on the caller's side, so that the engine goes on answering. */
export async function updatePrices(ask: Ask, from?: string) {
  const url = from ?? (await ask('priceSource', {})).url;
  if (!isCatalogUrl(url)) throw new RequestError(`Prices come from an https address, not "${url}".`);
  const text = await fetchText(url).catch(({ message, cause }: Error) => {
    const reason = (cause instanceof Error && cause.message) || message;
    throw new Error(`Prices could not be downloaded from ${new URL(url).host}: ${reason}. They stay as they were.`);
  });
  return ask('keepCatalog', { text });
}
