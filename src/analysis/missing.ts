// The parts of a session that no log shows.
import { oncePer } from '../model/memo';
import { spendOf, type Session, type Spend, type ToolCall } from '../model/session';

export const lacksMainThread = ({ threads }: Session): boolean => threads[0].turns.length === 0 && threads.length > 1;

/** A subagent that failed or was refused may have made no call, and one with no result may not have begun. */
const ranSubagent = ({ fact, result }: ToolCall) => fact.role === 'subagent' && result?.status === 'ok';

/** For each subagent that ran without leaving a call in any log, the call that started it, if that is known. */
function startsOfMissingSubagents({ threads }: Session): (Spend | undefined)[] {
  const logged = threads.slice(1).filter(({ calls }) => calls.length > 0);
  const known = new Set(logged.flatMap(({ id, spawnedBy }) => [id, spawnedBy]));
  const starts: (Spend | undefined)[] = [];
  for (const { calls, toolCalls } of threads) {
    for (const { fact, result, call } of toolCalls.filter(ranSubagent)) {
      const name = result!.spawned ?? fact.id;
      if (known.has(fact.id) || known.has(name)) continue;
      // A subagent that is resumed is named again.
      known.add(name);
      starts.push(calls[call ?? -1]);
    }
  }
  // A thread that is tied to no tool call may be any of them.
  return starts.slice(logged.filter(({ spawnedBy }) => spawnedBy === null).length);
}

export const missingSubagentsIn = (session: Session): number => startsOfMissingSubagents(session).length;

/**
 * A missing log counts with the call that started its subagent, or else with the session's first. So just those sums
 * that hold this call are lower bounds.
 */
export const missingLogsByCall = oncePer((session: Session): ReadonlyMap<Spend | undefined, number> => {
  const starts = startsOfMissingSubagents(session);
  if (lacksMainThread(session)) starts.push(undefined);
  const counts = new Map<Spend | undefined, number>();
  for (const start of starts) {
    const call = start ?? spendOf(session)[0];
    counts.set(call, (counts.get(call) ?? 0) + 1);
  }
  return counts;
});
