// The thread of one query. `runSql` is its other end.
import { parentPort, workerData } from 'node:worker_threads';
import { execute, type SqlResult } from './sql';

export interface SqlJob {
  readonly database: Uint8Array;
  readonly query: string;
}

export type SqlReply = SqlResult | { readonly refusal: string };

const { database, query } = workerData as SqlJob;
const reply = (message: SqlReply) => parentPort!.postMessage(message);

execute(database, query).then(reply, ({ message }: Error) => reply({ refusal: message }));
