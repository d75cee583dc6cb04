// Small files beside history in the store's folder, which several processes may write.
import fs from 'node:fs';
import path from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { retryWhileFileIsBusy, takeLock } from './contention';

const LOCK = { staleMs: 10_000, tries: 80 };

export const makePrivateFolder = (folder: string): void => void fs.mkdirSync(folder, { recursive: true, mode: 0o700 });

/** A reader sees the old text or the new, never a part. */
export function writePrivately(file: string, text: string | Buffer): void {
  makePrivateFolder(path.dirname(file));
  retryWhileFileIsBusy(() => writeFileAtomic.sync(file, text, { mode: 0o600 }));
}

/** Runs `work` in one process at a time. If it may not wait and another is at it, it throws with the code `ELOCKED`. */
export async function whileLocked(
  folder: string,
  name: string,
  work: () => unknown,
  { waits = true } = {},
): Promise<void> {
  makePrivateFolder(folder);
  const release = await takeLock(path.join(folder, `${name}.lock`), waits ? LOCK : { ...LOCK, tries: 1 });
  try {
    await work();
  } finally {
    await release();
  }
}
