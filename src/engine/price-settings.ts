import fs from 'node:fs';
import path from 'node:path';
import { idOf } from '../io/hash';
import { isDay } from '../model/calendar';
import type { UserPrice } from '../pricing/user-prices';
import { defineSetting, hasFields, listOfValid, readSetting } from './shared-settings';

/** Which prices apply, as small plain data that can cross to another thread. */
export interface PriceSettings {
  /** Changes whenever any price does. Rollups are named after it. */
  readonly version: string;
  readonly user: readonly UserPrice[];
  readonly download: { readonly file: string; readonly time: number } | null;
}

export const DOWNLOAD_FILE = 'catalog.json';
export const TIERS = ['fast', 'priority', 'flex'] as const;

const isRate = (value: unknown) => typeof value === 'number' && value >= 0 && value < Infinity;
const isRateIfGiven = (value: unknown = 0) => isRate(value);

export const USER_PRICES = defineSetting(
  'prices',
  listOfValid<UserPrice>(
    `model, input and output (dollars per million tokens), and perhaps cacheRead, cacheWrite, cacheWrite1h, from (2026-11-03) and tier (${TIERS.join(', ')})`,
    hasFields<UserPrice>({
      model: (model) => typeof model === 'string' && model !== '',
      from: (day) => day === undefined || (typeof day === 'string' && isDay(day)),
      tier: (tier) => tier === undefined || TIERS.includes(tier as never),
      input: isRate,
      output: isRate,
      cacheRead: isRateIfGiven,
      cacheWrite: isRateIfGiven,
      cacheWrite1h: isRateIfGiven,
    }),
  ),
);

function downloadIn(storeFolder: string | null): PriceSettings['download'] {
  const file = storeFolder === null ? null : path.join(storeFolder, DOWNLOAD_FILE);
  return file !== null && fs.existsSync(file) ? { file, time: fs.statSync(file).mtimeMs } : null;
}

/** Read before every look at the logs, so it must be quick. */
export function priceSettingsIn(storeFolder: string | null): PriceSettings {
  const user = readSetting(storeFolder, USER_PRICES);
  const download = downloadIn(storeFolder);
  const isBundled = user.length === 0 && download === null;
  return { version: isBundled ? 'bundled' : idOf(JSON.stringify([user, download?.time])).toString(36), user, download };
}
