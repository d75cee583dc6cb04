import fs from 'node:fs';
import path from 'node:path';
import { problemWith, readSettings } from '../../settings';
import type { History } from '../history';
import { RequestError } from '../../model/request-error';
import { DOWNLOAD_FILE } from '../../settings/prices';
import type { Download } from '../../settings/price-book';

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
  const providers = (await import('../../pricing/download-shape')).parseCatalog(text);
  if (!providers)
    throw new Error('The download is no price catalog that this version can read. Prices stay as they were.');
  const kept = JSON.stringify({
    beside: (await import('../../settings/price-book')).BUNDLED_VERSION,
    providers,
  } satisfies Download);
  const file = path.join(store, DOWNLOAD_FILE);
  const isChanged = !fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== kept;
  if (isChanged) (await import('../../io/private-files')).writePrivately(file, kept);
  // The next question is which models it has priced.
  history.sync();
  return { models: providers.reduce((sum, { models }) => sum + models.length, 0), isChanged };
}
