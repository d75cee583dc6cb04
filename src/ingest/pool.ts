import os from 'node:os';
import { Worker } from 'node:worker_threads';
import { work, type Assignment, type JobOf, type ResultOf, type TaskName } from './tasks';
import type { WorkerReport } from './worker';

/** Each thread costs some 30 MB, and beyond this many the disk is the limit. */
const MOST_THREADS = 4;

export const threadCount = (): number => Math.min(os.availableParallelism(), MOST_THREADS);
/** A job keeps little, so a larger nursery would only add to the process's memory. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 12 };
/** Threads wait this long for more work, since a search that is cancelled doesn't say so. */
const IDLE_MS = 5000;

interface MapOptions<N extends TaskName> {
  /** Whether the work is large enough to pay for starting threads. */
  readonly isLarge: boolean;
  readonly onResult?: (result: ResultOf<N>, index: number) => void;
}

const assign = (task: TaskName, jobs: readonly unknown[]): Assignment => ({
  task,
  jobs,
  next: new Int32Array(new SharedArrayBuffer(4)),
});

/** Shares jobs between threads. Each takes the next from a shared counter, so none waits for another. */
export class Pool {
  private workers: Worker[] = [];
  private round = 0;
  private idle: NodeJS.Timeout | undefined;
  /** Of the current round. A worker that crashes has no results, and is done. */
  private hear: ((worker: Worker, report: Omit<WorkerReport, 'round'>) => void) | undefined;

  constructor(private readonly workerFile: string | undefined) {}

  get hasWorkers(): boolean {
    return this.workers.length > 0;
  }

  release(): void {
    clearTimeout(this.idle);
    for (const worker of this.workers.splice(0)) void worker.terminate();
  }

  /** The results, in the order of the jobs. */
  async map<N extends TaskName>(
    task: N,
    jobs: readonly JobOf<N>[],
    { isLarge, onResult }: MapOptions<N>,
  ): Promise<ResultOf<N>[]> {
    clearTimeout(this.idle);
    const assignment = assign(task, jobs);
    const results = new Map<number, ResultOf<N>>();
    const take = (index: number, result: unknown) => {
      results.set(index, result as ResultOf<N>);
      onResult?.(result as ResultOf<N>, index);
    };

    const threads = isLarge ? Math.min(threadCount(), jobs.length) : 1;
    // One large job can use no worker, but can use their memory.
    if (isLarge && threads === 1) this.release();
    const busy = new Set(this.hire(threads - 1));
    this.round++;
    let wake = () => {};
    this.hear = (worker, report) => {
      for (const [index, result] of report.results) take(index, result);
      if (report.isDone) busy.delete(worker);
      wake();
    };
    for (const worker of busy) worker.postMessage({ round: this.round, ...assignment });
    await work(assignment, take);
    while (busy.size > 0 && results.size < jobs.length) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
    this.hear = undefined;
    if (this.hasWorkers) this.idle = setTimeout(() => this.release(), IDLE_MS).unref();

    // What a crashed worker had taken is done here, where a fault of the job itself shows.
    const lost = [...jobs.keys()].filter((index) => !results.has(index));
    if (lost.length > 0)
      await work(
        assign(
          task,
          lost.map((index) => jobs[index]),
        ),
        (i, result) => take(lost[i]!, result),
      );
    return jobs.map((_, index) => results.get(index)!);
  }

  private hire(count: number): Worker[] {
    while (this.workerFile !== undefined && this.workers.length < count) {
      const worker = new Worker(this.workerFile, { resourceLimits: WORKER_LIMITS });
      this.workers.push(worker);
      worker.on('message', (report: WorkerReport) => report.round === this.round && this.hear?.(worker, report));
      worker.on('error', () => {});
      worker.on('exit', () => {
        this.workers = this.workers.filter((other) => other !== worker);
        this.hear?.(worker, { results: [], isDone: true });
      });
    }
    return this.workers.slice(0, Math.max(0, count));
  }
}
