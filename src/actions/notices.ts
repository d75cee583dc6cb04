import fs from 'node:fs';
import path from 'node:path';
import { idOf } from '../io/hash';
import { DAY_MS } from '../model/calendar';
import { namesIn } from '../store/folder';
import type { TotalsHistory } from '../queries/history';
import { oncePer } from '../model/memo';

const KEPT_MS = 400 * DAY_MS;

const askedBy = oncePer<TotalsHistory, Set<string>>(() => new Set());

/**
 * True for exactly one caller with this key, among all windows and processes on the store, and over restarts. That one
 * shows the notice. Where the store can't be written, it is true once for each engine.
 */
export async function claimNotice(history: TotalsHistory, { key }: { key: string }): Promise<boolean> {
  const asked = askedBy(history);
  if (asked.has(key)) return false;
  asked.add(key);
  if (history.options.store === null) return true;
  const folder = path.join(history.options.store, 'notices');
  try {
    (await import('../io/private-files')).makePrivateFolder(folder);
    fs.writeFileSync(path.join(folder, idOf(key).toString(36)), '', { flag: 'wx', mode: 0o600 });
    for (const file of namesIn(folder, /^[0-9a-z]{8,11}$/).map((name) => path.join(folder, name))) {
      const { size, mtimeMs } = fs.statSync(file);
      if (size === 0 && Date.now() - mtimeMs > KEPT_MS) fs.rmSync(file, { force: true });
    }
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'EEXIST';
  }
}
