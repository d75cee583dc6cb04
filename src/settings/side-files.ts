import fs from 'node:fs';
import path from 'node:path';
import { settingsText } from '.';

/** Readings of limits that an agent handed to its status line, and that are in no log. */
export const HANDED_FILE = 'limits.json';

/** Changes whenever a file does that shapes answers and is no part of history. */
export function sideFilesStamp(folder: string | null): string {
  const handed = folder === null ? '' : path.join(folder, HANDED_FILE);
  return `${fs.existsSync(handed) && fs.statSync(handed).mtimeMs} ${String(settingsText(folder))}`;
}
