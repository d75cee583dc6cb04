import { idOf } from '../../io/hash';
import type { Fact, Id } from '../../model/facts';
import { sessionKey, type Session, type SessionKey } from '../../model/session';
import type { Totals } from '../../model/totals';
import { decodeChunk, encodeChunk } from '../../store/chunk-codec';
import { bytesOf, type NewChunk } from '../../store/fact-packs';
import { linkTo, promptTitleTombstone, tombstoneOf } from '../../store/forgetting';
import type { Store } from '../../store/store';
import { familiesOf } from '../families';
import type { History } from '../history';
import { RequestError } from '../options';
import { requireExactNames } from './filter-names';
import { select, type Filter } from './selection';
import { findSession, viewOf, type SessionView } from './sessions';
import { totalsOf } from './summary';

const MOST_TRIES = 20;

export interface ForgetPlan {
  readonly sessions: readonly SessionView[];
  readonly totals: Totals;
  /** How many of the sessions also have calls outside the selection. A session goes whole. */
  readonly reachingBeyond: number;
}

/** What forgetting a session, or a selection, would remove. */
export function planForget(
  history: History,
  { session, filter = {} }: { session?: string; filter?: Filter },
): ForgetPlan {
  if (session === undefined && Object.values(filter).every((value) => value === undefined)) {
    throw new RequestError('Name a session, or choose with --project, --since, --until or another filter.');
  }
  requireExactNames(history, filter);
  const only = session === undefined ? undefined : findSession(history, session);
  const selected = select(history, filter, only).sessions;
  const whole = selected.map(({ key }) => history.rollups.get(key)!);
  return {
    sessions: whole.map((one) => viewOf(history, one)),
    totals: totalsOf(whole),
    reachingBeyond: selected.filter((one) => !one.whole).length,
  };
}

/** A fork takes its title from its parent's first prompt, so that title has to go from the fork too. */
const promptTitlesIn = (store: Store, { key, title, parent }: Session): string[] =>
  parent !== null
    ? []
    : (store.chunks().get(key) ?? [])
        .flatMap((chunk) => decodeChunk(bytesOf(chunk), chunk.source))
        .flatMap((fact) => (fact.type === 'about' && fact.titleRank === 1 ? (fact.title ?? []) : []))
        .concat(title ?? []);

function* tombstonesOf({ key, agent, threads }: Session, titles: readonly string[]): Generator<Id> {
  yield tombstoneOf(key);
  yield* titles.map(promptTitleTombstone);
  for (const { id, calls, toolCalls, marks, artifacts } of threads) {
    // A subagent's own subagents can be stored under its id.
    if (id !== '') yield tombstoneOf(sessionKey(agent.id, id));
    for (const { fact } of [...calls, ...toolCalls, ...marks]) yield fact.id;
    for (const { at, inherited } of artifacts) if (!inherited) yield (at as Fact).id;
  }
}

/** A fork's running totals hold its parent's spend. To tell its own from that, it keeps the total that it went on from. */
async function baselinesOfForks(history: History, parents: readonly SessionKey[]): Promise<NewChunk[]> {
  const chunks: NewChunk[] = [];
  const relatives = familiesOf(history.store.chunks(), parents).flat();
  for await (const { key, agent, parent, home, baseline } of history.sessions(relatives)) {
    if (parent === null || baseline.length === 0 || !parents.includes(sessionKey(agent.id, parent))) continue;
    const kept = baseline.map((total) => ({
      ...total,
      id: idOf(total.id, 'kept'),
      time: 0,
      since: null,
      position: null,
      inherited: true,
    }));
    chunks.push({
      session: key,
      source: '',
      home,
      replaces: false,
      bytes: encodeChunk(kept),
      keys: Float64Array.of(linkTo(key)),
    });
  }
  return chunks;
}

/** Removes sessions from history for good, although their logs may stay. */
export async function forget(
  history: History,
  { sessions }: { sessions: readonly SessionKey[] },
): Promise<{ forgotten: number }> {
  const { store } = history;
  const { forgetPrompts } = await import('./prompts/analysis');
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    history.sync();
    const tombstones = new Set(sessions.map(tombstoneOf));
    for await (const session of history.sessions(sessions)) {
      for (const id of tombstonesOf(session, promptTitlesIn(store, session))) tombstones.add(id);
    }
    await forgetPrompts(history, sessions);
    store.addFacts([], await baselinesOfForks(history, sessions));
    const undo = store.forget(tombstones);
    if (!(await store.save())) continue;
    if (store.saveProblem === null) return { forgotten: sessions.length };
    undo();
    throw new Error(`Nothing was forgotten. ${store.saveProblem}`);
  }
  throw new Error('Nothing was forgotten, as other windows kept changing history. Try again.');
}
