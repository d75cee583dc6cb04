// The engine's own thread in the editor. `EngineClient` is its other end.
import { parentPort, workerData } from 'node:worker_threads';
import type { ServiceMessage, ServiceRequest } from './client';
import { Engine } from './engine';
import type { QueryName } from './requests';
import { RequestError } from '../model/request-error';
import type { EngineOptions } from '../ingest/options';
import { takeInSandboxedStores } from '../ingest/sandboxed-stores';
import { Watcher } from '../ingest/watcher';

const FIRST_BATCH_BYTES = 16 << 20;
/** A smaller read is over before a progress bar could be seen. */
const WORTH_PROGRESS_BYTES = 8 << 20;
const PROGRESS_INTERVAL_MS = 100;
/** Every window asks these again and again while an agent writes, and no user waits for them. */
const UNHURRIED: readonly QueryName[] = ['compactingNow', 'liveLoops', 'topFinding'];

const post = (message: ServiceMessage) => parentPort!.postMessage(message);
const engine = new Engine(workerData as EngineOptions);
const today = () => engine.history.calendar.dayOf(Date.now());
let day = today();
let isSettled = false;
let progressShownAt = 0;
let watcher: Watcher | undefined;

const onFault = ({ message }: Error) => post({ type: 'fault', message });

/** Searching the folders and assembling the current session grow with history, so this figure waits for neither. */
async function postStored(): Promise<void> {
  await engine.refresh({ only: [] });
  if (engine.history.rollups.size === 0) return;
  const { totals } = await engine.ask('summary', { filter: { since: '1d', until: '1d', own: true } });
  post({ type: 'stored', today: totals });
}

const opened = takeInSandboxedStores(engine.history.options)
  .then((problems) => problems.forEach((message) => post({ type: 'fault', message })))
  .then(postStored)
  .catch(onFault)
  .then(() => engine.open())
  .catch(onFault);

async function answer({ id, name, request, asJson }: ServiceRequest): Promise<void> {
  await opened;
  try {
    if (UNHURRIED.includes(name)) await watcher?.untilDetailed();
    const answer: unknown = await engine.ask(name, request as never);
    post({ type: 'answer', id, answer: asJson ? new TextEncoder().encode(JSON.stringify(answer ?? null)) : answer });
  } catch (error) {
    post({ type: 'error', id, message: (error as Error).message, isRequestError: error instanceof RequestError });
  }
}

parentPort!.on('message', (request: ServiceRequest) => void answer(request));

function watch(): void {
  watcher = new Watcher(engine.ingester, {
    firstBatchBytes: FIRST_BATCH_BYTES,
    onChange: () => post({ type: 'changed' }),
    onFault,
    onProgress(progress) {
      if (progress.bytesTotal < WORTH_PROGRESS_BYTES || Date.now() - progressShownAt < PROGRESS_INTERVAL_MS) return;
      progressShownAt = Date.now();
      isSettled = false;
      post({ type: 'progress', progress });
    },
    onSettled() {
      if (!isSettled) post({ type: 'settled' });
      isSettled = true;
      if (day === today()) return;
      day = today();
      post({ type: 'changed' });
    },
  });
}

// The first queries are answered from the store before any log is read.
void opened.then(() => setTimeout(watch));
