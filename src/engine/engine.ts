import path from 'node:path';
import { readerOf } from '../readers';
import { PackError } from '../store/pack';
import { discover, examine, otherHomes, type Source } from '../ingest/discovery';
import type { HeadStart } from '../ingest/head-start';
import { History } from '../queries/history';
import { failing } from '../store/failing';
import type { EngineOptions, Progress } from '../ingest/options';
import type { Pool } from '../ingest/pool';
import { QUERIES, type AnswerOf, type Ask, type QueryName } from './requests';

/** The facts of one batch are held in memory until it is committed. */
const MOST_BATCH_BYTES = 1 << 30;
const MOST_BATCH_SOURCES = 5000;
const LARGE_READ_BYTES = 64 << 20;
const MOST_CONFLICTS = 4;
const MOST_REPAIRS = 50;
const LEFTOVERS_STAY =
  'It has left history, but not yet the prompt analysis or the list of fixes. That is tried again at each look.';

export interface RefreshOptions {
  /** Looks only at these known sources, in place of searching every folder. */
  readonly only?: readonly string[];
  /** With a small first batch, the newest logs show while the rest are read. Batches grow from there. */
  readonly firstBatchBytes?: number;
  readonly onProgress?: (progress: Progress) => void;
  /** After each batch, and when another process has changed history. */
  readonly onChange?: () => void;
}

