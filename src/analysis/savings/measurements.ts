// What a user's own history says about the things that a replay otherwise has to assume.
import type { CompactionFigures, CompactionRule, Scenario } from '../../model/agent-settings';
import { entryOf } from '../../model/collections';
import { reducedId } from '../../model/model-id';
import type { Session, Thread } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import type { MeasuredCompaction, TextSize, ThreadTrace, TracedCall } from '../../model/trace';
import { hasKnownContext, tokensIn } from '../attribution/estimates';

/** How long an agent goes on fetching what a compaction dropped. */
const RECOVERY_CALLS = 30;
const FEWEST_COMPACTIONS = 5;
/** In smaller additions, the wrapping that logs don't show would weigh too much. */
const LEAST_MEASURED_BYTES = 4000;
const PLAUSIBLE_BYTES_PER_TOKEN = { least: 1.5, most: 8 };

/** By call: the tokens of files that were read before a compaction, and read again soon after it. */
export function rereadsIn({ marks, toolCalls }: Thread): Map<number, number> {
  const compactions = marks.filter(({ fact }) => fact.kind === 'compaction').map(({ afterCalls }) => afterCalls);
  const rereads = new Map<number, number>();
  if (compactions.length === 0) return rereads;
  const lastRead = new Map<string, number>();
  for (const { fact, call, result } of toolCalls) {
    if (call === null) continue;
    const compaction = compactions.findLast((at) => at <= call) ?? -Infinity;
    const wasDropped = (path: string) => (lastRead.get(path) ?? Infinity) < compaction;
    if (result && call - compaction < RECOVERY_CALLS && fact.reads.some(wasDropped))
      rereads.set(call + 1, (rereads.get(call + 1) ?? 0) + Math.round(tokensIn(result.bytes)));
    for (const path of fact.reads) lastRead.set(path, call);
  }
  return rereads;
}

/** How much a step adds once the agent has its bearings, at the start and after each compaction. NaN if it never has. */
function settledGrowth(steps: readonly TracedCall[]): number {
  let began = 0;
  const growths = steps.flatMap((step, i) => {
    if (step.compaction) began = i;
    return i - began > RECOVERY_CALLS ? contextTokens(step) - contextTokens(steps[i - 1]!) : [];
  });
  return growths.reduce((sum, tokens) => sum + tokens, 0) / growths.length;
}

export function compactionsIn({ contextPieces }: Thread, { calls, start }: ThreadTrace): MeasuredCompaction[] {
  if (!calls.some(({ compaction }) => compaction)) return [];
  const steps = calls.filter(({ kind }) => kind === 'step');
  const usualGrowth = settledGrowth(steps) * RECOVERY_CALLS;
  return steps.flatMap((step, i) => {
    if (!step.compaction) return [];
    const index = calls.indexOf(step);
    const kept = contextTokens(step) - start;
    const recovery = steps.slice(i + 1, i + 1 + RECOVERY_CALLS);
    const isWhole = recovery.length === RECOVERY_CALLS && !recovery.some(({ compaction }) => compaction);
    const summaryCall = calls[index - 1]?.kind === 'summary' ? calls[index - 1] : undefined;
    const summaryText = contextPieces.find(({ kind, seenBy }) => kind === 'summary' && seenBy === index);
    return {
      kept,
      startRewritten: Math.max(0, start - step.cacheRead),
      summary: summaryCall?.output ?? (summaryText?.bytes ? Math.round(tokensIn(summaryText.bytes)) : null),
      extraCalls: recovery.filter(({ rereadTokens }) => rereadTokens > 0).length,
      regained:
        isWhole && usualGrowth >= 0
          ? Math.round(contextTokens(recovery.at(-1)!) - contextTokens(step) - usualGrowth)
          : null,
    };
  });
}

/** The agent's figures, with the medians of the user's own compactions wherever there are enough of them. */
export function figuresFrom(
  { figures }: CompactionRule,
  own: readonly MeasuredCompaction[],
): Record<Scenario, CompactionFigures> {
  function medianOf(field: keyof MeasuredCompaction, otherwise: number): number {
    const values = own.flatMap((compaction) => compaction[field] ?? []).sort((a, b) => a - b);
    if (values.length < FEWEST_COMPACTIONS) return otherwise;
    return Math.max(0, Math.round((values[(values.length - 1) >> 1]! + values[values.length >> 1]!) / 2));
  }
  const high = {
    kept: medianOf('kept', figures.high.kept),
    startRewritten: medianOf('startRewritten', figures.high.startRewritten),
    summary: medianOf('summary', figures.high.summary),
    extraCalls: figures.high.extraCalls,
  };
  const usual = {
    ...high,
    kept: high.kept + medianOf('regained', figures.usual.kept - figures.high.kept),
    extraCalls: medianOf('extraCalls', figures.usual.extraCalls),
  };
  return { high, usual, low: figures.low };
}

export function textSizesIn({ threads }: Session): TextSize[] {
  const sizes = new Map<string, TextSize>();
  for (const { calls, contextPieces } of threads) {
    // By call: the bytes that it was sent anew, and those that the call before it wrote.
    const sent = new Float64Array(calls.length + 1);
    const written = sent.slice();
    for (const { kind, call, seenBy, bytes } of contextPieces) {
      if (call === null) sent[seenBy]! += kind === 'image' ? NaN : bytes;
      else written[seenBy]! += bytes;
    }
    calls.forEach((call, i) => {
      const [bytes, previous, { model }] = [sent[i]!, calls[i - 1], call.fact];
      if (!(bytes >= LEAST_MEASURED_BYTES) || !model || previous?.fact.model !== model) return;
      if (!hasKnownContext(call) || !hasKnownContext(previous)) return;
      const reply = Math.max(previous.fact.output ?? 0, tokensIn(written[i]!));
      const tokens = Math.round(contextTokens(call.fact) - contextTokens(previous.fact) - reply);
      if (bytes < tokens * PLAUSIBLE_BYTES_PER_TOKEN.least || bytes > tokens * PLAUSIBLE_BYTES_PER_TOKEN.most) return;
      const size = entryOf(sizes, model, () => ({ model: reducedId(model), calls: 0, bytes: 0, tokens: 0 }));
      size.calls++;
      size.bytes += bytes;
      size.tokens += tokens;
    });
  }
  return [...sizes.values()];
}
