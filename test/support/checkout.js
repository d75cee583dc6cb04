import fs from 'node:fs';
import path from 'node:path';
import { scratchFolder } from './home';

const UNCLONED = ['.git', ...fs.readFileSync('.gitignore', 'utf8').split(/\s+/)];

const isCloned = (name) => !UNCLONED.includes(name) && !UNCLONED.includes(`*${path.extname(name)}`);

/** The files that a clone would have, changes that are not yet committed included, in a folder with a space in its name. */
export function freshCopy() {
  const copy = path.join(scratchFolder(), 'a copy');
  for (const name of fs.readdirSync('.').filter(isCloned)) fs.cpSync(name, path.join(copy, name), { recursive: true });
  return copy;
}

/** The user's environment, which says how to reach the registry, without what `npm test` has added to it. */
export const userEnvironment = () => ({
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(?:registry|cache)$)/.test(name)),
  ),
  PATH: process.env.PATH.split(path.delimiter)
    .filter((folder) => !folder.endsWith(path.join('node_modules', '.bin')))
    .join(path.delimiter),
});