/** Keeps history up to date with the logs, and answers queries about it. */
export class Engine {
  readonly history: History;
  /** How long the last search of all folders took. */
  searchMs = 0;
  private pool: Pool | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly options: EngineOptions,
    now: () => number = Date.now,
  ) {
    this.history = new History(options, now);
  }

  readonly ask: Ask = <N extends QueryName>(name: N, request: unknown) =>
    this.inTurn(async () => {
      await this.catchUp();
      const query = QUERIES[name] as (history: History, request: unknown) => unknown;
      const hadLeftovers = this.history.store.hasLeftovers;
      const answer = (await query(this.history, request)) as AnswerOf<N>;
      if (!hadLeftovers) await this.eraseLeftovers().catch(failing(LEFTOVERS_STAY));
      return answer;
    });

  /** Opens the store and finds the logs, without reading any: stored figures can then be shown at once. */
  open(): Promise<void> {
    return this.inTurn(() => this.look(undefined)).then(() => {});
  }

  /** Reads whatever is new. Queries get their turn between its batches. */
  async refresh({
    only,
    firstBatchBytes = MOST_BATCH_BYTES,
    onProgress,
    onChange,
  }: RefreshOptions = {}): Promise<void> {
    if (await this.inTurn(() => this.look(only))) onChange?.();
    const tried = new Set<Source>();
    let bytesRead = 0;
    let conflicts = 0;
    try {
      for (let limit = firstBatchBytes, more = true; more; limit = Math.min(4 * limit, MOST_BATCH_BYTES)) {
        const endLease = await this.leaseIfLarge(only, tried);
        more = await this.inTurn(async () => {
          // Another window may have read them meanwhile.
          const problem = this.history.store.saveProblem;
          const isSynced = conflicts < MOST_CONFLICTS && this.history.sync();
          const unread = this.unread(only, tried);
          const bytesTotal = unread.reduce((sum, source) => sum + this.newBytes(source), bytesRead);
          const batch = this.batchOf(unread, limit);
          const batchBytes = batch.reduce((sum, source) => sum + this.newBytes(source), 0);
          const isRead = await this.read(batch, (fraction) =>
            onProgress?.({ bytesRead: bytesRead + fraction * batchBytes, bytesTotal }),
          );
          const isAnalysed = await this.catchUp();
          if (isSynced || isRead || isAnalysed) onChange?.();
          // After several lost races the figures are right without being stored, and the winner has stored its own.
          if (!(await this.history.store.save()) && ++conflicts < MOST_CONFLICTS) return true;
          if (this.history.store.saveProblem !== problem) onChange?.();
          // It is tried again at the next look, and `forget` itself has said that it failed.
          await this.eraseLeftovers().catch(() => {});
          for (const source of batch) tried.add(source);
          bytesRead += batchBytes;
          return batch.length < unread.length;
        }).finally(endLease);
        // Lets waiting queries in.
        if (more) await new Promise(setImmediate);
      }
    } finally {
      this.pool?.release();
    }
  }

  /** Returns whether history or the set of logs has changed. */
  private look(only: readonly string[] | undefined): boolean {
    const { history } = this;
    const isSynced = history.sync();
    for (const { path: home, person } of otherHomes(this.options))
      if (person) history.store.namePerson(path.resolve(home), person);
    const { sources } = history.found;
    const count = sources.size;
    for (const file of only ?? []) {
      const known = sources.get(file);
      const now = known && examine(known);
      if (now) sources.set(file, now);
      else sources.delete(file);
    }
    if (!only) {
      const started = performance.now();
      history.found = discover(history.homes);
      this.searchMs = performance.now() - started;
    }
    return isSynced || history.found.sources.size !== count;
  }

  private async leaseIfLarge(only: readonly string[] | undefined, tried: ReadonlySet<Source>): Promise<() => void> {
    const { folder } = this.history.store;
    const bytes = await this.inTurn(() =>
      this.unread(only, tried).reduce((sum, source) => sum + this.newBytes(source), 0),
    );
    return folder === null || bytes < LARGE_READ_BYTES
      ? () => {}
      : (await import('../ingest/reading-lease')).takeReadingLease(folder);
  }

  /** Newest first. */
  private unread(only: readonly string[] | undefined, tried?: ReadonlySet<Source>): Source[] {
    const { store, found } = this.history;
    return (only?.flatMap((file) => found.sources.get(file) ?? []) ?? [...found.sources.values()])
      .filter(
        (source) => !tried?.has(source) && !store.hasRead(source.path, source.stamp, readerOf(source.agent)!.version),
      )
      .sort((a, b) => b.modifiedAt - a.modifiedAt);
  }

  /** One log that no batch could hold is read along with a full one, so that its subagents' need no second analysis. */
  private batchOf(unread: readonly Source[], limit: number): Source[] {
    const giant = limit === MOST_BATCH_BYTES && unread.find((source) => this.newBytes(source) > limit);
    let bytes = 0;
    return unread
      .filter((source, i) => (bytes += source === giant ? 0 : this.newBytes(source)) <= limit || i === 0)
      .slice(0, MOST_BATCH_SOURCES);
  }

  private newBytes({ path: file, size }: Source): number {
    const read = this.history.store.checkpoints().get(file)?.size ?? 0;
    return size > read ? size - read : size;
  }

  private async read(batch: readonly Source[], onRead: (fraction: number) => void): Promise<boolean> {
    if (batch.length === 0) return false;
    const { store, failedReads, prices } = this.history;
    const [{ readSources }, { HeadStart }] = await Promise.all([
      import('../ingest/reading'),
      import('../ingest/head-start'),
    ]);
    const headStart = new HeadStart(store.chunks(), prices);
    const failures = await readSources(store, await this.threads(), batch, headStart, onRead);
    for (const source of batch) failedReads.delete(source.path);
    for (const [source, message] of failures) failedReads.set(source.path, message);
    await this.catchUp(headStart);
    return failures.size < batch.length;
  }

  private async catchUp(headStart?: HeadStart): Promise<boolean> {
    const { store, prices } = this.history;
    if (!store.hasStaleRollups) return false;
    await (await import('../ingest/analysing')).analyseStale(store, await this.threads(), prices, headStart);
    return true;
  }

  /** The files beside history lose what was forgotten only once that is saved, since they can't be rolled back. */
  private async eraseLeftovers(): Promise<void> {
    const { store } = this.history;
    if (!store.hasLeftovers || store.saveProblem !== null) return;
    await this.catchUp();
    await (await import('../actions/leftovers')).eraseLeftovers(this.history);
    store.noteLeftoversErased();
    await store.save();
  }

  private async threads(): Promise<Pool> {
    return (this.pool ??= new (await import('../ingest/pool')).Pool(this.options.workerFile));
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
    const { history } = this;
    if (!history.sync()) history.store.repair(file);
    await this.read(this.unread(undefined), () => {});
    await this.catchUp();
    await history.store.save();
  }

  dispose(): void {
    this.pool?.release();
  }
}
