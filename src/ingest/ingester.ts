import { lackingDetails } from '../rollups';
import type { Depth } from '../rollups/packs';
import { PackError } from '../store/pack';
import type { Source } from './discovery';
import type { EarlyPack } from './early-rollups';
import type { Inventory } from './inventory';
import type { Progress } from './options';
import { noteOverrides } from './overrides';

/** The facts of one batch are held in memory until it is committed. */
const MOST_BATCH_BYTES = 1 << 30;
/** So much is worth leaving to another process that is already at it. */
const LARGE_WORK = { logBytes: 64 << 20, sessions: 50 };
/** A step never takes this long, so the process that is at it hangs. */
const PATIENCE_MS = { large: 20_000, small: 2000 };
const MOST_CONFLICTS = 4;
const MOST_REPAIRS = 50;

export interface RefreshOptions {
  /** Looks only at these known sources, in place of searching every folder. */
  readonly only?: readonly string[];
  /** Leaves a small read in memory, so that its figures don't wait for the disk. The next refresh without this saves it. */
  readonly savesLater?: boolean;
  /** With a small first batch, the newest logs show while the rest are read. Batches grow from there. */
  readonly firstBatchBytes?: number;
  /** A caller that will ask for details says so here, and new sessions are then assembled only once. */
  readonly depth?: Depth;
  readonly onProgress?: (progress: Progress) => void;
  /** After each batch, and when another process has changed history. */
  readonly onChange?: () => void;
}

interface LongWork {
  /** Returns whether any of the work is left. */
  readonly step: () => Promise<boolean>;
  /** How long to wait for another process that is already at it. With none, it is done here at once. */
  readonly patienceMs: () => number;
  readonly onSaved?: () => void;
  /** Whether another process's commit may replace what is in memory. */
  readonly mayTakeOver?: boolean;
}

/** Keeps the store up to date with the logs, and its rollups with its facts. All work on history takes turns here. */
export class Ingester {
  private queue: Promise<unknown> = Promise.resolve();
  /** How many pieces of work may still want the pool's threads. */
  private underWay = 0;
  /** Whether answers have changed since the last `onChange`. */
  private isChanged = false;
  /** Rollups that were made while reading, until the stale ones are next made. */
  private readonly early: EarlyPack[] = [];

  /** `afterSave` runs in the same turn as each save. */
  constructor(
    readonly inventory: Inventory,
    private readonly afterSave: () => Promise<void>,
  ) {}

  /** Opens the store and finds the logs, without reading any: stored figures can then be shown at once. */
  async open(): Promise<void> {
    await this.inTurn(() => this.inventory.look());
  }

  /** Reads whatever is new. Queries get their turn between its batches. */
  async refresh(options: RefreshOptions = {}): Promise<void> {
    const { only, savesLater, firstBatchBytes, depth = 'totals', onProgress, onChange } = options;
    const { inventory } = this;
    const tellOfChange = () => {
      if (this.isChanged) onChange?.();
      this.isChanged = false;
    };
    const tried = new Set<Source>();
    const untried = () => inventory.unread(only).filter((source) => !tried.has(source));
    let limit = firstBatchBytes ?? MOST_BATCH_BYTES;
    let bytesRead = 0;
    let batch: Source[] = [];
    let batchBytes = 0;

    const readBatch = async () => {
      const unread = untried();
      const bytesTotal = bytesRead + inventory.newBytesIn(unread);
      batch = inventory.batchOf(unread, limit);
      batchBytes = inventory.newBytesIn(batch);
      await this.read(batch, depth, (fraction) =>
        onProgress?.({ bytesRead: bytesRead + fraction * batchBytes, bytesTotal }),
      );
      const isLast = batch.length === unread.length;
      // A session's logs can lie in several batches, so rollups wait for the last unless someone is watching.
      if (isLast || firstBatchBytes !== undefined) await this.rollUp(depth);
      tellOfChange();
      return !isLast;
    };
    const onSaved = () => {
      for (const source of batch) tried.add(source);
      bytesRead += batchBytes;
      limit = Math.min(4 * limit, MOST_BATCH_BYTES);
      tellOfChange();
    };

    if (await this.inTurn(() => inventory.look(only))) this.isChanged = true;
    tellOfChange();
    const isLarge = () => inventory.newBytesIn(untried()) >= LARGE_WORK.logBytes;
    const isReadAtOnce = async () => !isLarge() && !(await readBatch());
    if (savesLater && (await this.inTurn(isReadAtOnce))) return;
    await this.inSavedSteps({ step: readBatch, patienceMs: () => (isLarge() ? PATIENCE_MS.large : 0), onSaved });
    // A store that can't be written has said so already.
    if (!only) await noteOverrides(inventory.options).catch(() => {});
  }

  lacksDetails(): Promise<boolean> {
    return this.inTurn(() => this.needsDetails);
  }

