import { formatTokens, formatUsd } from '../../format/units';
import type { Mark, Thread } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import type { Ledger } from '../attribution/ledger';
import { cacheLifeAt } from '../attribution/rebuilds';
import { evidenceAt, HAND_OVER, defineDetector, type Detection } from './detector';

/** The last step of the conversation: the summarising call, which may be logged first, is not it. */
function precedingCall(thread: Thread, afterCalls: number): number | null {
  for (let index = afterCalls - 1; index >= 0; index--) if (thread.calls[index]!.fact.purpose === null) return index;
  return null;
}

/**
 * What the steps up to `end` would have paid for the tokens that it dropped, less what the first of them paid to cache
 * its new context. Null if none of them has a price.
 */
function savingOf({ thread, prices, rebuilds }: Ledger, mark: Mark, before: number, end: number): number | null {
  const { calls } = thread;
  const first = prices.findIndex((price, call) => price && call >= mark.afterCalls && call < end);
  if (first === -1) return null;
  const kept = contextTokens(calls[first]!.fact);
  const dropped = Math.max(0, contextTokens(calls[before]!.fact) - kept);
  const cold = new Set(rebuilds.map(({ call }) => call));
  if (calls[first]!.fact.time - mark.fact.time > cacheLifeAt(thread, before).ms) cold.add(first);
  const { cached, fresh, read } = prices[first]!;
  let usd = cold.has(first) ? 0 : -(kept - cached) * (fresh - read);
  for (let call = first; call < end; call++) usd += dropped * (prices[call]?.[cold.has(call) ? 'fresh' : 'read'] ?? 0);
  return Math.max(0, usd);
}

function compactionAt(ledger: Ledger, mark: Mark, end: number): Detection {
  const { fact, afterCalls } = mark;
  const index = precedingCall(ledger.thread, afterCalls);
  const call = ledger.thread.calls[index ?? -1];
  const tokens = call?.fact.cacheRead ?? null;
  const usd = tokens !== null && call?.rates ? tokens * call.rates.cacheRead : null;
  const savedUsd = index === null ? null : savingOf(ledger, mark, index, end);
  const isFollowed = ledger.slots.slice(afterCalls, end).some((slots) => slots > 0);
  // Where prices are unknown, only one that no call followed is known not to have paid.
  const isWaste = usd === null || savedUsd === null ? !isFollowed : usd > savedUsd;
  const saved = !isWaste && savedUsd !== null ? `, which saved the later calls about ${formatUsd(savedUsd)}` : '';
  const claims: Detection['claims'] = index === null ? [] : [{ of: 'reads', call: index, usd }];
  return {
    subject: fact.label === 'manual' ? 'on request' : fact.label === 'auto' ? 'automatic' : 'compaction',
    message: `A compaction replaced ${tokens === null ? 'the conversation' : `${formatTokens(tokens)} cached tokens`} with a summary${isWaste ? ', and too few calls have followed to earn that back' : saved}.`,
    tokens,
    call: index,
    time: fact.time,
    ...(isWaste ? { claims } : { shownUsd: usd }),
    evidence: [...(call ? [evidenceAt('Last call before', call.fact)] : []), evidenceAt('Compaction', fact)],
    action: HAND_OVER,
    // Nobody knows beforehand how many calls will follow.
    isActionable: false,
    details: { tokensBeforeCompact: tokens, savedUsd },
  };
}

export const compactionLoss = defineDetector({
  kind: 'compaction-loss',
  label: 'Compaction',
  detect: (ledger) =>
    ledger.thread.marks
      .filter(({ fact }) => fact.kind === 'compaction')
      .map((mark, i, all) => compactionAt(ledger, mark, all[i + 1]?.afterCalls ?? ledger.thread.calls.length)),
});
