import path from 'node:path';
import type { Home, Root } from '../reader';

/** `GEMINI_CLI_HOME` stands in for the home folder, not for `.gemini`. */
export const geminiFolders = ({ path: home, env }: Home): string[] =>
  [...new Set([env.GEMINI_CLI_HOME || home, home])].map((folder) => path.join(folder, '.gemini'));

/** `tmp/<project>/chats/<session>`, and a subagent's one folder further down. */
const chatsIn = (folder: string, rare = false): Root => ({
  path: path.join(folder, 'tmp'),
  enters: (names) => names.length === 1 || (names[1] === 'chats' && names.length <= 3),
  formatOf: (names) => {
    const extension = names.length >= 3 ? path.extname(names.at(-1)!) : '';
    return extension === '.jsonl' ? 'lines' : extension === '.json' ? 'document' : undefined;
  },
  rare,
});

export const roots = (home: Home): Root[] => [
  ...geminiFolders(home).map((folder) => chatsIn(folder)),
  // Its sandbox on macOS can't write to the usual folder.
  ...geminiFolders(home).map((folder) => chatsIn(path.join(folder, '../.cache/.gemini'), true)),
];
