// The analysis's one file. Several processes share it, so each change reads it, and replaces it whole, under a lock.
import fs from 'node:fs';
import path from 'node:path';
import { DamagedTables, Tables } from '../tables';
import { DAMAGED_FOLDER, namesIn, SET_ASIDE } from '../../store/folder';
import type { History } from '../../queries/history';
import { makePrivateFolder, whileLocked, writePrivately } from '../../io/private-files';

const FILE = 'prompts.sqlite';
/** What a write that was killed leaves. */
const TEMPORARY = /^prompts\.sqlite\.\d+$/;

/** Stands in for the file where there is no store. */
const inMemory = new WeakMap<History, Uint8Array>();

export const databaseFile = ({ options: { store } }: History): string | null => store && path.join(store, FILE);

/** Differs whenever the file does. Undefined while there is none. */
export function databaseStamp(history: History): unknown {
  const file = databaseFile(history);
  if (file === null) return inMemory.get(history);
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
}

const filesIn = (folder: string, pattern: RegExp) => namesIn(folder, pattern).map((name) => path.join(folder, name));

/** Earlier files that could not be read. They are the user's to delete, but for `forget`. */
export const damagedCopies = ({ options: { store } }: History): string[] =>
  store === null ? [] : filesIn(path.join(store, DAMAGED_FOLDER), SET_ASIDE).filter((file) => file.endsWith(FILE));

async function open(file: string): Promise<Tables> {
  try {
    return await Tables.from(fs.existsSync(file) ? fs.readFileSync(file) : null);
  } catch (error) {
    if (!(error instanceof DamagedTables)) throw error;
    const folder = path.join(path.dirname(file), DAMAGED_FOLDER);
    makePrivateFolder(folder);
    fs.renameSync(file, path.join(folder, `${Date.now()}-${FILE}`));
    return Tables.from(null);
  }
}

/** Runs `work` on the tables, and keeps what it changed. `stamp` is the file's as `work` left it. */
export async function withTables<T>(
  history: History,
  work: (tables: Tables) => T | Promise<T>,
): Promise<{ result: T; stamp: unknown }> {
  async function change(tables: Tables, keep: (bytes: Uint8Array) => void) {
    try {
      const result = await work(tables);
      const bytes = tables.changedBytes();
      if (bytes) keep(bytes);
      return { result, stamp: databaseStamp(history) };
    } finally {
      tables.close();
    }
  }

  const file = databaseFile(history);
  if (file === null)
    return change(await Tables.from(inMemory.get(history) ?? null), (bytes) => inMemory.set(history, bytes));
  let outcome!: Awaited<ReturnType<typeof change>>;
  await whileLocked(path.dirname(file), 'prompts', async () => {
    for (const left of filesIn(path.dirname(file), TEMPORARY)) fs.rmSync(left, { force: true });
    outcome = await change(await open(file), (bytes) => writePrivately(file, Buffer.from(bytes)));
  });
  return outcome;
}
