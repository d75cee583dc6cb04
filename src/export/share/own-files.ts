// Checks that this machine's files in the folder are still the ones that it wrote.
import path from 'node:path';
import { checksumOf, monthsOf, namesIn, readMonth, stampOf, type Problem } from './folder';
import { monthFile, PARQUET_FILE } from './layout';
import type { Machine, WrittenMonth } from './machine';

/** A sync tool can touch a file without changing it. Its new stamp is then noted in `written`. */
async function isAsWritten(file: string, written: WrittenMonth['files'][string]): Promise<boolean> {
  const stamp = await stampOf(file);
  if (stamp === null) return false;
  if (stamp !== written.stamp && (await checksumOf(file).catch(() => null)) !== written.checksum) return false;
  written.stamp = stamp;
  return true;
}

/** The months whose files are all there and unchanged. */
async function intactMonths(folder: string, { months }: Machine, problems: Problem[]): Promise<Set<string>> {
  const intact = new Set<string>();
  for (const [month, { files, digest }] of Object.entries(months)) {
    const checks = Object.entries(files).map(async ([name, written]) => {
      const file = path.join(folder, name);
      // A query engine would read a conflicted copy too.
      if (PARQUET_FILE.test(path.basename(file))) await namesIn(path.dirname(file), PARQUET_FILE, problems);
      return isAsWritten(file, written);
    });
    if ((await Promise.all(checks)).every(Boolean) && digest !== null) intact.add(month);
  }
  return intact;
}

/**
 * `hasTwin` says that a sound file under this id is newer than all that this store wrote. The store was then restored
 * from a backup, or its whole disk was cloned, and writing on would remove what only the other one knows.
 */
export async function inspectOwnFiles(folder: string, machine: Machine) {
  const problems: Problem[] = [];
  const intact = await intactMonths(folder, machine, problems);
  let hasTwin = false;
  for (const place of await monthsOf(folder, machine.id, problems)) {
    if (intact.has(place.month) || (await stampOf(path.join(folder, monthFile(place)))) === null) continue;
    const { number = 0, exportedAt } = machine.months[place.month] ?? {};
    const head = (await readMonth(folder, place).catch(() => null))?.head;
    if (head && (head.number > number || (head.number === number && head.exportedAt !== exportedAt))) hasTwin = true;
  }
  return { intact, hasTwin, problems };
}
