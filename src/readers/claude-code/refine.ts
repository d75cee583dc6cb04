// What can only be settled once all of a session's logs are read.
import { groupBy } from '../../model/collections';
import type { CallFact, Fact, Id } from '../../model/facts';
import { noTokens, totalTokens } from '../../model/tokens';
import type { SessionFacts } from '../reader';
import { datedId, placedId } from '../shared/ids';
import { interleave } from '../shared/interleave';
import { separateReusedIds } from '../shared/reused-ids';
import { RELAYED } from './line';
import { placeInCall } from './tools';

/** Compactions are logged as if by subagents: `acompact-…` in early 2.1, `model-calls` later. */
const isSideThread = ({ thread }: Fact) => thread === 'model-calls' || thread.startsWith('acompact');

function withSideCallsInMainThread(facts: Fact[]): Fact[] {
  if (!facts.some(isSideThread)) return facts;
  const calls = facts.filter((fact) => fact.type === 'call').filter(isSideThread);
  const others = facts.filter((fact) => !isSideThread(fact));
  for (const call of calls) Object.assign(call, { thread: '', purpose: call.purpose ?? 'compaction' });
  return interleave(others, calls);
}

/** A subagent's own log says all about the time that it spans, and in the right order. Its parent's adds the rest. */
function ownLogFirst(facts: Fact[], isOwn: (fact: Fact) => boolean): Fact[] {
  const own = facts.filter(isOwn).sort((a, b) => (a.position ?? 0) - (b.position ?? 0));
  const end = own.reduce((last, { time }) => Math.max(last, time), 0);
  return own.concat(facts.filter((fact) => !isOwn(fact) && (fact.time > end || fact.type === 'about')));
}

function withRelayedSubagents(facts: Fact[]): Fact[] {
  const relayed = new Set<string>();
  for (const fact of facts) if (fact.type === 'call' && fact.surface === RELAYED) relayed.add(fact.thread);
  if (relayed.size === 0) return facts;

  // A fact that two logs tell has the place of the one that is read later: the subagent's own.
  const byThread = groupBy(facts, ({ thread }) => (relayed.has(thread) ? thread : ''));
  const others = byThread.get('') ?? [];
  const parentLogs = new Set(others.filter(({ thread }) => thread === '').map(({ source }) => source));
  const isOwn = ({ source }: Fact) => !parentLogs.has(source);
  return others.concat([...relayed].flatMap((thread) => ownLogFirst(byThread.get(thread)!, isOwn)));
}

const callsIn = ({ facts }: SessionFacts) => facts.filter((fact): fact is CallFact => fact.type === 'call');

/**
 * Version 0.1.0 stored a gateway's ids as they were logged, and they stay so where the log is gone. This gives such
 * calls the ids that their copies have among `known`.
 */
function matchStoredIds({ facts }: SessionFacts, known: ReadonlySet<Id>): void {
  const renamed = new Map<Id | null, Id>();
  function renameIfKnown(fact: Fact, id: Id): void {
    if (known.has(id)) renamed.set(fact.id, id);
  }
  for (const fact of facts) {
    if (fact.type === 'call') renameIfKnown(fact, datedId(fact.id, fact.time));
    else if (fact.type === 'toolCall' && renamed.has(fact.call))
      renameIfKnown(fact, placedId(fact.id, placeInCall(renamed.get(fact.call)!, fact.name, fact.args)));
  }
  if (renamed.size === 0) return;
  for (const fact of facts) {
    fact.id = renamed.get(fact.id) ?? fact.id;
    if ('call' in fact) fact.call = renamed.get(fact.call) ?? fact.call;
    if ('toolCall' in fact) fact.toolCall = renamed.get(fact.toolCall) ?? fact.toolCall;
  }
}

/** No request is empty, so zeros mean that a gateway reported no usage, unless they are a fork's zeroed copy. */
function markUnreportedUsage(family: readonly SessionFacts[]): void {
  const calls = family.flatMap(callsIn);
  const empty = calls.filter((call) => !totalTokens(call) && !call.inherited && call.madeIn === null);
  if (empty.length === 0) return;
  const reported = new Set(calls.filter((call) => totalTokens(call)).map(({ id }) => id));
  for (const call of empty) if (!reported.has(call.id)) Object.assign(call, noTokens(), { partial: true });
}

export function refine(sessions: SessionFacts[]): SessionFacts[] {
  const family = sessions.map((session) => ({
    ...session,
    facts: withSideCallsInMainThread(withRelayedSubagents(session.facts)),
  }));
  if (family.length > 1) {
    const known = new Set(family.flatMap(({ facts }) => facts.map(({ id }) => id)));
    for (const session of family) matchStoredIds(session, known);
  }
  separateReusedIds(family);
  markUnreportedUsage(family);
  return family;
}
