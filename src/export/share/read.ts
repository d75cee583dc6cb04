// Takes the other machines' files into history. Each machine's month is a source of its own, and changes no other.
import path from 'node:path';
import { keepingRollups } from '../../ingest/rolling-up';
import { groupBy, joined } from '../../model/collections';
import type { Fact } from '../../model/facts';
import { importedHome } from '../../model/imports';
import type { TotalsHistory } from '../../queries/history';
import { decodeChunk } from '../../store/chunk-codec';
import { bytesOf, type Checkpoint, type NewChunk, type StoredChunk } from '../../store/fact-packs';
import { keysFor } from '../../store/forgetting';
import type { Store } from '../../store/store';
import type { ExportedSession } from '../read-export';
import { choicesIn } from './choices';
import { absenceOf, othersMonths, readMonth, skipped, stampOf, type Problem } from './folder';
import { monthFile, type MachineMonth } from './layout';
import { machineOf } from './machine';
import { checkpointPath, lastRead, sourceOf, type SharedHead } from './status';

/** Of facts, in one step. It bounds memory, and how long other queries wait. */
const STEP_BYTES = 8 << 20;

interface MonthRead {
  readonly file: string;
  readonly stamp: string;
  readonly head: SharedHead;
  readonly sessions: readonly ExportedSession[];
}

export interface ReadStep {
  /** Counts of sessions. */
  readonly received: number;
  readonly removed: number;
  readonly problems: readonly Problem[];
  /** The next step's `after`. Null if this was the last. */
  readonly next: string | null;
}

const NOTHING_READ: ReadStep = { received: 0, removed: 0, problems: [], next: null };

/** Removing a person's imports is no forgetting, so their files count as unread after it. */
const fullStamp = (store: Store, { person }: SharedHead, stamp: string) =>
  `${store.forgotten().removalOf(importedHome(person))} ${stamp}`;

function isRead(store: Store, place: MachineMonth, stamp: string): boolean {
  const last = lastRead(store, place);
  return last !== undefined && store.hasRead(checkpointPath(place), fullStamp(store, last, stamp), 0);
}

/** Why a sound file must not be taken in, if it must not. */
function objectionTo(history: TotalsHistory, head: SharedHead): string | null {
  const last = lastRead(history.store, head);
  if (last && head.number < last.number) return 'it is older than the one that was read before';
  if (last?.number === head.number && last.exportedAt !== head.exportedAt)
    return 'it conflicts with the one that was read before';
  if (head.details && history.isTeammates(importedHome(head.person)))
    return `it holds details that are meant for the machines of ${head.person} alone`;
  return null;
}

const promptsIn = (facts: readonly Fact[]) => facts.flatMap(({ type, id }) => (type === 'prompt' ? id : []));

/** A session that was forgotten and then resumed comes without its earlier prompts. */
function lacksPrompts(facts: readonly Fact[], old: StoredChunk): boolean {
  const prompts = new Set(promptsIn(facts));
  return promptsIn(decodeChunk(bytesOf(old), old.source)).some((id) => !prompts.has(id));
}

/** What makes history equal to this file. `stored` are the chunks that its earlier versions gave. */
function changesFor(store: Store, { head, sessions, stamp }: MonthRead, stored: readonly StoredChunk[]) {
  const [source, home] = [sourceOf(head), importedHome(head.person)];
  const earlier = groupBy(stored, ({ session }) => session);
  const lostDetails = lastRead(store, head)?.details && !head.details;
  const chunks: NewChunk[] = [];
  /** A chunk that is only replaced stays on disk for a while, which these must not. */
  const erased: StoredChunk[] = [];
  for (const { key, bytes, readerVersion } of sessions) {
    const old = earlier.get(key) ?? [];
    earlier.delete(key);
    if (old.length === 1 && old[0]!.home === home && Buffer.compare(bytes, bytesOf(old[0]!)) === 0) continue;
    const facts = decodeChunk(bytes, source);
    erased.push(...old.filter((chunk) => lostDetails || lacksPrompts(facts, chunk)));
    const version = Math.max(readerVersion, ...old.map((chunk) => chunk.readerVersion));
    chunks.push({
      session: key,
      source,
      home,
      readerVersion: version,
      isWhole: true,
      bytes,
      keys: keysFor(key, facts),
    });
  }
  const checkpoint: Checkpoint = {
    path: checkpointPath(head),
    stamp: store.stampFor(fullStamp(store, head, stamp)),
    cursor: head,
    ...{ agent: '', readerVersion: 0, size: 0, skipped: 0, unknown: {} },
  };
  return { checkpoint, chunks, erased: [...erased, ...[...earlier.values()].flat()], removed: earlier.size };
}

/** Runs in a transaction, as another window may have taken in a later file meanwhile. */
async function takeIn(history: TotalsHistory, months: readonly MonthRead[]) {
  const { store } = history;
  const stored = groupBy([...store.chunks().values()].flat(), ({ source }) => source);
  const problems: Problem[] = [];
  const changes = months.flatMap((month) => {
    const objection = objectionTo(history, month.head);
    if (objection === null) return changesFor(store, month, stored.get(sourceOf(month.head)) ?? []);
    problems.push(skipped(month.file, objection));
    return [];
  });
  const erased = joined(changes, (change) => change.erased);
  const chunks = joined(changes, (change) => change.chunks);
  const checkpoints = changes.map(({ checkpoint }) => checkpoint);
  if (erased.length > 0) await keepingRollups(history, () => store.withdraw(erased));
  if (changes.length > 0) store.addFacts(checkpoints, chunks);
  // The store takes nothing of a session that was forgotten here.
  const received = chunks.filter(({ session }) => store.chunks().has(session)).length;
  return { received, removed: changes.reduce((sum, { removed }) => sum + removed, 0), problems };
}

/** Reads some of the files that have changed. A file that is missing or skipped changes nothing. */
export async function readShared(history: TotalsHistory, { after = '' }: { after?: string }): Promise<ReadStep> {
  const { store } = history;
  const choices = choicesIn(store.folder);
  if (!choices?.reads || choices.isLeaving) return NOTHING_READ;
  const absence = await absenceOf(choices);
  if (absence) return { ...NOTHING_READ, problems: [absence] };

  const { folder } = choices;
  const own = await machineOf(store.folder!);
  const problems: Problem[] = [];
  const places = (await othersMonths(folder, own?.id, problems)).flat().filter((place) => monthFile(place) > after);
  const stamps = await Promise.all(places.map((place) => stampOf(path.join(folder, monthFile(place)))));
  const read: MonthRead[] = [];
  let bytes = 0;
  let next: string | null = null;
  for (const [i, place] of places.entries()) {
    const [file, stamp] = [path.join(folder, monthFile(place)), stamps[i]];
    try {
      if (!stamp) throw new Error('it is not a regular file');
      if (isRead(store, place, stamp)) continue;
      const { head, sessions } = await readMonth(folder, place);
      read.push({ file, stamp, head, sessions });
      bytes += sessions.reduce((sum, session) => sum + session.bytes.length, 0);
    } catch (error) {
      problems.push(skipped(file, (error as Error).message));
    }
    if (bytes < STEP_BYTES) continue;
    next = monthFile(place);
    break;
  }
  const taken = read.length > 0 ? await store.transact(() => takeIn(history, read)) : NOTHING_READ;
  return { ...taken, problems: [...problems, ...taken.problems], next };
}
