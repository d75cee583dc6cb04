// Replays a thread with compactions added or taken away. The levers that compact say only where.
import type { CompactionFigures, Scenario } from '../../model/agent-settings';
import { contextTokens } from '../../model/tokens';
import { changed, resized, withCalls, withContext, type ReplayCall, type ReplayThread } from './calls';
import type { AgentUse, Effect, Rewrite } from './lever';

/** A call that fetches a forgotten file writes about this much. */
const EXTRA_CALL_OUTPUT = 300;

/** How an agent compacts. */
export type Compactor = Pick<AgentUse, 'settings' | 'figures'>;

export interface CompactionPolicy {
  /** Whether it could change this thread at all. */
  concerns(thread: ReplayThread): boolean;
  /** Whether to compact before a step, which has the size that it would have without. */
  firesBefore(step: ReplayCall, previous: ReplayCall, thread: ReplayThread): boolean;
  /** Whether a recorded automatic compaction would not have happened. */
  drops(reached: number, hasDiverged: boolean, thread: ReplayThread): boolean;
  /** The user compacts right after the previous step, and not the agent right before the next. */
  readonly isByHand?: boolean;
}

/** The calls that take the place of a step before which the context is compacted. Null if that would not shrink it. */
function compacted(
  step: ReplayCall,
  previous: ReplayCall,
  start: number,
  figures: CompactionFigures,
  { isByHand, keepsLastRound }: { isByHand: boolean; keepsLastRound: boolean },
): ReplayCall[] | null {
  const reached = contextTokens(step);
  const lastRound = keepsLastRound || isByHand ? Math.max(0, reached - contextTokens(previous)) : 0;
  const context = start + Math.max(figures.kept, lastRound);
  if (context >= reached) return null;
  const summarised = reached - lastRound;
  const request = isByHand ? withContext(step, summarised, summarised) : resized(step, summarised, lastRound);
  const cached = Math.min(Math.max(0, start - figures.startRewritten), step.isCold ? step.cacheRead : Infinity);
  const next = withContext(step, context, cached);
  const extra = changed(withContext(step, context, context), {
    kind: 'side',
    output: EXTRA_CALL_OUTPUT,
    webSearches: 0,
  });
  return [
    changed(request, { kind: 'summary', compaction: null, output: figures.summary, webSearches: 0 }),
    ...Array.from({ length: figures.extraCalls }, () => extra),
    changed(next, { compaction: { isAutomatic: !isByHand, reached } }),
  ];
}

/** The first step after a compaction, as it would have been without one. */
function uncompacted(step: ReplayCall, previous: ReplayCall, context: number): ReplayCall {
  const cached = Math.min(context, step.isCold ? step.cacheRead : contextTokens(previous));
  return changed(withContext(step, context, cached), { compaction: null });
}

/**
 * An added compaction that takes the place of a recorded one has only come earlier. The log has the calls with which the
 * agent found its way again, so those that were assumed go. So does the summary, if the log has none to set against it.
 */
function removeAssumedCosts(calls: ReplayCall[], summaryAt: number, extraCalls: number, isSummaryLogged: boolean) {
  calls.splice(summaryAt + 1, extraCalls);
  if (!isSummaryLogged) calls[summaryAt] = changed(calls[summaryAt]!, { cacheRead: 0, output: 0 });
}

function replayed(thread: ReplayThread, policy: CompactionPolicy, use: Compactor, scenario: Scenario): ReplayThread {
  const figures = use.figures![scenario];
  const least = use.figures!.high.kept;
  /** What an added compaction assumes that the agent fetches again. */
  const regained = Math.max(0, figures.kept - least);
  const manner = { isByHand: policy.isByHand ?? false, keepsLastRound: use.settings.compaction!.keepsLastRound };
  const calls: ReplayCall[] = [];
  /** How much less than the recorded context the replayed one holds. Negative where it holds more. */
  let removed = 0;
  /** The context still has what a recorded compaction dropped, so nothing needs to be read again. */
  let remembers = false;
  /** Where the latest added compaction is among the calls, until a recorded one comes. */
  let addedAt: number | null = null;
  let previous: ReplayCall | undefined;
  let summaries: ReplayCall[] = [];
  const shrunk = (call: ReplayCall, unsent = 0) => {
    // A context can also shrink unannounced, and then takes with it what was removed.
    removed = Math.min(removed, Math.max(0, contextTokens(call) - thread.start));
    return resized(call, contextTokens(call) - removed, unsent);
  };

  for (const call of thread.calls) {
    if (call.kind !== 'step') {
      (call.kind === 'summary' ? summaries : calls).push(call);
      continue;
    }
    const { compaction } = call;
    let step: ReplayCall;
    if (previous && compaction?.isAutomatic && policy.drops(compaction.reached, removed !== 0, thread)) {
      let context = Math.max(contextTokens(previous), compaction.reached - removed);
      if (addedAt !== null) {
        removeAssumedCosts(calls, addedAt, figures.extraCalls, summaries.length > 0);
        // What the agent really fetched again follows in the log.
        context = Math.max(thread.start + least, context - regained);
      }
      step = uncompacted(call, previous, context);
      remembers = addedAt === null;
    } else {
      for (const summary of summaries) calls.push(shrunk(summary));
      if (compaction) {
        removed = 0;
        remembers = false;
      }
      const isSpared = remembers && scenario !== 'high';
      const unsent = isSpared ? Math.min(call.recorded.rereadTokens, call.input + call.cacheWrite) : 0;
      removed += unsent;
      step = shrunk(call, unsent);
    }
    if (summaries.length > 0) summaries = [];
    if (compaction) addedAt = null;

    const fires = previous !== undefined && !step.compaction && policy.firesBefore(step, previous, thread);
    const instead = fires ? compacted(step, previous!, thread.start, figures, manner) : null;
    if (instead) {
      addedAt = calls.length;
      calls.push(...instead);
    } else {
      calls.push(step);
    }
    previous = calls.at(-1)!;
    removed = contextTokens(call) - contextTokens(previous);
  }
  return withCalls(thread, calls.concat(summaries.map((summary) => shrunk(summary))));
}

/** Null for an agent whose compactions were never measured. */
export const compacting = (policy: CompactionPolicy, use: Compactor): Rewrite | null =>
  use.figures && {
    apply: (thread, scenario) => (policy.concerns(thread) ? replayed(thread, policy, use, scenario) : thread),
  };

export const capping = (cap: number, use: Compactor): Rewrite | null =>
  compacting(
    {
      concerns: ({ peak }) => peak > cap,
      firesBefore: (step) => contextTokens(step) > cap,
      // Once a compaction has come earlier, the context no longer reaches the size that set off a recorded one.
      drops: (_, hasDiverged) => hasDiverged,
    },
    use,
  );

/** Negative if there are fewer. */
export function addedCompactions({ before, after }: Effect): number {
  const count = ({ calls }: ReplayThread) => calls.filter(({ compaction, weight }) => compaction && weight > 0).length;
  return after.reduce((sum, thread, i) => (thread === before[i] ? sum : sum + count(thread) - count(before[i]!)), 0);
}
