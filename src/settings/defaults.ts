// What is known of the settings without loading their schema.
import type { WrittenSettings } from './schema';

export const SETTINGS_FILE = 'turnmeter.json';

export const PRICE_TIERS = ['fast', 'priority', 'flex'] as const;

export const DEFAULTS = {
  homes: [],
  budgets: {},
  plans: [],
  prices: [],
  priceUpdates: {},
  judges: [],
  trustedHosts: [],
  neverJudge: [],
  tierModels: {},
  promptRetentionDays: 90,
  dismissedFindings: [],
  mutedFindings: [],
};

export type Settings = Readonly<WrittenSettings & Required<Pick<WrittenSettings, keyof typeof DEFAULTS>>>;
export type SettingName = keyof Settings;
