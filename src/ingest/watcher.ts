import path from 'node:path';
import type { Discovery } from './discovery';
import { FolderWatches } from './folder-watches';
import type { Ingester, RefreshOptions } from './ingester';
import { Lookout } from './lookout';
import { SETTINGS_FILE } from '../settings';
import { OVERRIDES_FILE } from '../settings/side-files';

/** Lets an agent finish a burst of writes. */
const SETTLE_MS = 10;
const DETAILS_AFTER_MS = 1500;
const GLANCE_MS = 1000;
const SHORTEST_POLL_MS = 5000;
const LONGEST_POLL_MS = 60_000;
/** Searching takes this share of the time while nothing happens. Collecting its garbage takes twice as much. */
const POLL_SHARE = 1 / 2500;

/**
 * Refreshes history as logs change. An event is only a hint, since watchers miss new folders and some file systems
 * have none: a search of all folders now and then is what finds everything.
 */
export class Watcher {
  private readonly watches: FolderWatches;
  private readonly lookout: Lookout;
  private readonly glances = setInterval(() => this.glance(), GLANCE_MS);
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
    const { store, found } = ingester.inventory;
    this.lookout = new Lookout(found);
    this.watches = new FolderWatches(store.folder, {
      onEntry: (file, isRename) => this.hear(file, isRename),
      onDoubt: () => this.search(),
    });
    // With the known folders watched first, one search is enough to miss nothing.
    this.follow(found);
    void this.run();
  }

  dispose(): void {
    this.isStopped = true;
    clearTimeout(this.soon);
    clearTimeout(this.poll);
    clearTimeout(this.details);
    clearInterval(this.glances);
    this.watches.dispose();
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
    this.lookout.noteChanges([...this.hinted]);
    this.hinted.clear();
    await this.ingester.refresh({ ...this.options, only }).catch((error: Error) => this.options.onFault(error));
    this.isRunning = false;
    if (this.isStopped) return;
    if (!only) {
      // What was written before a folder got its watcher would otherwise wait for the next search.
      if (this.follow(this.ingester.inventory.found)) this.search();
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
  private follow(found: Discovery): boolean {
    this.owners = new Map(
      [...found.sources.values()].flatMap(({ path: file, companions }) =>
        [file, ...companions].map((own) => [own, file]),
      ),
    );
    this.lookout.follow(found);
    return this.watches.follow(found);
  }

  private glance(): void {
    if (this.isRunning) return;
    for (const source of this.lookout.changedSources()) this.hint(source);
    if (this.lookout.hasNewRoot()) this.search();
  }

  private hint(source: string): void {
    this.hinted.add(source);
    this.request();
  }

  private hear(file: string, isRename: boolean): void {
    const source = this.owners.get(file);
    if (source !== undefined) this.hint(source);
    if (path.dirname(file) === this.ingester.inventory.store.folder) {
      if ([SETTINGS_FILE, OVERRIDES_FILE].includes(path.basename(file))) this.search();
      else if (file.endsWith('.json')) this.request();
    } else if (isRename && (source === undefined || source === file)) {
      // A database's `-wal` comes and goes, and is no news to search for.
      this.search();
    }
  }
}
