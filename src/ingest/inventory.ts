import path from 'node:path';
import { Recent } from '../model/memo';
import type { Session, SessionKey } from '../model/session';
import { readerOf } from '../readers';
import type { Home } from '../readers/reader';
import { readSettings, type Settings } from '../settings';
import { priceSettingsIn, type PriceSettings } from '../settings/prices';
import { sideFilesStamp } from '../settings/side-files';
import { Store } from '../store/store';
import { discover, examine, homesOf, otherHomes, type Discovery, type Source } from './discovery';
import type { EngineOptions } from './options';
import type { Pool } from './pool';

/** A hash of the code that makes rollups, which the build fills in. */
declare const RULES_VERSION: string;

const MOST_CACHED_FAMILIES = 4;
const MOST_BATCH_SOURCES = 5000;

const timeZoneOf = ({ timeZone, store }: EngineOptions) => timeZone ?? readSettings(store).timeZone ?? null;

/** What this process has at hand: the store, the settings that apply to it, and the logs as they were last found. */
export class Inventory {
  readonly store: Store;
  /** Null for the machine's. */
  timeZone: string | null;
  homes: readonly Home[];
  prices: PriceSettings;
  projectChoices: Settings['projects'];
  found: Discovery = { sources: new Map(), folders: new Map(), roots: [], failures: [] };
  /** How long the last search of all folders took. */
  searchMs = 0;
  /** Sources whose last read failed and will be tried again, with the reason. */
  readonly failedReads = new Map<string, string>();
  /** The families that were last wanted whole, each with what it was made from. */
  readonly assembled = new Recent<SessionKey, { madeFrom?: string; sessions?: Promise<Session[]> }>(
    MOST_CACHED_FAMILIES,
  );
  private sideFiles: string;
  private pool: Pool | undefined;

  constructor(readonly options: EngineOptions) {
    this.timeZone = timeZoneOf(options);
    this.sideFiles = sideFilesStamp(options.store);
    this.homes = homesOf(options);
    this.prices = priceSettingsIn(options.store);
    this.projectChoices = readSettings(options.store).projects;
    this.store = new Store(options.store, this.rollupVersion);
  }

  /** Takes in what other processes have stored. Returns whether anything changed. */
  sync(): boolean {
    const before = this.sideFiles;
    this.sideFiles = sideFilesStamp(this.options.store);
    this.timeZone = timeZoneOf(this.options);
    this.homes = homesOf(this.options);
    this.prices = priceSettingsIn(this.options.store);
    this.projectChoices = readSettings(this.options.store).projects;
    return this.store.sync(this.rollupVersion) || this.sideFiles !== before;
  }

  /** Finds all logs anew, or looks `only` at these known ones. Returns whether history or the set of logs has changed. */
  look(only?: readonly string[]): boolean {
    const isSynced = this.sync();
    for (const { path: home, person } of otherHomes(this.options))
      if (person) this.store.namePerson(path.resolve(home), person);
    const { sources } = this.found;
    const count = sources.size;
    for (const file of only ?? []) {
      const known = sources.get(file);
      const now = known && examine(known);
      if (now) sources.set(file, now);
      else sources.delete(file);
    }
    if (!only) {
      const started = Date.now();
      this.found = discover(this.homes);
      this.searchMs = Date.now() - started;
    }
    return isSynced || this.found.sources.size !== count;
  }

  /** Newest first. */
  unread(only?: readonly string[]): Source[] {
    const { store, found } = this;
    return (only?.flatMap((file) => found.sources.get(file) ?? []) ?? [...found.sources.values()])
      .filter((source) => !store.hasRead(source.path, source.stamp, readerOf(source.agent)!.version))
      .sort((a, b) => b.modifiedAt - a.modifiedAt);
  }

  /** The first sources that fit the limit, and at least one. */
  batchOf(unread: readonly Source[], limit: number): Source[] {
    const batch: Source[] = [];
    let bytes = 0;
    for (const source of unread.slice(0, MOST_BATCH_SOURCES)) {
      bytes += this.newBytesIn([source]);
      if (bytes > limit && batch.length > 0) break;
      batch.push(source);
    }
    return batch;
  }

  newBytesIn(sources: readonly Source[]): number {
    return sources.reduce((sum, { path: file, size }) => {
      const read = this.store.checkpointOf(file)?.size ?? 0;
      return sum + (size > read ? size - read : size);
    }, 0);
  }

  /** The sources that can't be read, with the reason. */
  get unreadable(): ReadonlyMap<string, string> {
    const lasting = [...this.store.failures()].filter(([source]) => this.isPresent(source));
    return new Map([...lasting, ...this.failedReads]);
  }

  isPresent(source: string): boolean {
    return this.found.sources.has(source);
  }

  async threads(): Promise<Pool> {
    this.pool ??= new (await import('./pool')).Pool(this.options.workerFile);
    return this.pool;
  }

  releaseThreads(): void {
    this.pool?.release();
  }

  /** Names the rules and the prices. */
  get rollupVersion(): string {
    return `rules-${RULES_VERSION}-${this.prices.version}`;
  }
}
