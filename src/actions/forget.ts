// Takes sessions out of history, and leaves their relatives' figures as they were.
import { keepingRollups } from '../ingest/rolling-up';
import { idOf } from '../io/hash';
import { distinct } from '../model/collections';
import type { Fact, Id, TotalFact } from '../model/facts';
import type { ParentTotals, Forgetting } from '../model/forgotten';
import { importedHome } from '../model/imports';
import { sessionKey, type Session, type SessionKey } from '../model/session';
import { decodeChunk, encodeChunk } from '../store/chunk-codec';
import { bytesOf, type NewChunk } from '../store/fact-packs';
import { keysFor, textTombstone, tombstoneOf } from '../store/forgetting';
import type { Store } from '../store/store';
import { familiesOf } from '../rollups/families';
import type { History } from '../queries/history';
import { rethrowWithOutcome } from '../store/rethrow';

export type ForgetRequest = { readonly sessions: readonly SessionKey[] } | { readonly importOf: string };

/** Facts that are kept for a session have been refined already, as an import's have. */
const KEPT_SOURCE = importedHome('/kept');

const storedFacts = (store: Store, key: SessionKey): Fact[] =>
  (store.chunks().get(key) ?? []).flatMap((chunk) => decodeChunk(bytesOf(chunk), chunk.source));

const titlesIn = (facts: readonly Fact[]) => facts.flatMap((fact) => (fact.type === 'about' ? (fact.title ?? []) : []));

function* tombstonesOf({ agent, threads, side }: Session): Generator<Id> {
  for (const { id, calls, toolCalls, marks, contextPieces } of threads) {
    // A subagent's own subagents can be stored under its id.
    if (id !== '') yield tombstoneOf(sessionKey(agent.id, id));
    for (const { fact } of [...calls, ...toolCalls, ...marks]) yield fact.id;
    for (const { at, inherited } of contextPieces) if (!inherited) yield (at as Fact).id;
  }
  for (const { fact } of side) yield fact.id;
}

const asKept = (total: TotalFact): TotalFact => ({
  ...total,
  id: idOf(total.id, 'kept'),
  time: 0,
  since: null,
  source: '',
  position: null,
  inherited: true,
});

/** Each running total of a session, from which a fork may have gone on, or may yet. */
function parentTotalsIn({ facts }: Session): ParentTotals[] {
  const baselines: { calls: Id[]; until: number; totals: TotalFact[] }[] = [];
  for (const fact of facts) {
    const last = baselines.at(-1);
    if (fact.inherited) continue;
    if (fact.type === 'call' && last?.totals.length === 0) {
      last.calls.push(fact.id);
      last.until = fact.time;
    } else if (fact.type === 'call') baselines.push({ calls: [fact.id], until: fact.time, totals: [] });
    else if (fact.type === 'total' && fact.checkpoint === (last?.totals[0] ?? fact).checkpoint)
      last?.totals.push(asKept(fact));
  }
  return baselines.filter(({ totals }) => totals.length > 0);
}

/** A session can be known from a fork's copies alone, in whole or in part. It must outlast that fork. */
function keptChunks(store: Store, { key, home, facts }: Session): NewChunk[] {
  const sources = new Set(
    store
      .chunks()
      .get(key)
      ?.map(({ source }) => source),
  );
  if (!facts.some(({ type, source, inherited }) => type === 'call' && !inherited && !sources.has(source))) return [];
  const keys = keysFor(key, facts);
  const bytes = encodeChunk(facts.map((fact) => ({ ...fact, position: null })));
  return [{ session: key, source: KEPT_SOURCE, home, readerVersion: 0, isWhole: false, bytes, keys }];
}

/**
 * Stored sessions that no list shows, as they did no work, and that would be all that is left of a family or a project.
 * They still hold a title or a path.
 */
function unlistedWith(history: History, chosen: ReadonlySet<SessionKey>, families: SessionKey[][]): SessionKey[] {
  const { store, rollups } = history;
  const stays = (key: SessionKey) => rollups.has(key) && !chosen.has(key);
  const emptied = new Set([...chosen].flatMap((key) => rollups.get(key)?.origin.checkout ?? []));
  for (const { key, origin } of rollups.values()) if (!chosen.has(key)) emptied.delete(origin.checkout!);
  const isInEmptied = (key: SessionKey) =>
    storedFacts(store, key).some((fact) => fact.type === 'about' && emptied.has(fact.root ?? fact.cwd!));
  const unlisted = emptied.size > 0 ? [...store.chunks().keys()].filter((key) => !rollups.has(key)) : [];
  return [...families, ...familiesOf(store.chunks(), unlisted.filter(isInEmptied))]
    .filter((family) => !family.some(stays))
    .flat();
}

async function forgetSessions(history: History, keys: readonly SessionKey[]): Promise<number> {
  const { store } = history;
  const now = history.now();
  const chosen = new Set(keys);
  const families = familiesOf(store.chunks(), keys);
  const gone = distinct([...keys, ...unlistedWith(history, chosen, families)]);
  const ids = new Set(gone.map(tombstoneOf));
  const titles = new Map<SessionKey, string[]>();
  const postdated: Forgetting[] = [];
  for (const key of gone) {
    const facts = storedFacts(store, key);
    titles.set(key, titlesIn(facts));
    // A log's clock can be ahead of ours.
    const time = facts.reduce((latest, fact) => Math.max(latest, fact.time), 0);
    if (time > now) postdated.push({ time, ids: [tombstoneOf(key)] });
  }
  const parentsTitles = new Set<string>();
  const baselines: ParentTotals[] = [];
  const kept: NewChunk[] = [];
  for await (const session of history.families(keys)) {
    if (chosen.has(session.key)) {
      for (const id of tombstonesOf(session)) ids.add(id);
      titles.get(session.key)!.push(...titlesIn(session.facts));
      if (session.project !== null) ids.add(textTombstone(session.project));
      baselines.push(...parentTotalsIn(session));
    } else {
      kept.push(...keptChunks(store, session));
      if (session.parent === null) for (const title of titlesIn(session.facts)) parentsTitles.add(title);
    }
  }
  // A fork takes its title from its parent, so that title has to go from the fork too, unless it is a third's.
  for (const title of [...titles.values()].flat()) if (!parentsTitles.has(title)) ids.add(textTombstone(title));
  if (kept.length > 0) store.addFacts([], kept);
  store.forget([{ time: now, ids: [...ids], baselines }, ...postdated]);
  return keys.length;
}

/** Unlike forgetting, this holds only for what has been imported so far. Returns the number of sessions. */
function removeImports({ store }: History, person: string): number {
  const home = importedHome(person);
  const count = [...store.chunks().values()].filter((chunks) => chunks.every((chunk) => chunk.home === home)).length;
  store.forget([{ time: store.nextTime(), ids: [], imports: [textTombstone(home)] }]);
  return count;
}

/** Removes sessions from history for good, although their logs may stay. Or removes a person's imports. */
export function forget(history: History, request: ForgetRequest): Promise<{ forgotten: number }> {
  const change = () =>
    'importOf' in request ? removeImports(history, request.importOf) : forgetSessions(history, request.sessions);
  return history.store
    .transact(async () => ({ forgotten: await keepingRollups(history, change) }))
    .catch(rethrowWithOutcome('Nothing was forgotten.'));
}
