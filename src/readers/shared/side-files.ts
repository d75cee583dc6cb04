import fs from 'node:fs';
import { readText } from '../../io/log-file';

/** For a file that is optional: undefined if it is absent or can't be read. */
export function ifReadable<T>(file: string, read: (text: string) => T): T | undefined {
  try {
    return read(readText(file));
  } catch {
    return undefined;
  }
}

/** For a file that many sources consult, such as an index of them all: `read` runs again only once it has changed. */
export function cachedUntilChanged<T>(read: (file: string) => T): (file: string) => T {
  const known = new Map<string, { stamp: string; value: T }>();
  return (file) => {
    const stats = fs.existsSync(file) ? fs.statSync(file) : undefined;
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    if (known.get(file)?.stamp !== stamp) known.set(file, { stamp, value: read(file) });
    return known.get(file)!.value;
  };
}
