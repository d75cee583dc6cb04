// An engine on a thread of its own, as the editor runs it, but without the editor.
import { on } from 'node:events';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { DIST } from './turnmeter.mjs';

const PATIENCE_MS = 120_000;

/** Resolves once it has read the home's logs. */
export async function startEngine(home, { store = null, dist = DIST } = {}) {
  const workerFile = path.join(dist, 'worker.js');
  const workerData = { ownHome: false, homes: [{ path: home }], store, timeZone: 'UTC', workerFile };
  const worker = new Worker(path.join(dist, 'service.js'), { workerData });

  worker.setMaxListeners(0);
  let lastId = 0;

  async function next(type, id) {
    for await (const [message] of on(worker, 'message', { signal: AbortSignal.timeout(PATIENCE_MS) })) {
      if (message.type === 'error' || message.type === 'fault') throw new Error(message.message);
      if (message.type === type && message.id === id) return message;
    }
  }

  async function ask(name, request) {
    const id = ++lastId;
    worker.postMessage({ id, name, request, asJson: false });
    return (await next('answer', id)).answer;
  }

  await next('settled');
  return { ask, changed: () => next('changed'), stop: () => worker.terminate() };
}
