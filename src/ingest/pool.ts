import os from 'node:os';
import { Worker } from 'node:worker_threads';
import { work, type Assignment, type JobOf, type ResultOf, type TaskName } from './tasks';
import type { WorkerReport } from './worker';

/** Each thread costs some 30 MB, and beyond this many the disk is the limit. */
const MOST_THREADS = 4;
/** A job keeps little, so a larger nursery would only add to the process's memory. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 12 };

export interface Plan<N extends TaskName> {
  /** Whether the work is large enough to pay for starting threads. */
  readonly isLarge: boolean;
  readonly onResult?: (result: ResultOf<N>, index: number) => void;
  /** Other work, a piece at a time, for which this thread leaves large work to the rest. False while it has none. */
  readonly meanwhile?: () => Promise<boolean>;
}

function assign(task: TaskName, lanes: readonly (readonly unknown[])[]): Assignment {
  const next = new Int32Array(new SharedArrayBuffer(4 * lanes.length));
  let end = 0;
  const laneEnds = lanes.map(({ length }, lane) => ((next[lane] = end), (end += length)));
  return { task, jobs: lanes.flat(), laneEnds, next };
}

/** Shares jobs between threads. Each takes the next from a shared counter, so none waits for another. */
export class Pool {
  private workers: Worker[] = [];
  private round = 0;
  /** Of the current round. A worker that crashes has no results, and is done. */
  private hear: ((worker: Worker, report: Omit<WorkerReport, 'round'>) => void) | undefined;

  constructor(private readonly workerFile: string | undefined) {}

  release(): void {
    for (const worker of this.workers.splice(0)) void worker.terminate();
  }

  /** The results, in the order of the lanes' jobs. */
  async map<N extends TaskName>(
    task: N,
    lanes: readonly (readonly JobOf<N>[])[],
    { isLarge, onResult, meanwhile }: Plan<N>,
  ): Promise<ResultOf<N>[]> {
    const assignment = assign(task, lanes);
    const { jobs } = assignment;
    const results = new Map<number, ResultOf<N>>();
    const take = (index: number, result: unknown) => {
      results.set(index, result as ResultOf<N>);
      onResult?.(result as ResultOf<N>, index);
    };

    const threads = isLarge ? Math.min(os.availableParallelism(), MOST_THREADS, jobs.length) : 1;
    // One large job can use no worker, but can use their memory.
    if (isLarge && threads === 1) this.release();
    const busy = new Set(this.hire(meanwhile && threads > 1 ? threads : threads - 1));
    const round = ++this.round;
    let wake = () => {};
    this.hear = (worker, report) => {
      for (const [index, result] of report.results) take(index, result);
      if (report.isDone) busy.delete(worker);
      wake();
    };
    [...busy].forEach((worker, i) => worker.postMessage({ round, thread: i + 1, ...assignment }));
    if (!meanwhile || busy.size === 0) await work(assignment, 0, take);
    while (busy.size > 0 && results.size < jobs.length) {
      const report = new Promise<void>((resolve) => (wake = resolve));
      await ((await meanwhile?.()) ? new Promise(setImmediate) : report);
    }
    this.hear = undefined;

    // What a crashed worker had taken is done here, where a fault of the job itself shows.
    const lost = [...jobs.keys()].filter((index) => !results.has(index));
    if (lost.length > 0)
      await work(assign(task, [lost.map((index) => jobs[index])]), 0, (i, result) => take(lost[i]!, result));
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
