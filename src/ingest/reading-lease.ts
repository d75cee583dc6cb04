// Ten windows would each make the same large read, and the same details. One does it, and the others take its result.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { threadId } from 'node:worker_threads';

const LEASE_FILE = 'reading';
const POLL_MS = 25;
const OWN = `${process.pid} ${threadId}`;

function isHeldByAnother(file: string, patienceMs: number): boolean {
  try {
    const holder = fs.readFileSync(file, 'utf8');
    const pid = parseInt(holder);
    return (
      pid > 0 && holder !== OWN && Math.abs(Date.now() - fs.statSync(file).mtimeMs) < patienceMs && process.kill(pid, 0)
    );
  } catch {
    // There is no lease, or its holder has died.
    return false;
  }
}

/**
 * Waits for another window's work, unless that began over `patienceMs` ago, and returns how to end one's own. It only
 * saves work: commits are safe without it.
 */
export async function takeReadingLease(folder: string, patienceMs: number): Promise<() => void> {
  const file = path.join(folder, LEASE_FILE);
  while (isHeldByAnother(file, patienceMs)) await sleep(POLL_MS * (1 + Math.random()));
  try {
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    fs.writeFileSync(file, OWN, { mode: 0o600 });
    return () => fs.rmSync(file, { force: true });
  } catch {
    return () => {};
  }
}
