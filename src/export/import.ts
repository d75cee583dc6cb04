// An import becomes ordinary facts, under a home that is named after its person. One chunk holds all imports of a session.
import { listOf } from '../format/text';
import { distinct } from '../model/collections';
import type { Fact } from '../model/facts';
import { importedHome, isImported } from '../model/imports';
import { mergeFacts } from '../model/merge-facts';
import type { SessionKey } from '../model/session';
import { decodeChunk, encodeChunk } from '../store/chunk-codec';
import { bytesOf, keysOf, loadChunk, type NewChunk } from '../store/fact-packs';
import { keysFor, linkTo } from '../store/forgetting';
import { accountOf } from '../store/source-chunks';
import type { Store } from '../store/store';
import type { TotalsHistory } from '../queries/history';
import { RequestError } from '../model/request-error';
import { rethrowWithOutcome } from '../store/rethrow';
import { personNamed } from './person';
import { readExport, type ExportedSession } from './read-export';
import { united } from './unite';

/** The same for everybody's imports, so that a later one replaces an earlier one whoever it is filed under. */
const SOURCE = importedHome('');

export interface ImportRequest {
  /** An absolute path. */
  readonly file: string;
  /** In place of the names in the export. It also takes over sessions that were imported under another name. */
  readonly as?: string;
  /** Lets `as` take over the sessions of several people. */
  readonly everyone?: boolean;
}

export type Imported = ReturnType<typeof addSessions>;

/** Those of these sessions that a log here tells of: their own, or a fork's. */
function loggedAmong(store: Store, sessions: readonly ExportedSession[]): Set<SessionKey | undefined> {
  const byLink = new Map(sessions.map(({ key }) => [linkTo(key), key]));
  const logged = new Set<SessionKey | undefined>();
  for (const chunks of store.chunks().values())
    for (const chunk of chunks)
      if (chunk.source !== SOURCE) for (const key of keysOf(chunk)) logged.add(byLink.get(key));
  return logged;
}

/** Whether the session's own logs were read here, and cover all the time that these facts do. */
function isReadHere(history: TotalsHistory, key: SessionKey, facts: readonly Fact[]): boolean {
  const session = history.rollups.get(key);
  const { log, metrics, endedAt } = session?.columns.row.at(session.at) ?? {};
  if (!log || isImported(log)) return false;
  const work = facts.filter(({ type, inherited, time }) => type !== 'about' && !inherited && time > 0);
  return work.every(({ time }) => time >= Date.parse(metrics!.startedAt) && time <= endedAt!);
}

/** Whose these sessions are: by the export's names, or by the names that they were imported under if those are more. */
function peopleOf(history: TotalsHistory, sessions: readonly ExportedSession[]): string[] {
  const stored = history.store.chunks();
  const imports = sessions.flatMap(({ key }) => stored.get(key)?.find(({ source }) => source === SOURCE) ?? []);
  const filed = distinct(imports.map(({ home }) => history.personOf(home)));
  const named = distinct(sessions.map(({ person }) => person));
  return (filed.length > named.length ? filed : named).sort();
}

const sessionsIn = (file: string) =>
  readExport(file).then(
    ({ sessions }) => sessions,
    (error: Error) => {
      throw new Error(`Nothing was imported: ${error.message} (${file}).`, { cause: error });
    },
  );

/** Lets a door ask before it files several people's sessions under one name. */
export const peopleInExport = async (history: TotalsHistory, { file }: { file: string }): Promise<string[]> =>
  peopleOf(history, await sessionsIn(file));

/** Returns counts of sessions, and whose the added and updated ones are. */
function addSessions(history: TotalsHistory, sessions: readonly ExportedSession[], as: string | undefined) {
  const { store } = history;
  const stored = store.chunks();
  const logged = loggedAmong(store, sessions);
  const chunks: NewChunk[] = [];
  const people = new Map<SessionKey, string>();
  for (const { key, ...session } of sessions) {
    // There are several where two copies of the store have each imported it.
    const earlier = stored.get(key)?.filter(({ source }) => source === SOURCE) ?? [];
    const old = earlier.at(-1);
    const fresh = decodeChunk(session.bytes, SOURCE);
    if (logged.has(key) && isReadHere(history, key, fresh)) continue;
    const storedVersion = Math.max(-1, ...earlier.map(({ readerVersion }) => readerVersion));
    const facts = old
      ? united(
          { facts: mergeFacts(accountOf(earlier.map(loadChunk))), readerVersion: storedVersion, isWhole: false },
          { ...session, facts: fresh },
        )
      : fresh;
    const bytes = old ? encodeChunk(facts) : session.bytes;
    const person = as ?? (old ? history.personOf(old.home) : session.person);
    const home = importedHome(person);
    if (old?.home === home && Buffer.compare(bytes, bytesOf(old)) === 0) continue;
    chunks.push({
      session: key,
      source: SOURCE,
      home,
      readerVersion: Math.max(storedVersion, session.readerVersion),
      isWhole: true,
      bytes,
      keys: keysFor(key, facts),
    });
    people.set(key, person);
  }
  if (chunks.length > 0) store.addFacts([], chunks);
  // The store takes nothing of a forgotten session.
  const taken = chunks.filter(({ session }) => store.chunks().has(session));
  const updated = taken.filter(({ session }) => stored.has(session)).length;
  const names = distinct(taken.map(({ session }) => people.get(session)!));
  return {
    added: taken.length - updated,
    updated,
    known: sessions.length - chunks.length,
    forgotten: chunks.length - taken.length,
    people: names,
  };
}

/** Takes in all of an export, or none of it. */
export async function importHistory(history: TotalsHistory, { file, as, everyone }: ImportRequest): Promise<Imported> {
  const { store } = history;
  const person = personNamed(as);
  if (store.folder === null)
    throw new RequestError('This history is thrown away when Turnmeter ends, so an import would be lost with it.');
  const sessions = await sessionsIn(file);
  const renamed = person === undefined || everyone ? [] : peopleOf(history, sessions);
  if (renamed.length > 1)
    throw new RequestError(
      `Nothing was imported: the export holds sessions of ${listOf(renamed)}. Leave out --as to keep their names, or add --everyone to file them all under ${person}.`,
    );
  return store
    .transact(() => addSessions(history, sessions, person))
    .catch(rethrowWithOutcome('Nothing was imported.'));
}
