import { formatTokens } from '../../format/units';
import type { Thread } from '../../model/session';
import { evidenceAt, HAND_OVER, defineDetector, type Detection } from './detector';

/** The last step of the conversation: the summarising call, which may be logged first, is not it. */
function precedingCall(thread: Thread, afterCalls: number): number | null {
  for (let index = afterCalls - 1; index >= 0; index--) if (thread.calls[index]!.fact.purpose === null) return index;
  return null;
}

export const compactionLoss = defineDetector({
  kind: 'compaction-loss',
  label: 'Compaction',
  detect: ({ thread }) =>
    thread.marks
      .filter(({ fact }) => fact.kind === 'compaction')
      .map(({ fact, afterCalls }): Detection => {
        const index = precedingCall(thread, afterCalls);
        const call = thread.calls[index ?? -1];
        const tokens = call?.fact.cacheRead ?? null;
        const usd = tokens !== null && call?.rates ? tokens * call.rates.cacheRead : null;
        return {
          subject: fact.label === 'manual' ? 'on request' : fact.label === 'auto' ? 'automatic' : 'compaction',
          message: `A compaction replaced ${tokens === null ? 'the conversation' : `${formatTokens(tokens)} cached tokens`} with a summary.`,
          tokens,
          call: index,
          time: fact.time,
          claims: index === null ? [] : [{ of: 'reads', call: index, usd }],
          evidence: [...(call ? [evidenceAt('Last call before', call.fact)] : []), evidenceAt('Compaction', fact)],
          action: HAND_OVER,
          details: { tokensBeforeCompact: tokens },
        };
      }),
});
