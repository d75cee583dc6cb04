// What OpenTelemetry adds to a session, once each span has found its parent.
import { groupBy } from '../../../model/collections';
import type { AboutFact, CallFact, Fact, Id } from '../../../model/facts';
import { toolCallIdOf } from '../../../model/session';
import type { SessionFacts } from '../../reader';
import { DESCRIPTIONS, traceIdOf, UNATTRIBUTED } from '../otel/record';
import { surfaceOf, untagged, type AliasOf } from '../surfaces';
import type { Sum } from './sums';

const isTraced = (fact: Fact) => surfaceOf(fact) === 'otel';
const traceOfFact = ({ thread }: Fact) => traceIdOf(untagged(thread));
const rankOf = ({ surface }: CallFact) => Math.max(0, (DESCRIPTIONS as readonly unknown[]).indexOf(surface));

/** Gives each session the records that named only its trace, and keeps the best description of each call. */
export function settleTraces(family: SessionFacts[], aliasOf: AliasOf): SessionFacts[] {
  const owners = new Map<string, SessionFacts>();
  const bestRanks = new Map<string | Id, number>();
  const keysOf = (call: CallFact) => [traceOfFact(call), aliasOf(call.id)].flatMap((key) => key || []);
  for (const session of family) {
    for (const fact of session.facts.filter(isTraced)) {
      if (traceOfFact(fact) !== session.id) owners.set(traceOfFact(fact), session);
      if (fact.type !== 'call') continue;
      for (const key of keysOf(fact)) bestRanks.set(key, Math.min(rankOf(fact), bestRanks.get(key) ?? Infinity));
    }
  }
  const isOutranked = (fact: Fact) =>
    fact.type === 'call' && isTraced(fact) && keysOf(fact).some((key) => bestRanks.get(key)! < rankOf(fact));
  for (const session of family) session.facts = session.facts.filter((fact) => !isOutranked(fact));
  for (const { id, facts } of family) {
    const owner = owners.get(id);
    if (owner) owner.facts = owner.facts.concat(facts);
  }
  return family.filter(({ id }) => !owners.has(id));
}

/** Names the subagents' threads as the other surfaces do, by way of the tool call that started each. */
function placeInThreads(traced: readonly Fact[], others: readonly Fact[], aliasOf: AliasOf): void {
  const spawned = (facts: readonly Fact[]) =>
    facts.filter((fact): fact is AboutFact => fact.type === 'about' && fact.spawnedBy !== null);
  const loggedIdOf = ({ spawnedBy }: AboutFact) => aliasOf(spawnedBy!) ?? spawnedBy;
  // A provider can reuse a tool call's id, so subagents that share one are matched in order.
  const known = groupBy(spawned(others), loggedIdOf);
  const taken = new Set<string | undefined>();
  const threads = new Map<string, string>();
  for (const about of spawned(traced).sort((a, b) => a.time - b.time)) {
    const namesakes = known.get(loggedIdOf(about)) ?? [];
    const same = namesakes.find(({ thread }) => !taken.has(thread)) ?? namesakes.at(-1);
    taken.add(same?.thread);
    threads.set(about.thread, same?.thread ?? about.thread);
  }
  for (const fact of traced) fact.thread = threads.get(fact.thread) ?? '';
}

/** The tool calls that the events don't have, with their results and changes. */
function unloggedTools(traced: readonly Fact[], others: readonly Fact[], aliasOf: AliasOf): Fact[] {
  const logged = new Set<Id | undefined>(
    others.flatMap(({ type, id }) => (type === 'toolCall' ? (aliasOf(id) ?? id) : [])),
  );
  return traced.filter((fact) => {
    const id = toolCallIdOf(fact) ?? fact.id;
    return ['toolCall', 'toolResult', 'change'].includes(fact.type) && !logged.has(aliasOf(id));
  });
}

function kindOf(fact: Fact) {
  if (fact.type === 'mark') return fact.kind.endsWith('-offered') ? 'offer' : 'event';
  if (fact.type !== 'call') return fact.type === 'content' ? 'event' : fact.type;
  if (fact.surface === 'agent summary') return 'summary';
  return fact.surface === UNATTRIBUTED && fact.thread !== '' ? 'subagent’s span' : 'call';
}

export function telemetryOf(traced: readonly Fact[], others: readonly Fact[], aliasOf: AliasOf) {
  placeInThreads(traced, others, aliasOf);
  const byKind = groupBy(traced, kindOf);
  const of = <F extends Fact = Fact>(kind: ReturnType<typeof kindOf>) => (byKind.get(kind) ?? []) as F[];
  const abouts = of<AboutFact>('about').sort((a, b) => a.time - b.time);
  const ends = new Map(abouts.map(({ id, time }) => [id, time]));
  const spans = [...groupBy(of<CallFact>('subagent’s span'), ({ thread }) => thread).values()];

  const mergedSpan = ([span]: CallFact[]): Sum => ({
    parts: [{ ...span!, purpose: 'sum' }],
    covers: ({ thread, purpose }) => thread === span!.thread && purpose !== 'compaction',
  });
  const summary = (part: CallFact): Sum => ({
    parts: [part],
    covers: ({ thread, time, purpose }) =>
      thread === part.thread && time >= part.time && time <= ends.get(part.id)! && purpose !== 'compaction',
    isRough: true,
  });
  return {
    calls: [...of<CallFact>('call'), ...spans.filter(({ length }) => length > 1).flat()],
    mergedSpans: spans.filter(({ length }) => length === 1).map(mergedSpan),
    summaries: of<CallFact>('summary').map(summary),
    /** What no other surface has. */
    always: [...of('offer'), ...unloggedTools(traced, others, aliasOf)],
    /** What the events tell better. */
    prompts: of('prompt'),
    events: of('event'),
    abouts,
  };
}
