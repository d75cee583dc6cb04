// Small files beside history in the store's folder, which several processes may write.
import fs from 'node:fs';
import path from 'node:path';
import { lock } from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';

/** A lock that hasn't been touched for so long was left by a process that died. */
const STALE_LOCK_MS = 10_000;

export const makePrivateFolder = (folder: string): void => void fs.mkdirSync(folder, { recursive: true, mode: 0o700 });

/** A reader sees the old text or the new, never a part. */
export function writePrivately(file: string, text: string | Buffer): void {
  makePrivateFolder(path.dirname(file));
  writeFileAtomic.sync(file, text, { mode: 0o600 });
}

/** Runs `work` in one process at a time. If it may not wait and another is at it, it throws with the code `ELOCKED`. */
export async function whileLocked(
  folder: string,
  name: string,
  work: () => unknown,
  { waits = true } = {},
): Promise<void> {
  makePrivateFolder(folder);
  const release = await lock(path.join(folder, name), {
    realpath: false,
    stale: STALE_LOCK_MS,
    retries: waits ? { retries: 80, minTimeout: 10, maxTimeout: 200, randomize: true } : 0,
    onCompromised: () => {},
  });
  try {
    await work();
  } finally {
    await release().catch(() => {});
  }
}
