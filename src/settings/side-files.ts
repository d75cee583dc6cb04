// Small lists that are kept beside history, as JSON.
import fs from 'node:fs';
import path from 'node:path';
import { settingsText } from '.';

/** Readings of limits that an agent passed to its status line, and that are in no log. */
export const READINGS_FILE = 'limits.json';

/** The folders that agents' environment variables have named. */
export const OVERRIDES_FILE = 'folders.json';

/** Changes whenever a file does that shapes answers and is no part of history. */
export function sideFilesStamp(folder: string | null): string {
  const file = folder === null ? '' : path.join(folder, READINGS_FILE);
  return `${fs.existsSync(file) && fs.statSync(file).mtimeMs} ${String(settingsText(folder))}`;
}

/** A file that is missing or damaged is an empty list, which the next change starts afresh. */
export function readList<Entry>(
  folder: string | null,
  name: string,
  isEntry: (entry: Partial<Entry> | null) => boolean,
): Entry[] {
  try {
    const text = folder === null ? '[]' : fs.readFileSync(path.join(folder, name), 'utf8');
    return (JSON.parse(text) as Entry[]).filter(isEntry);
  } catch {
    return [];
  }
}

/** `changed` runs under the file's lock, and so must read the list itself. An empty list leaves no file. */
export async function changeList(
  folder: string | null,
  name: string,
  changed: () => readonly unknown[],
): Promise<void> {
  if (folder === null) return;
  const { whileLocked, writePrivately } = await import('../io/private-files');
  await whileLocked(folder, name, () => {
    const file = path.join(folder, name);
    const entries = changed();
    if (entries.length === 0) fs.rmSync(file, { force: true });
    else writePrivately(file, JSON.stringify(entries));
  });
}
