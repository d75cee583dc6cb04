// What a grade counts besides findings.
import type { Finding } from '../../model/finding';
import type { LogPosition, Session, Thread } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import { failureStreaks, MIN_LOOP_ATTEMPTS, repeatsIn } from '../detectors/streaks';
import { isStep } from './ending';

/** Compactions that nobody asked for, with a call of the same turn on either side. */
export const unaskedCompactions = ({ marks, calls }: Thread) =>
  marks
    .filter(({ fact }) => fact.kind === 'compaction' && fact.label !== 'manual')
    .filter(({ afterCalls, turn }) =>
      [calls.slice(0, afterCalls).findLast(isStep), calls.slice(afterCalls).find(isStep)].every(
        (call) => call?.turn === turn,
      ),
    )
    .map(({ fact }) => fact);

/** Failures that are no checks, and are in no loop or run. A run's finding is dated at its last failure. */
export function otherFailures(thread: Thread, findings: readonly Finding[]) {
  const runs = findings.filter((finding) => finding.kind === 'failure-run' && finding.thread === thread.id);
  return failureStreaks(thread)
    .map((streak) => repeatsIn(streak).flatMap((repeats) => (repeats.length < MIN_LOOP_ATTEMPTS ? repeats : [])))
    .filter((rest) => !runs.some(({ time }) => time === rest.at(-1)?.fact.time))
    .flatMap((rest) => rest.filter((toolCall) => toolCall.fact.action !== 'check'));
}

/** The call that came nearest to its window. A context above it shows that the model ran with a larger, unknown one. */
export function fullestCall({ threads }: Session): { share: number; at: LogPosition } | undefined {
  const byModel = new Map<string | null, { share: number; at: LogPosition }>();
  for (const { calls } of threads) {
    for (const { fact, window } of calls) {
      const share = window && fact.purpose === null ? contextTokens(fact) / window : 0;
      if (share > (byModel.get(fact.model)?.share ?? 0)) byModel.set(fact.model, { share, at: fact });
    }
  }
  return [...byModel.values()].sort((a, b) => b.share - a.share).find(({ share }) => share <= 1);
}
