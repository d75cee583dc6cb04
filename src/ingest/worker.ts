import { parentPort } from 'node:worker_threads';
import { work, type Assignment } from './tasks';

/** Results go back in batches: a message costs more than a small job. */
const REPORT_EVERY_MS = 15;

export interface WorkerReport {
  readonly round: number;
  readonly results: [index: number, result: unknown][];
  readonly isDone: boolean;
}

parentPort!.on('message', ({ round, ...assignment }: Assignment & { round: number }) => {
  const results: WorkerReport['results'] = [];
  let reportedAt = Date.now();
  function report(isDone: boolean): void {
    parentPort!.postMessage({ round, results: results.splice(0), isDone } satisfies WorkerReport);
    reportedAt = Date.now();
  }
  void work(assignment, (index, result) => {
    results.push([index, result]);
    if (Date.now() - reportedAt >= REPORT_EVERY_MS) report(false);
  }).then(() => report(true));
});
