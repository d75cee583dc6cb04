// What is known of the settings without loading their schema.

export const SETTINGS_FILE = 'turnmeter.json';

export const PRICE_TIERS = ['fast', 'priority', 'flex'] as const;

export const DEFAULTS = {
  homes: [],
  budgets: {},
  plans: [],
  prices: [],
  priceUpdates: {},
  projects: [],
  judges: [],
  trustedHosts: [],
  neverJudge: [],
  tierModels: {},
  promptRetentionDays: 90,
  dismissedFindings: [],
  mutedFindings: [],
};
