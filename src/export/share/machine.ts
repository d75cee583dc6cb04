// This store as a machine in a shared folder: its id, and what it has written there.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { writePrivately } from '../../io/private-files';
import { readList } from '../../settings/side-files';
import { SHARING_FOLDER } from './choices';
import { identityOf } from './folder';
import { MACHINE_ID } from './layout';

/** An empty file that never changes. A copy of the store has another in its place, and so finds no machine of its own. */
const MARK_FILE = 'mark';

const WRITTEN_BLOCK = z.object({
  sessions: z.array(z.number()),
  digest: z.number(),
  /** Where it lies in the month's file. */
  lines: z.object({ start: z.int(), length: z.int(), checksum: z.number() }),
  /** Its groups of rows in each table's file, from the first up to the second number. */
  groups: z.array(z.tuple([z.int(), z.int()])),
});

const WRITTEN_MONTH = z.object({
  number: z.int(),
  exportedAt: z.string(),
  /** Its sessions, by their tombstones. */
  sessions: z.array(z.number()),
  /** Of all that its files were made from. Null until they are all in the folder. */
  digest: z.nullable(z.number()),
  /** By their paths from the shared folder. */
  files: z.record(z.string(), z.object({ stamp: z.nullable(z.string()), checksum: z.number() })),
  blocks: z.array(WRITTEN_BLOCK),
});

const MACHINE = z.object({ id: z.string().check(z.regex(MACHINE_ID)), months: z.record(z.string(), WRITTEN_MONTH) });

export type WrittenBlock = z.infer<typeof WRITTEN_BLOCK>;
export type WrittenMonth = z.infer<typeof WRITTEN_MONTH>;
export type Machine = z.infer<typeof MACHINE>;

export const newMachine = (): Machine => ({ id: randomBytes(8).toString('hex'), months: {} });

const markIn = (store: string) => path.join(store, SHARING_FOLDER, MARK_FILE);
const fileNameIn = async (store: string) => `machine-${await identityOf(markIn(store))}.json`;

/** Undefined if this copy of the store has not shared yet. */
export async function machineOf(store: string): Promise<Machine | undefined> {
  if (!fs.existsSync(markIn(store))) return undefined;
  const isMachine = (entry: unknown) => MACHINE.safeParse(entry).success;
  return readList<Machine>(path.join(store, SHARING_FOLDER), await fileNameIn(store), isMachine)[0];
}

export const hasEverShared = (store: string): boolean => fs.existsSync(markIn(store));

/** Only for the holder of the sharing lock. */
export async function saveMachine(store: string, machine: Machine): Promise<void> {
  if (!hasEverShared(store)) writePrivately(markIn(store), '');
  writePrivately(path.join(store, SHARING_FOLDER, await fileNameIn(store)), JSON.stringify([machine]));
}
