import type { Id } from '../../model/facts';
import type { Session, Thread, ToolCall } from '../../model/session';

/** Where a subagent's thread hangs from the main one. */
export interface SubagentOrigin {
  /** The main thread's own subagent: this thread, or the one that it is nested in. */
  readonly top: Thread;
  /** The main thread's tool call that started `top`. */
  readonly toolCall: ToolCall | null;
}

export function originsOf({ threads }: Session): Map<Thread, SubagentOrigin> {
  const [main, ...subagents] = threads;
  if (subagents.length === 0) return new Map();
  const wanted = new Set(subagents.map(({ spawnedBy }) => spawnedBy));
  const starts = new Map<Id | string, { thread: Thread; toolCall: ToolCall }>();
  for (const thread of threads) {
    for (const toolCall of thread.toolCalls) {
      const spawned = toolCall.result?.spawned;
      if (wanted.has(toolCall.fact.id)) starts.set(toolCall.fact.id, { thread, toolCall });
      if (spawned && !starts.has(spawned)) starts.set(spawned, { thread, toolCall });
    }
  }

  function originOf(top: Thread, passed: Set<Thread>): SubagentOrigin {
    const start = starts.get(top.spawnedBy ?? top.id) ?? starts.get(top.id);
    passed.add(top);
    if (!start || passed.has(start.thread)) return { top, toolCall: null };
    return start.thread === main ? { top, toolCall: start.toolCall } : originOf(start.thread, passed);
  }

  return new Map(subagents.map((thread) => [thread, originOf(thread, new Set())]));
}

export const subagentName = ({ id, role, title }: Thread): string => [role, title].filter(Boolean).join(': ') || id;
