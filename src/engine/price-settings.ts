/** Which prices apply, as small plain data that can cross to another thread. */
export interface PriceSettings {
  /** Changes whenever any price does. Rollups are named after it. */
  readonly version: string;
}

/** Read before every look at the logs, so it must be quick. */
export const priceSettingsIn = (storeFolder: string | null): PriceSettings => (
  void storeFolder,
  { version: 'bundled' }
);
