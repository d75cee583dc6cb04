import fs from 'node:fs';
import path from 'node:path';

/** The store's files, or those whose path within it matches. */
export const storeFiles = ({ store }, pattern = /./) =>
  fs
    .readdirSync(store, { recursive: true })
    .filter((name) => pattern.test(name) && fs.statSync(path.join(store, name)).isFile())
    .sort()
    .map((name) => path.join(store, name));

/** All that the store holds, to search in. */
export const storeText = (home) =>
  storeFiles(home)
    .map((file) => `${file}\n${fs.readFileSync(file, 'latin1')}`)
    .join('\n');
