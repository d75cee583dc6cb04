// Ten windows that open at once would each make the same large read. One does it, and the others take its result.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const LEASE_FILE = 'reading';
const POLL_MS = 100;
/** A batch never takes this long, so its reader hangs. */
const LONGEST_WAIT_MS = 20_000;

function isHeldByAnother(file: string): boolean {
  try {
    const holder = Number(fs.readFileSync(file, 'utf8'));
    return (
      holder > 0 &&
      holder !== process.pid &&
      Math.abs(Date.now() - fs.statSync(file).mtimeMs) < LONGEST_WAIT_MS &&
      process.kill(holder, 0)
    );
  } catch {
    // There is no lease, or its holder has died.
    return false;
  }
}

/** Waits for another process's large read, and returns how to end one's own. It only saves work: commits are safe without it. */
export async function takeReadingLease(folder: string): Promise<() => void> {
  const file = path.join(folder, LEASE_FILE);
  while (isHeldByAnother(file)) await sleep(POLL_MS * (1 + Math.random()));
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, String(process.pid), { mode: 0o600 });
    return () => fs.rmSync(file, { force: true });
  } catch {
    return () => {};
  }
}
