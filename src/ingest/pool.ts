import os from 'node:os';
import { Worker } from 'node:worker_threads';
import { groupsOf, shareJobs } from './shared-jobs';
import {
  work,
  type Assignment,
  type GatheredBy,
  type JobOf,
  type ResultOf,
  type SettingOf,
  type TaskName,
} from './tasks';
import type { WorkerReport } from './worker';

/** Beyond this many, the work that can't be shared is most of the time. */
const MOST_THREADS = 16;
/** A thread takes some 30 MB, and more for a long session. With this, all of them take a small part of the memory. */
const MEMORY_PER_THREAD = 256 << 20;

/** A container can see all of its machine's cores, and have little of its memory. */
export function threadCount(): number {
  const memory = Math.min(os.totalmem(), process.constrainedMemory() || Infinity);
  return Math.min(os.availableParallelism(), MOST_THREADS, Math.ceil(memory / MEMORY_PER_THREAD));
}

/** A job keeps little, so a larger nursery would only add to the process's memory. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 12 };
/** Threads wait this long for more work, since a search that is cancelled doesn't say so. */
const IDLE_MS = 5000;

interface MapOptions<N extends TaskName> {
  /** Whether the work is large enough to pay for starting threads. */
  readonly isLarge: boolean;
  /** How many it pays for, where that is fewer than it has jobs. */
  readonly mostThreads?: number;
  readonly setting?: SettingOf<N>;
  readonly onResult?: (result: ResultOf<N>, index: number) => void;
  /** For each thread that took part and didn't crash. */
  readonly onGathered?: (gathered: GatheredBy<N>) => void;
}

const assign = (task: TaskName, setting: unknown, count: number): Assignment => ({
  task,
  setting,
  groups: groupsOf(count),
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

  /** Those that have been started, and this one. */
  get threads(): number {
    return this.workers.length + 1;
  }

  release(): void {
    clearTimeout(this.idle);
    for (const worker of this.workers.splice(0)) void worker.terminate();
  }

  /** The results, in the order of the jobs. */
  async map<N extends TaskName>(
    task: N,
    jobs: readonly JobOf<N>[],
    { isLarge, mostThreads = Infinity, setting, onResult, onGathered }: MapOptions<N>,
  ): Promise<ResultOf<N>[]> {
    clearTimeout(this.idle);
    const assignment = assign(task, setting, jobs.length);
    const results = new Map<number, ResultOf<N>>();
    const take = (index: number, result: unknown) => {
      results.set(index, result as ResultOf<N>);
      onResult?.(result as ResultOf<N>, index);
    };

    const gather = (gathered: unknown) => gathered !== undefined && onGathered?.(gathered as GatheredBy<N>);

    const threads = isLarge ? Math.min(threadCount(), mostThreads, jobs.length) : 1;
    // One large job can use no worker, but can use their memory.
    if (isLarge && threads === 1) this.release();
    const busy = new Set(this.hire(threads - 1));
    // One that is still starting when all jobs are done is not waited for.
    const atWork = new Set<Worker>();
    this.round++;
    let wake = () => {};
    this.hear = (worker, report) => {
      for (const [index, result] of report.results) take(index, result);
      atWork.add(worker);
      gather(report.gathered);
      if (report.isDone) busy.delete(worker);
      wake();
    };
    const { groups } = assignment;
    const shared = busy.size > 0 ? shareJobs(jobs, groups) : undefined;
    for (const worker of busy) worker.postMessage({ round: this.round, jobs: shared, ...assignment });
    gather(await work(assignment, (group) => jobs.slice(groups[group]!.start, groups[group]!.end), take));
    while ([...busy].some((worker) => results.size < jobs.length || atWork.has(worker))) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
    this.hear = undefined;
    if (this.hasWorkers) this.idle = setTimeout(() => this.release(), IDLE_MS).unref();

    // What a crashed worker had taken is done here, where a fault of the job itself shows.
    const lost = [...jobs.keys()].filter((index) => !results.has(index));
    if (lost.length > 0) {
      const again = lost.map((index) => jobs[index]!);
      await this.map(task, again, { isLarge: false, onResult: (result, i) => take(lost[i]!, result) });
    }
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
