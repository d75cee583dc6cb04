// Makes a session's trace.
import { entryOf } from '../../model/collections';
import type { CallFact } from '../../model/facts';
import { toolCallsOf, type Mark, type Session, type Spend, type Thread } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import type { CallSetup, SessionTrace, ThreadTrace, TracedCall } from '../../model/trace';
import { splitTier } from '../../pricing/model-names';
import { hasKnownContext, tokensIn } from '../attribution/estimates';
import { cacheLifeAt } from '../attribution/rebuilds';
import { compactionsIn, rereadsIn, textSizesIn } from './measurements';
import { offersIn, usedNamesIn } from './offers';

/** Vendors cache in blocks, so a warm call too can pay for a little of what the call before it sent. */
const CACHE_SLACK_TOKENS = 2048;
export const LEAST_OUTPUT_CAP = 100;

function setupOf({ fact, window }: Spend, session: Session): CallSetup {
  const { provider, region, effort, version } = fact;
  const named = fact.model === null ? null : splitTier(fact.model);
  return {
    model: named?.id ?? null,
    loggedModel: fact.model,
    provider,
    tier: named?.tier ?? fact.tier,
    region,
    effort,
    version,
    branch: fact.branch ?? session.branch,
    window,
    logsCacheLife: fact.cacheWrite1h !== null,
  };
}

/** Most calls are set up like the one before, which is far quicker to tell than a setup is to look up. */
const isSetUpAlike = ({ fact: a, window }: Spend, { fact: b, window: other }: Spend) =>
  a.model === b.model &&
  a.provider === b.provider &&
  a.tier === b.tier &&
  a.region === b.region &&
  a.effort === b.effort &&
  a.version === b.version &&
  a.branch === b.branch &&
  window === other &&
  (a.cacheWrite1h === null) === (b.cacheWrite1h === null);

function kindOf({ fact }: Spend): TracedCall['kind'] {
  if (fact.purpose === 'sum') return 'sum';
  if (fact.partial) return 'partial';
  if (fact.purpose === 'compaction') return 'summary';
  return fact.purpose === null && contextTokens(fact) > 0 ? 'step' : 'side';
}

/** The least context of any step. A fork's first call also holds a conversation, which is no part of the start. */
function startOf({ calls, contextPieces }: Thread): number {
  const first = calls.findIndex(hasKnownContext);
  if (first === -1) return 0;
  const carriedOver = contextPieces
    .filter(({ seenBy, kind, inherited }) => seenBy <= first && kind !== 'instructions' && inherited)
    .reduce((sum, { bytes }) => sum + tokensIn(bytes), 0);
  const start = Math.max(0, Math.round(contextTokens(calls[first]!.fact) - carriedOver));
  return calls.reduce(
    (least, call) => (hasKnownContext(call) ? Math.min(least, contextTokens(call.fact)) : least),
    start,
  );
}

function lostCache(call: CallFact, previous: CallFact, start: number): boolean {
  const read = call.cacheRead ?? 0;
  const lost = Math.min(contextTokens(previous), contextTokens(call)) - read;
  return lost > CACHE_SLACK_TOKENS && (read <= start || lost > read);
}

