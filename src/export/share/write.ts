// Brings this machine's files in the shared folder up to date, a month at a time.
import fs from 'node:fs';
import fsp from 'node:fs/promises';
import path from 'node:path';
import { makePrivateFolder, whileLocked } from '../../io/private-files';
import { distinct } from '../../model/collections';
import type { History } from '../../queries/history';
import type { Selected } from '../../queries/selection';
import { tombstoneOf } from '../../store/forgetting';
import { PackError } from '../../store/pack';
import { PARQUET_TABLE_NAMES } from '../tables';
import { choicesIn, saveChoices, SHARING_FOLDER, type SavedChoices } from './choices';
import { draftMonth } from './draft';
import { absenceOf, checksumOf, makeFolders, peopleIn, publish, stampOf, type Problem } from './folder';
import { MACHINES_FOLDER, monthOf, parquetFile } from './layout';
import { hasEverShared, machineOf, newMachine, saveMachine, type Machine, type WrittenMonth } from './machine';
import { hasLostSessions, monthDigest, sessionsByMonth } from './months';
import { inspectOwnFiles } from './own-files';
import type { SharedHead } from './status';

export interface WriteStep {
  /** The month that was written, if one was. */
  readonly month: string | null;
  readonly hasMore: boolean;
  readonly problems: readonly Problem[];
}

const NOTHING_WRITTEN: WriteStep = { month: null, hasMore: false, problems: [] };

/** Returns the files that the month now has, and their blocks. */
async function publishMonth(
  history: History,
  folder: string,
  head: SharedHead,
  sessions: readonly Selected[],
  before: WrittenMonth | undefined,
) {
  // Not in the shared folder, where a sync tool would copy them half-written, and a bucket can't append.
  const drafts = path.join(history.store.folder!, SHARING_FOLDER, 'drafts');
  fs.rmSync(drafts, { recursive: true, force: true });
  makePrivateFolder(drafts);
  try {
    const earlier = before && { ...before, folder };
    const drafted = await draftMonth(history, fs.mkdtempSync(drafts + path.sep), head, sessions, earlier);
    const files: WrittenMonth['files'] = {};
    for (const [name, draft] of drafted.files) {
      await publish(draft, folder, name);
      files[name] = { stamp: await stampOf(path.join(folder, name)), checksum: await checksumOf(draft) };
    }
    for (const name of PARQUET_TABLE_NAMES.map((table) => parquetFile(table, head)))
      if (!files[name]) await fsp.rm(path.join(folder, name), { force: true });
    return { files, blocks: drafted.blocks };
  } finally {
    fs.rmSync(drafts, { recursive: true, force: true });
  }
}

async function writeMonth(history: History, machine: Machine, choices: SavedChoices, month: string, all: Selected[]) {
  const { folder, person, details } = choices;
  const own = path.join(MACHINES_FOLDER, machine.id);
  // A read-only folder fails here, before any work is done.
  await makeFolders(folder, own);
  await fsp.access(path.join(folder, own), fs.constants.W_OK);

  const before = machine.months[month];
  const issue = { number: (before?.number ?? 0) + 1, exportedAt: new Date(history.now()).toISOString() };
  const sessions = all.map(({ key }) => tombstoneOf(key));
  // The number is taken first, so that no crash lets two files have the same.
  const mayBeThere = distinct([...(before?.sessions ?? []), ...sessions]);
  machine.months[month] = { ...issue, sessions: mayBeThere, digest: null, files: {}, blocks: [] };
  await saveMachine(history.store.folder!, machine);
  const head = { machine: machine.id, month, person, details, ...issue };
  const published = await publishMonth(history, folder, head, all, before);
  machine.months[month] = { ...issue, sessions, digest: monthDigest(history, all, choices), ...published };
}

/** The machine to write as. It is a new one wherever writing as the old one could remove sessions from the folder. */
async function machineFor(history: History, { folder, isLeaving }: SavedChoices) {
  const store = history.store.folder!;
  const known = await machineOf(store);
  const found = known && (await inspectOwnFiles(folder, known));
  if (found && !found.hasTwin && (isLeaving || !hasLostSessions(history, known))) return { machine: known, ...found };
  const earlier = known ? path.join(folder, MACHINES_FOLDER, known.id) : folder;
  const message = `This history is a copy, was restored or has lost sessions, so it counts as a new machine. What it shared before stays in ${earlier}.`;
  const problems = hasEverShared(store) ? [{ path: earlier, message }] : [];
  return { machine: newMachine(), intact: new Set<string>(), problems };
}

async function writeNextMonth(history: History, agreed: SavedChoices): Promise<WriteStep> {
  const { folder, person, isLeaving } = agreed;
  const store = history.store.folder!;
  const { machine, intact, problems } = await machineFor(history, agreed);
  const hasCompany = agreed.details && (await peopleIn(folder, machine.id)).some((name) => name !== person);
  const choices = { ...agreed, details: agreed.details && !hasCompany };
  if (hasCompany && !isLeaving)
    problems.push({ path: folder, message: `Details are left out while someone else has files in ${folder}.` });

  const wanted = isLeaving ? new Map<string, Selected[]>() : sessionsByMonth(history, machine, choices);
  const months = distinct([...Object.keys(machine.months), ...wanted.keys()]).sort();
  // Even with no sessions a machine has a file, which tells the others who is there.
  if (months.length === 0 && !isLeaving) months.push(monthOf(history.now()));
  const stale = months.filter(
    (month) =>
      !intact.has(month) || machine.months[month]!.digest !== monthDigest(history, wanted.get(month) ?? [], choices),
  );
  const month = stale.at(-1) ?? null;
  if (month !== null) await writeMonth(history, machine, choices, month, wanted.get(month) ?? []);
  if (JSON.stringify(machine) !== JSON.stringify(await machineOf(store))) await saveMachine(store, machine);
  const hasMore = stale.length > 1;
  if (isLeaving && !hasMore && choicesIn(store)?.isLeaving) await saveChoices(store, null);
  return { month, hasMore, problems };
}

async function writeUnlessUnsafe(history: History): Promise<WriteStep> {
  // Another process may have forgotten a session, or shared a newer one. The next step has the rollups for that.
  // What is shared must also be saved, or another process would take it for lost.
  if (history.sync() || !(await history.store.save())) return { ...NOTHING_WRITTEN, hasMore: true };
  const choices = choicesIn(history.store.folder);
  if (!choices) return NOTHING_WRITTEN;
  const absence = await absenceOf(choices);
  if (absence) return { ...NOTHING_WRITTEN, problems: [absence] };
  if (choices.isLeaving || history.store.warnings().length === 0) return writeNextMonth(history, choices);
  throw new Error("this machine's history is incomplete or not saved");
}

/** Writes the latest month that has changed. A folder that can't be written is a problem, and no failure. */
export async function writeShared(history: History): Promise<WriteStep> {
  const store = history.store.folder;
  const folder = choicesIn(store)?.folder;
  let step = NOTHING_WRITTEN;
  if (folder === undefined) return step;
  try {
    await whileLocked(path.join(store!, SHARING_FOLDER), 'writing', async () => {
      step = await writeUnlessUnsafe(history);
    });
  } catch (error) {
    if (error instanceof PackError) throw error;
    const message = `The shared folder ${folder} could not be updated: ${(error as Error).message}.`;
    return { ...NOTHING_WRITTEN, problems: [{ path: folder, message }] };
  }
  return step;
}
