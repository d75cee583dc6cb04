import { EventEmitter } from 'node:events';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Totals } from '../model/totals';
import { RequestError } from '../model/request-error';
import type { EngineOptions, Progress } from '../ingest/options';
import type { Ask, QueryName, RequestOf } from './requests';

export interface ServiceRequest {
  readonly id: number;
  readonly name: QueryName;
  readonly request: unknown;
  readonly asJson: boolean;
}

/** The answer as the bytes of its JSON, which a thread can pass on without looking at them. */
export type AskJson = <N extends QueryName>(name: N, request: RequestOf<N>) => Promise<Uint8Array>;

/** What the engine tells unasked. */
type News =
  /** What the store has of today, if it has any session. It comes first, before any folder is searched. */
  | { readonly type: 'stored'; readonly today: Totals }
  /** Answers may differ now: history has grown, or the day has turned. */
  | { readonly type: 'changed' }
  /** During a long read. Answers meanwhile cover what has been read, newest logs first. */
  | { readonly type: 'progress'; readonly progress: Progress }
  /** All logs have been read. It comes after the first look, and after each read that reported progress. */
  | { readonly type: 'settled' }
  | { readonly type: 'fault'; readonly message: string };

export type ServiceMessage =
  | News
  | { readonly type: 'answer'; readonly id: number; readonly answer: unknown }
  | { readonly type: 'error'; readonly id: number; readonly message: string; readonly isRequestError: boolean };

const RESTART_DELAY_MS = 1000;
const MOST_RESTARTS = 5;

/** An engine that watches the logs on a thread of its own, so that the caller's thread only draws. */
export class EngineClient extends EventEmitter<{ [One in News as One['type']]: [One] }> {
  private worker: Worker | null = null;
  private readonly waiting = new Map<number, { resolve: (answer: never) => void; reject: (error: Error) => void }>();
  private nextId = 0;
  private restarts = 0;
  private restart: NodeJS.Timeout | undefined;

  /** `distFolder` holds the built `service.js` and `worker.js`. */
  constructor(
    private readonly distFolder: string,
    private readonly options: Omit<EngineOptions, 'workerFile'>,
  ) {
    super();
    this.start();
  }

  readonly ask: Ask = (name, request) => this.send({ name, request, asJson: false });
  readonly askJson: AskJson = (name, request) => this.send({ name, request, asJson: true });

  dispose(): void {
    clearTimeout(this.restart);
    this.removeAllListeners();
    void this.worker?.terminate();
    this.stopped(new Error('The engine was stopped.'));
  }

  private send<T>(question: Omit<ServiceRequest, 'id'>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (!this.worker) return reject(new Error('The engine is not running.'));
      const id = this.nextId++;
      this.waiting.set(id, { resolve, reject });
      this.worker.postMessage({ id, ...question } satisfies ServiceRequest);
    });
  }

  private start(): void {
    const workerData: EngineOptions = { ...this.options, workerFile: path.join(this.distFolder, 'worker.js') };
    const worker = new Worker(path.join(this.distFolder, 'service.js'), { workerData });
    this.worker = worker;
    worker.on('message', (message: ServiceMessage) => this.receive(message));
    worker.on('error', (error: Error) => {
      if (this.worker !== worker) return;
      this.stopped(error);
      this.emit('fault', { type: 'fault', message: error.stack ?? error.message });
      if (this.restarts < MOST_RESTARTS)
        this.restart = setTimeout(() => this.start(), RESTART_DELAY_MS * 2 ** this.restarts++);
    });
  }

  private stopped(error: Error): void {
    this.worker = null;
    for (const { reject } of this.waiting.values()) reject(error);
    this.waiting.clear();
  }

  private receive(message: ServiceMessage): void {
    if (!('id' in message)) return void this.emit(message.type, message as never);
    const asker = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if (message.type === 'answer') asker?.resolve(message.answer as never);
    else asker?.reject(new (message.isRequestError ? RequestError : Error)(message.message));
  }
}
