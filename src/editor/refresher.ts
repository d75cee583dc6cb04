import { setTimeout as sleep } from 'node:timers/promises';

/** In a burst of changes, runs one refresh and queues at most one more. */
export class Refresher {
  private running: Promise<void> | null = null;
  private queued: Promise<void> | null = null;
  private isDisposed = false;

  /** `refresh` deals with its own failures. After it, `restMs` pass before the next starts. */
  constructor(
    private readonly refresh: () => Promise<void>,
    private readonly restMs: number,
  ) {}

  /** Resolves when a refresh that started after this call has finished. */
  readonly request = (): Promise<void> => {
    if (this.isDisposed) return Promise.resolve();
    if (this.running) {
      this.queued ??= this.running.then(() => {
        this.queued = null;
        return this.request();
      });
      return this.queued;
    }
    const done = this.refresh();
    const rest = async () => {
      await sleep(this.restMs, undefined, { ref: false });
      this.running = null;
    };
    this.running = done.then(rest, rest);
    return done;
  };

  dispose(): void {
    this.isDisposed = true;
  }
}
