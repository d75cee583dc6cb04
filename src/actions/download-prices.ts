// The only code that fetches prices, and only when a user has asked for it. The request says nothing about the user.
import fs from 'node:fs';
import path from 'node:path';
import { textUpTo } from '../io/http-body';
import type { Asking } from '../model/ask';
import type { History } from '../queries/history';
import { problemWith, readSettings } from '../settings';
import { isCatalogUrl } from '../settings/addresses';
import { RequestError } from '../model/request-error';
import type { Download } from '../settings/price-book';
import { DOWNLOAD_FILE } from '../settings/prices';

const TIMEOUT_MS = 30_000;
const MOST_BYTES = 32 << 20;
const NO_STORE =
  'Prices can be kept only in a store, and there is none with sample data, or with --home and no --store.';

/** Where a download would come from. */
export async function priceSource({ options: { store } }: History): Promise<{ url: string }> {
  if (store === null) throw new RequestError(NO_STORE);
  // Whoever named a mirror may not want the usual address to be asked in its place.
  const problem = problemWith(store, 'priceUpdates');
  if (problem) throw new RequestError(`Nothing was downloaded. ${problem.fault}`);
  return {
    url: readSettings(store).priceUpdates.url ?? (await import('@pydantic/genai-prices')).REMOTE_DATA_JSON_URL,
  };
}

/** Checks a download and puts it in the store. An unchanged one is not written, as all history would be priced again. */
export async function keepCatalog(history: History, { text }: { text: string }) {
  const { store } = history.options;
  if (store === null) throw new RequestError(NO_STORE);
  const providers = (await import('../pricing/download-shape')).parseCatalog(text);
  if (!providers)
    throw new Error('The download is no price catalog that this version can read. Prices stay as they were.');
  const kept = JSON.stringify({
    beside: (await import('../settings/price-book')).BUNDLED_VERSION,
    providers,
  } satisfies Download);
  const file = path.join(store, DOWNLOAD_FILE);
  const isChanged = !fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== kept;
  if (isChanged) (await import('../io/private-files')).writePrivately(file, kept);
  // The next question is which models it has priced.
  history.sync();
  return { models: providers.reduce((sum, { models }) => sum + models.length, 0), isChanged };
}

async function fetchText(url: string): Promise<string> {
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const text = await textUpTo(response.body, MOST_BYTES);
  if (text === null) throw new Error('the answer is too large');
  return text;
}

/** It waits for the network on the caller's side, so that the engine goes on answering. */
export async function updatePrices(
  ask: Asking<{ priceSource: typeof priceSource; keepCatalog: typeof keepCatalog }>,
  from?: string,
) {
  const url = from ?? (await ask('priceSource', {})).url;
  if (!isCatalogUrl(url)) throw new RequestError(`Prices come from an https address, not "${url}".`);
  const text = await fetchText(url).catch(({ message, cause }: Error) => {
    const reason = (cause instanceof Error && cause.message) || message;
    throw new Error(`Prices could not be downloaded from ${new URL(url).host}: ${reason}. They stay as they were.`);
  });
  return ask('keepCatalog', { text });
}
