import fs from 'node:fs';
import path from 'node:path';
import { decodeChunk } from '../../src/store/chunk-codec';
import { bytesOf } from '../../src/store/fact-packs';
import { Pack, PackError } from '../../src/store/pack';

/** The files under a folder, or those whose path within it matches. */
export const filesIn = (folder, pattern = /./) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => pattern.test(name) && fs.statSync(path.join(folder, name)).isFile())
    .sort()
    .map((name) => path.join(folder, name));

export const storeFiles = ({ store }, pattern) => filesIn(store, pattern);

/** What a pack holds deflated, or as the end of a path that another text begins. */
function encodedText(file) {
  const pack = new Pack(path.basename(file), fs.statSync(file).size, { folder: path.dirname(file) });
  try {
    if (file.endsWith('.rollups')) return JSON.stringify(pack.json('index'));
    const facts = pack.json('chunks').map((chunk) => decodeChunk(bytesOf({ ...chunk, pack }), chunk.source));
    return JSON.stringify([facts, ...['stamps', 'checkpoints', 'chunks'].map((section) => pack.json(section))]);
  } catch (error) {
    if (error instanceof PackError) return '';
    throw error;
  }
}

/** All that the store holds, to search in. */
export const storeText = (home) =>
  storeFiles(home)
    .map((file) => `${file}\n${fs.readFileSync(file, 'latin1')}\n${encodedText(file)}`)
    .join('\n');
