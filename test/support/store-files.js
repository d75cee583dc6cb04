import fs from 'node:fs';
import path from 'node:path';

/** The files under a folder, or those whose path within it matches. */
export const filesIn = (folder, pattern = /./) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name) && fs.statSync(path.join(folder, name)).isFile())
    .sort()
    .map((name) => path.join(folder, name));

export const storeFiles = ({ store }, pattern) => filesIn(store, pattern);

/** All that the store holds, to search in. */
export const storeText = (home) =>
  storeFiles(home)
    .map((file) => `${file}\n${fs.readFileSync(file, 'latin1')}`)
    .join('\n');