function tracedCalls(thread: Thread, spends: readonly Spend[], setups: readonly number[], start: number): TracedCall[] {
  const marks = new Map<number, Mark>();
  for (const mark of thread.marks) if (mark.fact.kind === 'compaction') marks.set(mark.afterCalls, mark);
  const rereads = rereadsIn(thread);
  let previousStep = -1;
  let pending: Mark | undefined;
  let reached = 0;
  return spends.map((spend, index) => {
    const { fact, costUsd } = spend;
    const kind = kindOf(spend);
    const previous = thread.calls[previousStep];
    pending = marks.get(index) ?? pending;
    const mark = kind === 'step' && previous ? pending : undefined;
    const traced: TracedCall = {
      time: fact.time,
      setup: setups[index]!,
      segment: spend.segment,
      kind,
      input: fact.input ?? 0,
      cacheRead: fact.cacheRead ?? 0,
      cacheWrite: fact.cacheWrite ?? 0,
      cacheWrite1h: Math.min(fact.cacheWrite1h ?? 0, fact.cacheWrite ?? 0),
      output: fact.output ?? 0,
      reasoning: fact.reasoning,
      webSearches: fact.webSearches ?? 0,
      costUsd,
      startsTurn: thread.calls[index]?.turn !== previous?.turn,
      // After a compaction there is little to read from the cache anyway, so only the time can tell.
      isCold: mark
        ? fact.time - previous!.fact.time > cacheLifeAt(thread, previousStep).ms
        : previous !== undefined && lostCache(fact, previous.fact, start),
      compaction: mark
        ? { isAutomatic: mark.fact.label !== 'manual', reached: Math.max(reached, mark.fact.amount ?? 0) }
        : null,
      rereadTokens: rereads.get(index) ?? 0,
    };
    if (kind === 'summary') reached = Math.max(reached, contextTokens(fact));
    if (kind === 'step') {
      previousStep = index;
      pending = undefined;
      reached = contextTokens(fact) + traced.output;
    }
    return traced;
  });
}

function shellOutputsIn({ contextPieces }: Thread): ThreadTrace['shellOutputs'] {
  return contextPieces
    .filter(
      ({ kind, bytes, toolCalls }) =>
        kind === 'tool_result' &&
        tokensIn(bytes) > LEAST_OUTPUT_CAP &&
        toolCalls.some(({ fact }) => fact.role === 'shell'),
    )
    .map(({ seenBy, bytes }) => ({ call: seenBy, tokens: Math.round(tokensIn(bytes)) }));
}

/** The ids of the subagents that took the main thread's model by default. */
function inheritingSubagents(session: Session): Set<string> {
  const [main, ...subagents] = session.threads;
  if (subagents.length === 0) return new Set();
  const named = new Set(main.marks.flatMap(({ fact }) => (fact.kind === 'model-named' ? [fact.target] : [])));
  const namedThreads = new Set(
    toolCallsOf(session).flatMap(({ fact, result }) => (named.has(fact.id) ? [result?.spawned] : [])),
  );
  const inherits = ({ id, spawnedBy, calls }: Thread) => {
    const first = calls.find(hasKnownContext)?.fact;
    const parent = first && main.calls.findLast((call) => hasKnownContext(call) && call.fact.time <= first.time);
    return parent?.fact.model === first?.model && !namedThreads.has(id) && !named.has(spawnedBy);
  };
  return new Set(subagents.filter(inherits).map(({ id }) => id));
}

function threadTrace(session: Session, thread: Thread, inheritsModel: boolean): ThreadTrace {
  const spends: readonly Spend[] = thread === session.threads[0] ? [...thread.calls, ...session.side] : thread.calls;
  const setups = new Map<string, { index: number; setup: CallSetup }>();
  function indexOf(spend: Spend): number {
    const setup = setupOf(spend, session);
    return entryOf(setups, JSON.stringify(setup), () => ({ index: setups.size, setup })).index;
  }
  const indexes: number[] = [];
  spends.forEach((spend, i) =>
    indexes.push(i > 0 && isSetUpAlike(spend, spends[i - 1]!) ? indexes[i - 1]! : indexOf(spend)),
  );
  const start = startOf(thread);
  return {
    id: thread.id,
    role: thread.role,
    editsFiles: thread.toolCalls.some(({ fact }) => fact.action === 'edit'),
    inheritsModel,
    start,
    offers: offersIn(thread),
    setups: [...setups.values()].map(({ setup }) => setup),
    calls: tracedCalls(thread, spends, indexes, start),
    shellOutputs: shellOutputsIn(thread),
  };
}

export function traceOf(session: Session): SessionTrace {
  const inheriting = inheritingSubagents(session);
  const threads = session.threads.map((thread) => threadTrace(session, thread, inheriting.has(thread.id)));
  return {
    threads,
    compactions: session.threads.flatMap((thread, i) => compactionsIn(thread, threads[i]!)),
    textSizes: textSizesIn(session),
    used: usedNamesIn(session),
  };
}
