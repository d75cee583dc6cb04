import { once } from 'node:events';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Asking } from '../model/ask';
import { RequestError } from '../model/request-error';
import type { SqlRequest, databaseFor } from './database';
import type { SqlResult } from './sql';
import type { SqlJob, SqlReply } from './sql-worker';

/**
 * Runs a query on a thread of its own, where it holds up neither the engine nor the caller, and which `signal` ends.
 * `distFolder` holds the built `sql-worker.js`.
 */
export async function runSql(
  ask: Asking<{ sqlDatabase: typeof databaseFor }>,
  request: SqlRequest,
  { distFolder, signal }: { distFolder: string; signal?: AbortSignal },
): Promise<SqlResult> {
  const workerData: SqlJob = { database: await ask('sqlDatabase', request), query: request.query };
  const worker = new Worker(path.join(distFolder, 'sql-worker.js'), { workerData });
  try {
    const [reply] = (await once(worker, 'message', { signal })) as [SqlReply];
    if ('refusal' in reply) throw new RequestError(reply.refusal);
    return reply;
  } finally {
    void worker.terminate();
  }
}
