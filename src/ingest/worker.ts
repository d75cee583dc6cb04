import { parentPort } from 'node:worker_threads';
import { jobsOfGroup, type SharedJobs } from './shared-jobs';
import { work, type Assignment } from './tasks';

/** Results go back in batches: a message costs more than a small job. */
const REPORT_EVERY_MS = 15;

export interface WorkerReport {
  readonly round: number;
  readonly results: [index: number, result: unknown][];
  readonly isDone: boolean;
  /** With the last report. */
  readonly gathered?: unknown;
}

parentPort!.on('message', ({ round, jobs, ...assignment }: Assignment & { round: number; jobs: SharedJobs }) => {
  const results: WorkerReport['results'] = [];
  let reportedAt = Date.now();
  function report(isDone: boolean, gathered?: unknown): void {
    parentPort!.postMessage({ round, results: results.splice(0), isDone, gathered } satisfies WorkerReport);
    reportedAt = Date.now();
  }
  function done(index: number, result: unknown): void {
    results.push([index, result]);
    if (Date.now() - reportedAt >= REPORT_EVERY_MS) report(false);
  }
  void work(assignment, (group) => jobsOfGroup(jobs, group), done).then((gathered) => report(true, gathered));
});
