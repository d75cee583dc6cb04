// The parts of a session that no log shows.
import { distinct } from '../model/collections';
import { toolCallsOf, type Session, type ToolCall } from '../model/session';

export const lacksMainThread = ({ threads }: Session): boolean => threads[0].turns.length === 0 && threads.length > 1;

/** A subagent that failed or was refused may have made no call, and one with no result may not have begun. */
const ranSubagent = ({ fact, result }: ToolCall) => fact.role === 'subagent' && result?.status === 'ok';

/** How many subagents ran without leaving a call in any log. */
export function missingSubagentsIn(session: Session): number {
  const logged = session.threads.slice(1).filter(({ calls }) => calls.length > 0);
  const known = new Set(logged.flatMap(({ id, spawnedBy }) => [id, spawnedBy]));
  const unmatched = toolCallsOf(session)
    .filter((toolCall) => ranSubagent(toolCall) && !known.has(toolCall.fact.id))
    // A subagent that is resumed is named again.
    .map(({ fact, result }) => result!.spawned ?? fact.id)
    .filter((name) => !known.has(name));
  // A thread that is tied to no tool call may be any of them.
  const untied = logged.filter(({ spawnedBy }) => spawnedBy === null);
  return Math.max(0, distinct(unmatched).length - untied.length);
}
