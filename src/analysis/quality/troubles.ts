// What a grade counts besides findings.
import { modelOf, type Call, type LogPosition, type Session, type Thread, type ToolCall } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import { modelsWithUnknownWindow } from '../context';
import type { Finding } from '../detectors';
import { failureStreaks, outsideLoops } from '../detectors/streaks';
import { isConversationCall } from './ending';

/** The turn of the nearest call of the conversation from this call on, in either direction. */
function turnOfCall(calls: readonly Call[], from: number, direction: 1 | -1): number | undefined {
  while (calls[from] && !isConversationCall(calls[from]!)) from += direction;
  return calls[from]?.turn;
}

/** Compactions that nobody asked for, with a call of the same turn on either side. */
export const unaskedCompactions = ({ marks, calls }: Thread) =>
  marks
    .filter(({ fact }) => fact.kind === 'compaction' && fact.label !== 'manual')
    .filter(
      ({ afterCalls, turn }) =>
        turnOfCall(calls, afterCalls - 1, -1) === turn && turnOfCall(calls, afterCalls, 1) === turn,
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

/** The call that came nearest to its window, among those whose window is known. */
export function fullestCall({ threads }: Session): { share: number; at: LogPosition } | undefined {
  const calls = threads.flatMap((thread) => thread.calls);
  const unknownWindow = modelsWithUnknownWindow(calls);
  let fullest: { share: number; at: LogPosition } | undefined;
  for (const call of calls) {
    if (!call.window || call.fact.purpose !== null || unknownWindow.has(modelOf(call))) continue;
    const share = contextTokens(call.fact) / call.window;
    if (share > (fullest?.share ?? 0)) fullest = { share, at: call.fact };
  }
  return fullest;
}
