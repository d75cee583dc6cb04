import os from 'node:os';
import { Worker } from 'node:worker_threads';
import { work, type Assignment, type JobOf, type ResultOf, type TaskName } from './tasks';
import type { WorkerReport } from './worker';

/** Each thread costs some 40 MB, and beyond this many the disk is the limit. */
const MOST_THREADS = 4;

function assign(task: TaskName, lanes: readonly (readonly unknown[])[]): Assignment {
  const next = new Int32Array(new SharedArrayBuffer(4 * lanes.length));
  let end = 0;
  const laneEnds = lanes.map(({ length }, lane) => ((next[lane] = end), (end += length)));
  return { task, jobs: lanes.flat(), laneEnds, next };
}

/** Shares jobs between this thread and workers. Each takes the next from a shared counter, so none waits for another. */
export class Pool {
  private workers = new Set<Worker>();
  private round = 0;
  private listener: { report(results: WorkerReport['results']): void; crashed(): void } | undefined;

  constructor(private readonly workerFile: string | undefined) {}

  /** Starts the workers, for work that is large enough to pay for that. */
  widen(): void {
    const wanted = Math.min(os.availableParallelism(), MOST_THREADS) - 1;
    while (this.workerFile !== undefined && this.workers.size < wanted) {
      const worker = new Worker(this.workerFile);
      this.workers.add(worker);
      worker.on(
        'message',
        ({ round, results }: WorkerReport) => round === this.round && this.listener?.report(results),
      );
      // An error ends the worker, and its jobs are then done here, where a fault of the job itself shows.
      worker.on('error', () => {});
      worker.on('exit', () => this.workers.delete(worker) && this.listener?.crashed());
    }
  }

  release(): void {
    for (const worker of this.workers) void worker.terminate();
    this.workers = new Set();
  }

  /** The results, in the order of the lanes' jobs. `onProgress` hears which share of the jobs has been started. */
  async map<N extends TaskName>(
    task: N,
    lanes: readonly (readonly JobOf<N>[])[],
    onProgress?: (share: number) => void,
  ): Promise<ResultOf<N>[]> {
    const results = new Map<number, unknown>();
    const assignment = assign(task, lanes);
    const { jobs, laneEnds, next } = assignment;
    const untaken = () => laneEnds.reduce((sum, end, lane) => sum + Math.max(0, end - Atomics.load(next, lane)), 0);
    const round = ++this.round;
    const othersDone = new Promise<void>((resolve) => {
      this.listener = {
        report(reported) {
          for (const [index, result] of reported) results.set(index, result);
          if (results.size === jobs.length) resolve();
        },
        crashed: resolve,
      };
    });
    [...this.workers].forEach((worker, i) => worker.postMessage({ round, thread: i + 1, ...assignment }));
    await work(assignment, 0, (index, result) => {
      results.set(index, result);
      onProgress?.(1 - untaken() / jobs.length);
    });
    if (results.size < jobs.length) await othersDone;
    const lost = [...jobs.keys()].filter((index) => !results.has(index));
    await work(assign(task, [lost.map((index) => jobs[index])]), 0, (i, result) => results.set(lost[i]!, result));
    this.listener = undefined;
    return jobs.map((_, index) => results.get(index) as ResultOf<N>);
  }
}
