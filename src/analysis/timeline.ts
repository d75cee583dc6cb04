import type { ArtifactKind } from '../model/facts';
import { modelOf, type Thread } from '../model/session';
import { contextTokens, type Tokens } from '../model/tokens';
import { toolLabel } from './detectors/detector';

const BYTES_PER_TOKEN = 4;

/** `baseline` is the system prompt, tool definitions and whatever else the log doesn't show. */
export type ContextKind = ArtifactKind | 'baseline';

export interface TimelineCall {
  /** Its index in the thread. */
  readonly call: number;
  readonly time: number;
  readonly turn: number;
  readonly model: string;
  readonly tokens: Tokens;
  readonly costUsd: number | null;
  /** The total is measured. The split is estimated. */
  readonly context: Partial<Record<ContextKind, number>>;
  /** What it asked for: tool names, and verbs for shell commands. */
  readonly tools: readonly string[];
  readonly errors: number;
  /** What came between it and the call before. */
  readonly after: readonly ('prompt' | 'compaction' | 'cache-rebuild')[];
}

export function timelineOf(thread: Thread): TimelineCall[] {
  const compactions = new Set(
    thread.marks.filter(({ fact }) => fact.kind === 'compaction').map((mark) => mark.afterCalls),
  );
  const tools = thread.calls.map((): string[] => []);
  const errors = thread.calls.map(() => 0);
  for (const toolCall of thread.toolCalls) {
    if (toolCall.call === null) continue;
    tools[toolCall.call]!.push(toolLabel(toolCall));
    if (toolCall.result && toolCall.result.status !== 'ok') errors[toolCall.call]!++;
  }
  const artifacts = thread.artifacts.filter(({ part }) => part !== 'system' && part !== 'tools');
  let held = new Map<ContextKind, number>();
  let next = 0;

  return thread.calls.map((call, index) => {
    if (compactions.has(index)) held = new Map();
    for (; next < artifacts.length && artifacts[next]!.seenBy <= index; next++) {
      const { kind, bytes } = artifacts[next]!;
      held.set(kind, (held.get(kind) ?? 0) + bytes / BYTES_PER_TOKEN);
    }
    const { time, input, cacheRead, cacheWrite, output, reasoning } = call.fact;
    const measured = contextTokens(call.fact);
    const estimated = [...held.values()].reduce((a, b) => a + b, 0);
    const scale = estimated > measured ? measured / estimated : 1;
    const context = Object.fromEntries([...held].map(([kind, tokens]) => [kind, tokens * scale]));
    const startsTurn = thread.turns[call.turn]?.prompt && thread.calls[index - 1]?.turn !== call.turn;
    return {
      call: index,
      time,
      turn: call.turn,
      model: modelOf(call),
      tokens: { input, cacheRead, cacheWrite, output, reasoning },
      costUsd: call.costUsd,
      context: { baseline: measured - estimated * scale, ...context },
      tools: tools[index]!,
      errors: errors[index]!,
      after: [
        ...(startsTurn ? (['prompt'] as const) : []),
        ...(compactions.has(index) ? (['compaction'] as const) : []),
      ],
    };
  });
}
