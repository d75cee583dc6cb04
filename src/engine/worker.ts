import { parentPort } from 'node:worker_threads';
import { work, type Assignment } from './tasks';

/** Results go back in batches: a message costs more than a small job. */
const BATCH = 32;

export interface WorkerReport {
  readonly round: number;
  readonly results: [index: number, result: unknown][];
}

parentPort!.on('message', ({ round, thread, ...assignment }: Assignment & { round: number; thread: number }) => {
  const results: WorkerReport['results'] = [];
  const report = () => parentPort!.postMessage({ round, results: results.splice(0) } satisfies WorkerReport);
  void work(assignment, thread, (index, result) => results.push([index, result]) < BATCH || report()).then(report);
});
