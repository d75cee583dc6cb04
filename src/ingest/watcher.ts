import fs from 'node:fs';
import path from 'node:path';
import type { Discovery } from './discovery';
import type { Ingester, RefreshOptions } from './ingester';
import { SETTINGS_FILE } from '../settings';

/** Watches are a scarce resource on Linux, so only the folders with the newest logs get one. */
const MOST_WATCHED = 400;
/** Lets an agent finish a burst of writes. */
const SETTLE_MS = 10;
const DETAILS_AFTER_MS = 1500;
const SHORTEST_POLL_MS = 5000;
const LONGEST_POLL_MS = 60_000;
/** Searching takes this share of the time while nothing happens. Collecting its garbage takes twice as much. */
const POLL_SHARE = 1 / 2500;

/**
 * Refreshes history as logs change. An event is only a hint, since watchers miss new folders and some file systems
 * have none: a search of all folders now and then is what finds everything.
 */
export class Watcher {
  private readonly watchers = new Map<string, fs.FSWatcher>();
  private owners = new Map<string, string>();
  private readonly hinted = new Set<string>();
  private wantsSearch = true;
  private isPending = true;
  private isRunning = false;
  private isStopped = false;
  private soon: NodeJS.Timeout | undefined;
  private poll: NodeJS.Timeout | undefined;
  private details: NodeJS.Timeout | undefined;

  constructor(
    private readonly ingester: Ingester,
    private readonly options: Omit<RefreshOptions, 'only'> & { onSettled(): void; onFault(error: Error): void },
  ) {
    // With the known folders watched first, one search is enough to miss nothing.
    this.watch(ingester.inventory.found);
    void this.run();
  }

  dispose(): void {
    this.isStopped = true;
    clearTimeout(this.soon);
    clearTimeout(this.poll);
    clearTimeout(this.details);
    for (const watcher of this.watchers.values()) watcher.close();
  }

  private request(): void {
    this.isPending = true;
    if (!this.isRunning) this.soon ??= setTimeout(() => void this.run(), SETTLE_MS);
  }

  /** One refresh at a time, and at most one more waiting. */
  private async run(): Promise<void> {
    const only = this.wantsSearch ? undefined : [...this.hinted];
    this.soon = undefined;
    this.isRunning = true;
    this.wantsSearch = false;
    this.isPending = false;
    this.hinted.clear();
    await this.ingester.refresh({ ...this.options, only }).catch((error: Error) => this.options.onFault(error));
    this.isRunning = false;
    if (this.isStopped) return;
    if (!only) {
      // What was written before a folder got its watcher would otherwise wait for the next search.
      if (this.watch(this.ingester.inventory.found)) this.search();
      clearTimeout(this.poll);
      const pause = Math.min(
        LONGEST_POLL_MS,
        Math.max(SHORTEST_POLL_MS, this.ingester.inventory.searchMs / POLL_SHARE),
      );
      this.poll = setTimeout(() => this.search(), pause);
    }
    this.options.onSettled();
    this.planDetails();
    if (this.isPending) this.request();
  }

  /** Details follow the totals, so that the first view to need them doesn't wait. A burst of writes puts them off. */
  private planDetails(): void {
    clearTimeout(this.details);
    const makeDetails = () => void this.ingester.makeDetails().catch((error: Error) => this.options.onFault(error));
    this.details = setTimeout(makeDetails, DETAILS_AFTER_MS);
  }

  private search(): void {
    this.wantsSearch = true;
    this.request();
  }

  /** Returns whether any folder is newly watched. */
  private watch({ folders, sources }: Discovery): boolean {
    this.owners = new Map(
      [...sources.values()].flatMap(({ path: file, companions }) => [file, ...companions].map((own) => [own, file])),
    );
    // A folder's parents count as new as it is, since new folders appear in them.
    const newness = new Map(folders);
    for (const [folder, time] of folders) {
      for (let parent = path.dirname(folder); (newness.get(parent) ?? Infinity) < time; parent = path.dirname(parent))
        newness.set(parent, time);
    }
    const wanted = new Set(
      [...newness]
        .sort((a, b) => b[1] - a[1])
        .slice(0, MOST_WATCHED)
        .map(([folder]) => folder),
    );
    const store = this.ingester.inventory.store.folder;
    if (store !== null) wanted.add(store);
    for (const [folder, watcher] of this.watchers)
      if (!wanted.has(folder) && this.watchers.delete(folder)) watcher.close();
    const before = this.watchers.size;
    for (const folder of wanted) {
      try {
        if (this.watchers.has(folder)) continue;
        const watcher = fs.watch(folder, (event, name) => this.hear(folder, event, name ?? '', folder === store));
        this.watchers.set(
          folder,
          watcher.on('error', () => this.watchers.delete(folder)),
        );
      } catch {
        // It is gone, or the system has no watch left. Searches still cover it.
      }
    }
    return this.watchers.size > before;
  }

  private hear(folder: string, event: fs.WatchEventType, name: string, isStore: boolean): void {
    const file = path.join(folder, name);
    const source = this.owners.get(file);
    if (source !== undefined) this.hinted.add(source);
    if (isStore && name === SETTINGS_FILE) this.search();
    else if (isStore ? name.endsWith('.json') : source !== undefined) this.request();
    if (isStore || event !== 'rename') return;
    // A watcher stays with a folder that was removed, and not with one made in its place.
    this.watchers.get(file)?.close();
    this.watchers.delete(file);
    // A database's `-wal` comes and goes, and is no news to search for.
    if (source === undefined || source === file) this.search();
  }
}