  /** Makes and saves the details that are missing, newest first. Queries get their turn between its steps. */
  async makeDetails(): Promise<void> {
    if (!(await this.lacksDetails())) return;
    const { store } = this.inventory;
    await this.inSavedSteps({
      step: () => this.addSomeDetails(),
      patienceMs: () => PATIENCE_MS[lackingDetails(store.rollupPacks).length > LARGE_WORK.sessions ? 'large' : 'small'],
      // Facts that could not be saved would be lost to the query that is waiting.
      mayTakeOver: !store.hasUnsavedFacts,
    });
  }

  /** Runs `work` in its turn, with all rollups made to this depth. */
  async withRollups<T>(depth: Depth, work: () => T | Promise<T>): Promise<T> {
    if (depth === 'details') await this.makeDetails();
    return this.inTurn(async () => {
      await this.completeRollups(depth);
      return work();
    });
  }

  /** Only for work that has the turn. */
  async completeRollups(depth: Depth): Promise<void> {
    await this.rollUp(depth);
    while (depth === 'details' && this.needsDetails) await this.addSomeDetails();
  }

  dispose(): void {
    this.inventory.releaseThreads();
  }

  private get needsDetails(): boolean {
    const { store } = this.inventory;
    return store.hasStaleRollups || lackingDetails(store.rollupPacks).length > 0;
  }

  /**
   * Runs `step` and saves what it did, until no work is left. Where another process has committed first, its history is
   * taken over, and the next step does whatever that still lacks.
   */
  private async inSavedSteps({ step, patienceMs, onSaved, mayTakeOver = true }: LongWork): Promise<void> {
    const { store } = this.inventory;
    let conflicts = mayTakeOver ? 0 : MOST_CONFLICTS;
    const stepAndSave = async () => {
      const problem = store.saveProblem;
      // After several lost races the figures are right without being stored, and the winner has stored its own.
      if (conflicts < MOST_CONFLICTS && this.inventory.sync()) this.isChanged = true;
      const hasMore = await step();
      if (!(await store.save())) {
        conflicts++;
        if (conflicts < MOST_CONFLICTS) return true;
      }
      if (store.saveProblem !== problem) this.isChanged = true;
      onSaved?.();
      await this.afterSave();
      return hasMore;
    };

    this.underWay++;
    try {
      for (;;) {
        const endLease = await this.takeLease(await this.inTurn(patienceMs));
        if (!(await this.inTurn(stepAndSave).finally(endLease))) return;
        // Lets waiting queries in.
        await new Promise(setImmediate);
      }
    } finally {
      this.underWay--;
      if (this.underWay === 0) this.inventory.releaseThreads();
    }
  }

  private async takeLease(patienceMs: number): Promise<(() => void) | undefined> {
    const { folder, saveProblem } = this.inventory.store;
    if (patienceMs === 0 || folder === null || saveProblem !== null) return undefined;
    return (await import('./reading-lease')).takeReadingLease(folder, patienceMs);
  }

  private async read(batch: readonly Source[], depth: Depth, onRead: (fraction: number) => void): Promise<void> {
    if (batch.length === 0) return;
    const { store, prices, failedReads } = this.inventory;
    const { readSources } = await import('./reading');
    const { failures, early } = await readSources(
      store,
      await this.inventory.threads(),
      batch,
      { depth, prices },
      onRead,
    );
    this.early.push(...early);
    for (const source of batch) failedReads.delete(source.path);
    for (const [source, message] of failures) failedReads.set(source.path, message);
    if (failures.size < batch.length) this.isChanged = true;
  }

  private async rollUp(depth: Depth): Promise<void> {
    const early = this.early.splice(0);
    if (!this.inventory.store.hasStaleRollups) return;
    await (await import('./rolling-up')).rollUpStale(this.inventory, await this.inventory.threads(), depth, early);
    this.isChanged = true;
  }

  /** Returns whether any details are still missing. */
  private async addSomeDetails(): Promise<boolean> {
    await this.rollUp('totals');
    if (this.needsDetails)
      await (await import('./rolling-up')).addNewestDetails(this.inventory, await this.inventory.threads());
    return this.needsDetails;
  }

  /** One piece of work at a time, so that each sees history whole. It starts over where a pack turns out unreadable. */
  private inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const attempt = async (repairs: number): Promise<T> => {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof PackError) || repairs === MOST_REPAIRS) throw error;
        await this.repair(error.file).catch(() => {});
        return attempt(repairs + 1);
      }
    };
    const result = this.queue.then(() => attempt(0));
    this.queue = result.catch(() => {});
    return result;
  }

  /** Either another process has merged the pack into a new one, or it is damaged and is restored. */
  private async repair(file: string): Promise<void> {
    const { inventory } = this;
    if (!inventory.sync()) inventory.store.repair(file);
    await this.read(inventory.unread(), 'totals', () => {});
    await this.rollUp('totals');
    await inventory.store.save();
  }
}
