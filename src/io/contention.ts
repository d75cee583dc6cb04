// Waiting for other processes: for a lock that one holds, and for a file that one has open.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';

const LONGEST_PAUSE_MS = 200;
const RENAME_TRIES = 6;

export interface LockRules {
  /** A lock that hasn't been touched for so long was left by a process that died. */
  readonly staleMs: number;
  readonly tries: number;
}

const codeOf = (error: unknown) => (error as NodeJS.ErrnoException).code ?? '';

/** A lock in use is dated now. One dated in the future was left before the clock went back, or was copied here. */
function removeIfPostdated(folder: string, staleMs: number): void {
  try {
    if (fs.statSync(folder).mtimeMs > Date.now() + staleMs) fs.rmdirSync(folder);
  } catch {
    // Another process has removed it.
  }
}

/**
 * Makes `folder` as a lock, and returns how to release it. While another holds it, the last try throws with the code
 * `ELOCKED`. The library's own retries would also wait that long for a full disk.
 */
export async function takeLock(folder: string, { staleMs, tries }: LockRules): Promise<() => Promise<void>> {
  for (let tried = 1; ; tried++) {
    removeIfPostdated(folder, staleMs);
    try {
      const release = await lock(folder, { lockfilePath: folder, realpath: false, stale: staleMs, onCompromised() {} });
      return () => release().catch(() => {});
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED' || tried === tries) throw error;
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
      if (!['EPERM', 'EBUSY'].includes(codeOf(error)) || tried === RENAME_TRIES) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10 * 2 ** tried);
    }
  }
}
