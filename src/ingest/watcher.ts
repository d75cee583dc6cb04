import path from 'node:path';
import type { Discovery } from './discovery';
import { FolderWatches } from './folder-watches';
import type { Ingester, RefreshOptions } from './ingester';
import { Lookout } from './lookout';
import { SETTINGS_FILE } from '../settings';
import { OVERRIDES_FILE } from '../settings/side-files';

/** Lets an agent finish a burst of writes. */
const SETTLE_MS = 10;
/** By then the status bar has shown a write. Further writes don't put the save off. */
const SAVE_AFTER_MS = 200;
const DETAILS_AFTER_MS = 1500;
/** How long a query waits for a pause in the writes. */
const LONGEST_DETAILS_WAIT_MS = 5000;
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
  private readonly onFault = (error: Error) => this.options.onFault(error);
  private owners = new Map<string, string>();
  private readonly hinted = new Set<string>();
  /** Sources whose facts may be in memory alone. Each refresh looks at them, as another window's commit replaces those. */
  private readonly unsaved = new Set<string>();
  private readonly waitingForDetails: (() => void)[] = [];
  private wantsSearch = true;
  private wantsSave = false;
  private wantsDetails = false;
  private isPending = true;
  private isRunning = false;
  private isStopped = false;
  private soon: NodeJS.Timeout | undefined;
  private poll: NodeJS.Timeout | undefined;
  private save: NodeJS.Timeout | undefined;
  private details: NodeJS.Timeout | undefined;
  private detailsDeadline: NodeJS.Timeout | undefined;

  constructor(
    private readonly ingester: Ingester,
    private readonly options: Omit<RefreshOptions, 'only' | 'savesLater'> & {
      onSettled(): void;
      onFault(error: Error): void;
    },
  ) {
    const { store, found } = ingester.inventory;
    this.lookout = new Lookout(found, store.folder);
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
    for (const timer of [this.soon, this.poll, this.save, this.details, this.detailsDeadline]) clearTimeout(timer);
    clearInterval(this.glances);
    this.watches.dispose();
  }

  /** Resolves once this window or another has made the details, which is at the next pause in the writes. */
  async untilDetailed(): Promise<void> {
    if (!(await this.ingester.lacksDetails())) return;
    this.detailsDeadline ??= setTimeout(() => this.requestDetails(), LONGEST_DETAILS_WAIT_MS);
    await new Promise<void>((resolve) => this.waitingForDetails.push(resolve));
  }

  private request(): void {
    this.isPending = true;
    if (!this.isRunning) this.soon ??= setTimeout(() => void this.run(), SETTLE_MS);
  }

  /** One refresh at a time, and at most one more waiting. */
  private async run(): Promise<void> {
    const { wantsSearch, wantsSave, wantsDetails, hinted, unsaved } = this;
    for (const source of hinted) unsaved.add(source);
    const only = wantsSearch ? undefined : [...unsaved];
    const savesLater = !wantsSearch && !wantsSave && !wantsDetails && unsaved.size > 0;
    this.soon = undefined;
    this.isRunning = true;
    this.wantsSearch = false;
    this.wantsSave = false;
    this.wantsDetails = false;
    this.isPending = false;
    this.lookout.noteChanges([...hinted]);
    hinted.clear();
    if (!savesLater) unsaved.clear();
    await this.ingester.refresh({ ...this.options, only, savesLater }).catch(this.onFault);
    this.isRunning = false;
    if (this.isStopped) return;
    if (savesLater) this.save ??= setTimeout(() => this.requestSave(), SAVE_AFTER_MS);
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
    this.followWithDetails(wantsDetails).catch(this.onFault);
    if (this.isPending) this.request();
  }

  private requestSave(): void {
    this.save = undefined;
    this.wantsSave = true;
    this.request();
  }

  /** A refresh goes first, which takes in whatever another window has made. */
  private requestDetails(): void {
    this.wantsDetails = true;
    this.request();
  }

  /** Details follow the totals, so that the first view to need them doesn't wait. A burst of writes puts them off. */
  private async followWithDetails(areDue: boolean): Promise<void> {
    if (areDue) {
      await this.ingester.makeDetails().catch(this.onFault);
    } else if (await this.ingester.lacksDetails()) {
      clearTimeout(this.details);
      if (!this.isStopped) this.details = setTimeout(() => this.requestDetails(), DETAILS_AFTER_MS);
      return;
    }
    clearTimeout(this.detailsDeadline);
    this.detailsDeadline = undefined;
    for (const resolve of this.waitingForDetails.splice(0)) resolve();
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
