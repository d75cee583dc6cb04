// The engine's own thread in the editor. `EngineClient` is its other end.
import { parentPort, workerData } from 'node:worker_threads';
import type { ServiceMessage, ServiceRequest } from './client';
import { Engine } from './engine';
import { RequestError, type EngineOptions } from './options';
import { Watcher } from './watcher';

const FIRST_BATCH_BYTES = 16 << 20;
/** A smaller read is over before a progress bar could be seen. */
const WORTH_PROGRESS_BYTES = 8 << 20;
const PROGRESS_INTERVAL_MS = 100;

const post = (message: ServiceMessage) => parentPort!.postMessage(message);
const engine = new Engine(workerData as EngineOptions);
const today = () => engine.history.calendar.dayOf(Date.now());
let day = today();
let isSettled = false;
let progressShownAt = 0;

const opened = engine.open().catch((error: Error) => post({ type: 'fault', message: error.message }));

parentPort!.on('message', ({ id, name, request }: ServiceRequest) => {
  engine.ask(name, request as never).then(
    (answer) => post({ type: 'answer', id, answer }),
    (error: Error) =>
      post({ type: 'error', id, message: error.message, isRequestError: error instanceof RequestError }),
  );
});

function watch(): void {
  new Watcher(engine, {
    firstBatchBytes: FIRST_BATCH_BYTES,
    onChange: () => post({ type: 'changed' }),
    onFault: ({ message }) => post({ type: 'fault', message }),
    onProgress(progress) {
      if (progress.bytesTotal < WORTH_PROGRESS_BYTES || Date.now() - progressShownAt < PROGRESS_INTERVAL_MS) return;
      progressShownAt = Date.now();
      isSettled = false;
      post({ type: 'progress', progress });
    },
    onSettled() {
      if (!isSettled) post({ type: 'settled' });
      isSettled = true;
      if (day !== (day = today())) post({ type: 'changed' });
    },
  });
}

// The first queries are answered from the store before any log is read.
void opened.then(() => setImmediate(watch));
