import { groupBy } from '../model/collections';
import type { PieceKind } from '../model/facts';
import { isCommit, isError, modelOf, type Thread } from '../model/session';
import { contextTokens, plus } from '../model/tokens';
import { ContextMap } from './attribution/context-map';
import { rebuildsIn } from './attribution/rebuilds';
import type { Stretch } from './attribution/stretch';
import { toolLabel } from './detectors/detector';

/** `baseline` is the system prompt, tool definitions and whatever else the log doesn't show. */
export type ContextKind = PieceKind | 'baseline';

export type TimelineCall = ReturnType<typeof timelineOf>[number];

type ContextSizes = Partial<Record<ContextKind, number>>;

/**
 * Each call's context by kind. The total is measured, and the split is estimated. Nothing tells what a call outside the
 * conversation was sent.
 */
function contextsOf(layout: ContextMap): ContextSizes[] {
  let stretch: Stretch | undefined;
  let held: ContextSizes = {};
  let slot = 0;
  return layout.thread.calls.map(({ fact }, call) => {
    if (layout.slots[call] === 0) return { baseline: contextTokens(fact) };
    if (stretch !== layout.stretches[call]) [stretch, held, slot] = [layout.stretches[call], { baseline: 0 }, 0];
    for (; slot < layout.slots[call]!; slot++) {
      const kind = layout.contextPieceOf(stretch!.pieces[slot]!)?.kind ?? 'baseline';
      held[kind] = (held[kind] ?? 0) + stretch!.sizeOf(slot);
    }
    return { ...held };
  });
}

/** The commits that each call made, with what the thread has cost since the commit before. */
function commitsOf({ calls, marks }: Thread) {
  const commits = marks.filter(({ fact }) => isCommit(fact));
  const byCall = groupBy(commits, ({ call, afterCalls }) => call ?? afterCalls - 1);
  let costUsd: number | null = null;
  return calls.map((call, index) => {
    costUsd = plus(costUsd, call.costUsd);
    const made = byCall.get(index);
    if (!made) return null;
    const commit = { hashes: made.flatMap(({ fact }) => fact.label ?? []), count: made.length, costUsd };
    costUsd = null;
    return commit;
  });
}

export function timelineOf(thread: Thread) {
  const layout = new ContextMap(thread);
  const contexts = contextsOf(layout);
  const rebuilds = new Set(rebuildsIn(layout).map(({ call }) => call));
  const compactions = new Set(
    thread.marks.filter(({ fact }) => fact.kind === 'compaction').map((mark) => mark.afterCalls),
  );
  const commits = commitsOf(thread);
  const tools = thread.calls.map((): string[] => []);
  const errors = thread.calls.map(() => 0);
  for (const toolCall of thread.toolCalls) {
    if (toolCall.call === null) continue;
    tools[toolCall.call]!.push(toolLabel(toolCall));
    if (isError(toolCall)) errors[toolCall.call]!++;
  }

  return thread.calls.map((call, index) => {
    const { time, input, cacheRead, cacheWrite, output, reasoning } = call.fact;
    const startsTurn = thread.turns[call.turn]?.prompt && thread.calls[index - 1]?.turn !== call.turn;
    return {
      call: index,
      time,
      turn: call.turn,
      model: modelOf(call),
      tokens: { input, cacheRead, cacheWrite, output, reasoning },
      costUsd: call.costUsd,
      context: contexts[index]!,
      /** What it asked for: tool names, and verbs for shell commands. */
      tools: tools[index]!,
      errors: errors[index]!,
      commit: commits[index]!,
      /** What came between it and the call before. */
      after: [
        ...(startsTurn ? (['prompt'] as const) : []),
        ...(compactions.has(index) ? (['compaction'] as const) : []),
        ...(rebuilds.has(index) ? (['cache-rebuild'] as const) : []),
      ],
    };
  });
}
