// Waiting for other processes: for a lock that one holds, and for a file that one has open.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';

const LONGEST_PAUSE_MS = 200;
const RENAME_TRIES = 6;
/** How Windows says that another process has a file open, or is still removing it. */
const BUSY = ['EPERM', 'EACCES', 'EBUSY'];
/** The same codes can mean a folder that may never be written to, which must not cost the whole wait. */
const MOST_BUSY_TRIES = 12;

interface LockRules {
  /** A lock that hasn't been touched for so long was left by a process that died. */
  readonly staleMs: number;
  readonly tries: number;
}

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? '';

/**
 * Removes the stale locks that the library doesn't. One is dated in the future if it was left before the clock went back,
 * or was copied here. A sync tool can also have put a file of its own into it.
 */
function removeIfOddlyStale(folder: string, staleMs: number): void {
  try {
    const age = Date.now() - fs.statSync(folder).mtimeMs;
    if (Math.abs(age) <= staleMs) return;
    if (fs.readdirSync(folder).length > 0) fs.renameSync(folder, `${folder}.${Date.now()}.lock`);
    else if (age < 0) fs.rmdirSync(folder);
  } catch {
    // There is none, or another process has removed it.
  }
}

/**
 * Makes `folder` as a lock, and returns how to release it. While another holds it, the last try throws with the code
 * `ELOCKED`. The library's own retries would also wait that long for a full disk.
 */
export async function takeLock(folder: string, { staleMs, tries }: LockRules): Promise<() => Promise<void>> {
  let busyTries = 0;
  for (let tried = 1; ; tried++) {
    removeIfOddlyStale(folder, staleMs);
    try {
      const release = await lock(folder, { lockfilePath: folder, realpath: false, stale: staleMs, onCompromised() {} });
      return () => release().catch(() => {});
    } catch (error) {
      busyTries = BUSY.includes(codeOf(error)) ? busyTries + 1 : 0;
      const mayTryAgain = busyTries > 0 ? busyTries < MOST_BUSY_TRIES : codeOf(error) === 'ELOCKED' && tried < tries;
      if (!mayTryAgain) throw error;
      await sleep(Math.min(LONGEST_PAUSE_MS, 5 * 2 ** tried * (1 + Math.random())));
    }
  }
}

/** Windows refuses a rename while another process, such as a virus scanner, has the file open. */
export function retryWhileFileIsBusy<T>(rename: () => T): T {
  for (let tried = 1; ; tried++) {
    try {
      return rename();
    } catch (error) {
      if (!BUSY.includes(codeOf(error)) || tried === RENAME_TRIES) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10 * 2 ** tried);
    }
  }
}
