// Looking into a shared folder, and putting files there. It may be slow, gone or half synced, and others write to it too.
import fs from 'node:fs';
import fsp from 'node:fs/promises';
import path from 'node:path';
import readline from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import * as z from 'zod/mini';
import { BYTE_ORDER_MARK } from '../../format/csv';
import { retryWhileFileIsBusy } from '../../io/contention';
import { isAbsent } from '../../store/folder';
import { isPersonName } from '../person';
import { readExport } from '../read-export';
import type { SavedChoices } from './choices';
import { MACHINE_ID, MACHINES_FOLDER, MONTH_FILE, monthFile, type MachineMonth } from './layout';
import type { SharedHead } from './status';

/** A network drive that is down can leave a request waiting for minutes. */
const PATIENCE_MS = 5000;
const MOST_HEAD_BYTES = 4096;
/** Drafts, and what systems and sync tools put into any folder. */
const CLUTTER = /^([.~].*|desktop\.ini|thumbs\.db|icon\r|@eaDir)$/i;

const HEAD = z.object({
  machine: z.string(),
  month: z.string(),
  number: z.int().check(z.positive()),
  person: z.custom<string>(isPersonName),
  exportedAt: z.iso.datetime(),
  details: z.boolean(),
});

export interface Problem {
  /** The file or folder that it concerns. */
  readonly path: string;
  /** A whole sentence. */
  readonly message: string;
}

export const skipped = (file: string, reason: string): Problem => ({
  path: file,
  message: `Skipped ${file}: ${reason}.`,
});

/** Stays the same when a file or folder is renamed, and differs for a copy. */
export async function identityOf(file: string): Promise<string> {
  const { ino, birthtimeNs } = await fsp.stat(file, { bigint: true });
  return `${ino}-${birthtimeNs}`;
}

async function isThere({ folder, identity }: SavedChoices): Promise<boolean> {
  // A drive that is not mounted leaves another, empty folder in its place.
  const hasMachines = await fsp.stat(path.join(folder, MACHINES_FOLDER)).then(Boolean, () => false);
  return hasMachines || (await identityOf(folder).catch(() => null)) === identity;
}

/** Null if the folder can be reached. */
export async function absenceOf(choices: SavedChoices): Promise<Problem | null> {
  const { folder } = choices;
  if (await Promise.race([isThere(choices), sleep(PATIENCE_MS, false, { ref: false })])) return null;
  return { path: folder, message: `The shared folder ${folder} is missing or not mounted.` };
}

/** Changes when the file does. Null if there is no regular file. */
export async function stampOf(file: string): Promise<string | null> {
  const stats = await fsp.lstat(file).catch(() => null);
  return stats?.isFile() ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : null;
}

/** Each block waits for a thread and for the drive, so few large ones are quicker. */
const blocksOf = (file: string) => fs.createReadStream(file, { highWaterMark: 1 << 20 });

export async function checksumOf(file: string): Promise<number> {
  let checksum = 0;
  for await (const bytes of blocksOf(file)) checksum = crc32(bytes as Buffer, checksum);
  return checksum;
}

/** The names in one of Turnmeter's folders that fit, in order. Any other is added to `problems`. */
export async function namesIn(within: string, pattern: RegExp, problems: Problem[]): Promise<string[]> {
  const names = await fsp.readdir(within).catch((error: Error) => {
    if (!isAbsent(error)) problems.push(skipped(within, error.message));
    return [];
  });
  const strays = names.filter((name) => !pattern.test(name) && !CLUTTER.test(name));
  const reason = "Turnmeter didn't give it this name. If it is a sync tool's conflicted copy, delete it";
  problems.push(...strays.map((name) => skipped(path.join(within, name), reason)));
  return names.filter((name) => pattern.test(name)).sort();
}

export async function monthsOf(folder: string, machine: string, problems: Problem[]): Promise<MachineMonth[]> {
  const names = await namesIn(path.join(folder, MACHINES_FOLDER, machine), MONTH_FILE, problems);
  return names.map((name) => ({ machine, month: MONTH_FILE.exec(name)![1]! }));
}

/** The months of each machine but this one. */
export async function othersMonths(folder: string, own: string | undefined, problems: Problem[] = []) {
  const machines = await namesIn(path.join(folder, MACHINES_FOLDER), MACHINE_ID, problems);
  return Promise.all(machines.filter((id) => id !== own).map((id) => monthsOf(folder, id, problems)));
}

/** Checks all of a month's file. Throws with the reason, as the end of a sentence. */
export async function readMonth(folder: string, place: MachineMonth) {
  const { head, sessions } = await readExport(path.join(folder, monthFile(place)));
  const shared: SharedHead | undefined = HEAD.safeParse(head).data;
  if (!shared) throw new Error("it is an export, but wasn't written by sharing");
  if (shared.machine !== place.machine || shared.month !== place.month)
    throw new Error('it belongs to another machine or month');
  return { head: shared, sessions };
}

async function personIn(file: string): Promise<string | null> {
  if ((await stampOf(file)) === null) return null;
  const input = fs.createReadStream(file, { end: MOST_HEAD_BYTES });
  try {
    for await (const line of readline.createInterface({ input }))
      return HEAD.parse(JSON.parse(line.replace(BYTE_ORDER_MARK, ''))).person;
  } catch {
    // Whoever reads the whole file reports it.
  } finally {
    input.destroy();
  }
  return null;
}

/** Whose each other machine is, by its latest month. Null where that can't be read. */
export async function peopleIn(folder: string, ownMachine: string | undefined): Promise<(string | null)[]> {
  const latest = (await othersMonths(folder, ownMachine)).flatMap((months) => months.slice(-1));
  return Promise.all(latest.map((place) => personIn(path.join(folder, monthFile(place)))));
}

/** Each new folder gets its parent's permissions, since teammates must be able to add their files to it. */
export async function makeFolders(folder: string, within: string): Promise<void> {
  const { mode } = await fsp.stat(folder);
  let inner = folder;
  for (const name of within.split(path.sep)) {
    inner = path.join(inner, name);
    const isNew = await fsp.mkdir(inner, { recursive: true });
    // Buckets and Windows shares have no such permissions.
    if (isNew) await fsp.chmod(inner, mode & 0o7777).catch(() => {});
  }
}

/** Copies a local file to `name` in the folder, where it appears whole. Whoever may read the folder may read it. */
export async function publish(draft: string, folder: string, name: string): Promise<void> {
  const target = path.join(folder, name);
  // Query engines pass over names that start with a dot.
  const hidden = path.join(path.dirname(target), `.${path.basename(name)}.draft`);
  await makeFolders(folder, path.dirname(name));
  await fsp.rm(hidden, { force: true });
  try {
    await pipeline(blocksOf(draft), fs.createWriteStream(hidden, { flags: 'wx', flush: true }));
    await fsp.chmod(hidden, (await fsp.stat(folder)).mode & 0o644).catch(() => {});
    retryWhileFileIsBusy(() => fs.renameSync(hidden, target));
  } finally {
    await fsp.rm(hidden, { force: true });
  }
}
