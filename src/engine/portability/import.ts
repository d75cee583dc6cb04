// An import becomes ordinary facts, under a home that is named after its person. One chunk holds all imports of a session.
import { groupBy } from '../../model/collections';
import type { Fact } from '../../model/facts';
import { importedHome, isImported } from '../../model/imports';
import { absorb, indexFacts } from '../../model/merge-facts';
import type { SessionKey } from '../../model/session';
import { interleave } from '../../readers/assemble/interleave';
import { decodeChunk, encodeChunk } from '../../store/chunk-codec';
import { bytesOf, type NewChunk } from '../../store/fact-packs';
import { linkTo } from '../families';
import type { History } from '../history';
import { RequestError } from '../options';
import { personNamed } from './person';
import { readExport, type ExportedSession } from './read-export';

/** The same for everybody's imports, so that a later one replaces an earlier one whoever it is filed under. */
const SOURCE = importedHome('');
const MOST_CONFLICTS = 10;

export interface ImportRequest {
  /** An absolute path. */
  readonly file: string;
  /** In place of the names in the export. It also takes over sessions that were imported under another name. */
  readonly as?: string;
}

/** Counts of sessions. */
export interface Imported {
  readonly added: number;
  readonly updated: number;
  readonly known: number;
  /** Whose the added and updated ones are. */
  readonly people: readonly string[];
}

/** Two exports may each hold a part of a session. The fuller one gives the order. */
function united(earlier: Fact[], later: Fact[]): Fact[] {
  const [fuller, other] = later.length > earlier.length ? [later, earlier] : [earlier, later];
  const index = indexFacts(fuller);
  const extras = other.filter((fact) => {
    const known = index.get(fact);
    if (known?.type === 'call' || known?.type === 'about') absorb(known, fact);
    return !known;
  });
  return [...groupBy(extras, ({ thread }) => thread).values()].reduce(interleave, fuller);
}

function keysOf(key: SessionKey, facts: readonly Fact[]): Float64Array {
  const shared = facts.filter(
    (fact) => fact.type === 'call' || fact.type === 'prompt' || (fact.type === 'mark' && fact.kind === 'compaction'),
  );
  const colon = key.indexOf(':');
  return Float64Array.from([linkTo(key.slice(0, colon), key.slice(colon + 1)), ...shared.map(({ id }) => id)]);
}

/** Whether the session's own logs were read here, and cover all the time that these facts do. */
function isReadHere(history: History, key: SessionKey, facts: readonly Fact[]): boolean {
  const { log, metrics, endedAt } = history.rollups('row').get(key) ?? {};
  if (!log || isImported(log)) return false;
  const work = facts.filter(({ type, inherited, time }) => type !== 'about' && !inherited && time > 0);
  return work.every(({ time }) => time >= Date.parse(metrics!.startedAt) && time <= endedAt!);
}

function addSessions(history: History, sessions: readonly ExportedSession[], as: string | undefined): Imported {
  const { store } = history;
  const stored = store.chunks();
  const chunks: NewChunk[] = [];
  const people = new Set<string>();
  for (const { key, ...session } of sessions) {
    const old = stored.get(key)?.find(({ source }) => source === SOURCE);
    const fresh = decodeChunk(session.bytes, SOURCE);
    if (isReadHere(history, key, fresh)) continue;
    const facts = old ? united(decodeChunk(bytesOf(old), SOURCE), fresh) : fresh;
    const bytes = old ? encodeChunk(facts) : session.bytes;
    const person = as ?? (old ? history.personOf(old.home) : session.person);
    const home = importedHome(person);
    if (old?.home === home && Buffer.compare(bytes, bytesOf(old)) === 0) continue;
    chunks.push({ session: key, source: SOURCE, home, replaces: true, bytes, keys: keysOf(key, facts) });
    people.add(person);
  }
  const updated = chunks.filter(({ session }) => stored.has(session)).length;
  if (chunks.length > 0) store.addFacts([], chunks);
  for (const person of people) store.namePerson(importedHome(person), person);
  return { added: chunks.length - updated, updated, known: sessions.length - chunks.length, people: [...people] };
}

/** Takes in all of an export, or none of it. */
export async function importHistory(history: History, { file, as }: ImportRequest): Promise<Imported> {
  const { store } = history;
  const person = personNamed(as);
  if (store.folder === null)
    throw new RequestError('This history is thrown away when Turnmeter ends, so an import would be lost with it.');
  const sessions = await readExport(file).catch((error: Error) => {
    throw new Error(`Nothing was imported from ${file}: ${error.message}.`, { cause: error });
  });
  for (let conflicts = 0; conflicts < MOST_CONFLICTS; conflicts++) {
    const imported = addSessions(history, sessions, person);
    const isSaved = await store.save();
    if (store.saveProblem !== null) throw new Error(store.saveProblem);
    if (isSaved) return imported;
    history.sync();
  }
  throw new Error(`Nothing was imported from ${file}: other processes keep changing history. Try again.`);
}
