// While a session runs: what its next prompt costs now, and what it would cost after compacting.
import type { CompactionFigures } from '../../model/agent-settings';
import type { Thread } from '../../model/session';
import { outlookOf, type Outlook } from '../limits/next-prompt';

/** The plan proposes no cap below the first. A cold cache is worth a word from the second. */
const LARGE_TOKENS = 150_000;
const LARGE_COLD_TOKENS = 100_000;
/** Compacting pays if it has paid for itself within about this many calls. */
const MOST_CALLS_TO_PAY = 30;

export interface CompactionAdvice {
  readonly reason: 'large' | 'cold';
  /** False where the cache's life is not logged, so that it may be warm after all. */
  readonly isCacheCertain: boolean;
  readonly contextTokens: number;
  /** Sending the conversation with the next prompt, as the cache is now. */
  readonly nextPromptUsd: number;
  readonly contextTokensAfter: number;
  /** The same once it is compacted and cached again, as for every later call. */
  readonly nextPromptAfterUsd: number;
  /** The summary and caching the new context. With a cold cache, it includes sending the conversation once more. */
  readonly compactionUsd: number;
  /** After how many calls compacting has paid for itself. */
  readonly paysAfterCalls: number;
}

/** A smaller context gets no advice, so nobody need ask. */
export const isLargeContext = ({ contextTokens }: Pick<Outlook, 'contextTokens'>): boolean =>
  (contextTokens ?? 0) >= LARGE_COLD_TOKENS;

/** Null unless compacting pays or a large cache has expired, and where the context or its price is unknown. */
export function compactionAdvice(
  thread: Thread,
  start: number,
  figures: CompactionFigures,
  now: number,
): CompactionAdvice | null {
  const { contextTokens, nextPrompt, cache } = outlookOf(thread);
  const rates = thread.calls.findLast(({ fact }) => fact.purpose === null)?.rates;
  const contextTokensAfter = start + figures.kept;
  if (!contextTokens || !nextPrompt || !rates || contextTokensAfter >= contextTokens) return null;
  const write = thread.calls.findLast(({ fact }) => fact.cacheWrite)?.fact;
  const freshRate = !write ? rates.input : write.cacheWrite1h ? rates.cacheWrite1h : rates.cacheWrite;
  const carryRate = cache ? rates.cacheRead : rates.input;
  const isCold = cache !== null && now > cache.expiresAt;
  const nextPromptUsd = isCold ? nextPrompt.coldUsd : (nextPrompt.warmUsd ?? nextPrompt.coldUsd);
  const nextPromptAfterUsd = contextTokensAfter * carryRate;
  const compactionUsd =
    nextPromptUsd +
    figures.summary * rates.output +
    (figures.kept + Math.min(start, figures.startRewritten)) * (freshRate - carryRate) +
    figures.extraCalls * nextPromptAfterUsd;
  // Going on without compacting would pay for the next prompt's cache misses too.
  const extraUsd = compactionUsd - (nextPromptUsd - contextTokens * carryRate);
  const paysAfterCalls = Math.ceil(extraUsd / ((contextTokens - contextTokensAfter) * carryRate));
  const isLarge = contextTokens >= LARGE_TOKENS && paysAfterCalls <= MOST_CALLS_TO_PAY;
  if (!isLarge && !(isCold && isLargeContext({ contextTokens }))) return null;
  return {
    reason: isCold ? 'cold' : 'large',
    isCacheCertain: cache?.isCertain ?? false,
    contextTokens,
    nextPromptUsd,
    contextTokensAfter,
    nextPromptAfterUsd,
    compactionUsd,
    paysAfterCalls,
  };
}
