// What a grade counts besides findings.
import type { Call, LogPosition, Session, Thread, ToolCall } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import type { Finding } from '../detectors';
import { failureStreaks, outsideLoops } from '../detectors/streaks';
import { isStep } from './ending';

/** The turn of the nearest step from this call on, in either direction. */
function turnOfStep(calls: readonly Call[], from: number, direction: 1 | -1): number | undefined {
  while (calls[from] && !isStep(calls[from]!)) from += direction;
  return calls[from]?.turn;
}

/** Compactions that nobody asked for, with a call of the same turn on either side. */
export const unaskedCompactions = ({ marks, calls }: Thread) =>
  marks
    .filter(({ fact }) => fact.kind === 'compaction' && fact.label !== 'manual')
    .filter(
      ({ afterCalls, turn }) =>
        turnOfStep(calls, afterCalls - 1, -1) === turn && turnOfStep(calls, afterCalls, 1) === turn,
    )
    .map(({ fact }) => fact);

/** Failures that are no checks, and are in no loop or run. A run's finding is dated at its last failure. */
export function otherFailures({ threads }: Session, findings: readonly Finding[]): ToolCall[] {
  const runs = new Set(
    findings.filter(({ kind }) => kind === 'failure-run').map(({ thread, time }) => `${time} ${thread}`),
  );
  return threads.flatMap((thread) =>
    failureStreaks(thread)
      .map(outsideLoops)
      .filter((rest) => runs.size === 0 || !runs.has(`${rest.at(-1)?.fact.time} ${thread.id}`))
      .flatMap((rest) => rest.filter((toolCall) => toolCall.fact.action !== 'check')),
  );
}

/** The call that came nearest to its window. A context above it shows that the model ran with a larger, unknown one. */
export function fullestCall({ threads }: Session): { share: number; at: LogPosition } | undefined {
  const byModel = new Map<string | null, { share: number; at: LogPosition }>();
  function consider({ fact, window }: Call): void {
    const share = window && fact.purpose === null ? contextTokens(fact) / window : 0;
    if (share > (byModel.get(fact.model)?.share ?? 0)) byModel.set(fact.model, { share, at: fact });
  }
  for (const { calls } of threads) calls.forEach(consider);
  return [...byModel.values()].sort((a, b) => b.share - a.share).find(({ share }) => share <= 1);
}
