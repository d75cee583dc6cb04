// How long a judge is waited for, and how often it is asked again.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration } from '../../format/units';
import { JudgeError, type Trouble } from './judge';

/** The waits between eight tries add up to some two minutes. */
const TRIES: Partial<Record<Trouble, number>> = { busy: 3, limited: 8 };
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;

export interface WaitOptions {
  readonly timeoutMs: number;
  /** The user's way to cancel. */
  readonly signal: AbortSignal;
}

/** Gives up in time even on work that ignores its signal. */
async function inTime<T>(work: (signal: AbortSignal) => Promise<T>, { timeoutMs, signal }: WaitOptions): Promise<T> {
  signal.throwIfAborted();
  const end = new AbortController();
  const late = sleep(timeoutMs, null, { signal: end.signal }).then(() => {
    // It may still be at work, and another request would only queue behind this one.
    throw new JudgeError('stop', `gave no answer within ${formatDuration(timeoutMs)}.`);
  });
  const cancelled = once(signal, 'abort', { signal: end.signal }).then(() => {
    throw signal.reason;
  });
  try {
    return await Promise.race([work(end.signal), late, cancelled]);
  } finally {
    end.abort();
  }
}

/** While a judge is busy, it is asked again after the wait that it names, or else after a growing one. */
export async function withRetries<T>(work: (signal: AbortSignal) => Promise<T>, waiting: WaitOptions): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await inTime(work, waiting);
    } catch (error) {
      if (!(error instanceof JudgeError) || !(error.trouble in TRIES)) throw error;
      const growingMs = Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (tries - 1));
      const waitMs = error.waitMs ?? growingMs * (1 - Math.random() / 4);
      if (waitMs > LONGEST_WAIT_MS)
        throw new JudgeError('stop', `${error.message} It asks for a wait of ${formatDuration(waitMs)}.`);
      if (tries >= TRIES[error.trouble]!) throw new JudgeError('busy', `${error.message} It was tried ${tries} times.`);
      await sleep(Math.max(0, waitMs), null, { signal: waiting.signal });
    }
  }
}
