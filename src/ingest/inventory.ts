import { Recent } from '../model/memo';
import type { Session, SessionKey } from '../model/session';
import type { Home } from '../readers/reader';
import { readSettings } from '../settings';
import { priceSettingsIn, type PriceSettings } from '../settings/prices';
import { sideFilesStamp } from '../settings/side-files';
import { Store } from '../store/store';
import { homesOf, type Discovery } from './discovery';
import type { EngineOptions } from './options';

/** A hash of the code that makes rollups, which the build fills in. */
declare const RULES_VERSION: string;

const MOST_CACHED_FAMILIES = 4;

const timeZoneOf = ({ timeZone, store }: EngineOptions) => timeZone ?? readSettings(store).timeZone ?? null;

/** What this process has at hand: the store, the settings that apply to it, and the logs as they were last found. */
export class Inventory {
  readonly store: Store;
  /** Null for the machine's. */
  timeZone: string | null;
  homes: readonly Home[];
  prices: PriceSettings;
  found: Discovery = { sources: new Map(), folders: new Map(), roots: [], failures: [] };
  /** Sources whose last read failed and will be tried again, with the reason. */
  readonly failedReads = new Map<string, string>();
  /** The families that were last wanted whole, each with what it was made from. */
  readonly assembled = new Recent<SessionKey, { madeFrom?: string; sessions?: Promise<Session[]> }>(
    MOST_CACHED_FAMILIES,
  );
  private sideFiles: string;

  constructor(readonly options: EngineOptions) {
    this.timeZone = timeZoneOf(options);
    this.sideFiles = sideFilesStamp(options.store);
    this.homes = homesOf(options);
    this.prices = priceSettingsIn(options.store);
    this.store = new Store(options.store, this.rollupVersion);
  }

  /** Takes in what other processes have stored. Returns whether anything changed. */
  sync(): boolean {
    const before = this.sideFiles;
    this.sideFiles = sideFilesStamp(this.options.store);
    this.timeZone = timeZoneOf(this.options);
    this.homes = homesOf(this.options);
    this.prices = priceSettingsIn(this.options.store);
    return this.store.sync(this.rollupVersion) || this.sideFiles !== before;
  }

  /** The sources that can't be read, with the reason. */
  get unreadable(): ReadonlyMap<string, string> {
    const lasting = [...this.store.failures()].filter(([source]) => this.isPresent(source));
    return new Map([...lasting, ...this.failedReads]);
  }

  isPresent(source: string): boolean {
    return this.found.sources.has(source);
  }

  private get rollupVersion(): string {
    return `rules-${RULES_VERSION}-${this.prices.version}`;
  }
}
