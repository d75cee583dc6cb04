import fs from 'node:fs';
import path from 'node:path';
import { idOf } from '../io/hash';
import type { UserPrice } from '../pricing/user-prices';
import { readSettings } from '.';

/** Which prices apply, as small plain data that can cross to another thread. */
export interface PriceSettings {
  /** Changes whenever any price does. Rollups are named after it. */
  readonly version: string;
  readonly user: readonly UserPrice[];
  readonly download: { readonly file: string; readonly time: number } | null;
}

export const DOWNLOAD_FILE = 'catalog.json';

function downloadIn(storeFolder: string | null): PriceSettings['download'] {
  const file = storeFolder === null ? null : path.join(storeFolder, DOWNLOAD_FILE);
  return file !== null && fs.existsSync(file) ? { file, time: fs.statSync(file).mtimeMs } : null;
}

/** Read before every look at the logs, so it must be quick. */
export function priceSettingsIn(storeFolder: string | null): PriceSettings {
  const user = readSettings(storeFolder).prices;
  const download = downloadIn(storeFolder);
  const isBundled = user.length === 0 && download === null;
  return { version: isBundled ? 'bundled' : idOf(JSON.stringify([user, download?.time])).toString(36), user, download };
}
