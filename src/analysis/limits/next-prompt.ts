import { HOUR_MS, MINUTE_MS } from '../../model/calendar';
import type { Call, Thread } from '../../model/session';
import { contextTokens } from '../../model/tokens';

export interface CacheLife {
  readonly expiresAt: number;
  /** False where no tier is logged, so that five minutes is only the likeliest life. */
  readonly isCertain: boolean;
}

/** Where a thread stands after its latest call. */
export interface Outlook {
  readonly model: string | null;
  /** Null where it isn't logged, and from a compaction until the next call. */
  readonly contextTokens: number | null;
  readonly contextWindow: number | null;
  /** Null if the thread has not used the cache. */
  readonly cache: CacheLife | null;
  /** Sending the conversation once more, before the new text and the reply. */
  readonly nextPrompt: { readonly warmUsd: number | null; readonly coldUsd: number } | null;
}

const SHORT_LIFE_MS = 5 * MINUTE_MS;

function nextPromptAfter({ fact, rates }: Call, write: Call | undefined, isCached: boolean): Outlook['nextPrompt'] {
  if (!rates) return null;
  const context = contextTokens(fact);
  const sent = context + (fact.output ?? 0);
  const held = write ? context - (fact.input ?? 0) : context;
  const fresh = !write ? rates.input : write.fact.cacheWrite1h ? rates.cacheWrite1h : rates.cacheWrite;
  return { warmUsd: isCached ? held * rates.cacheRead + (sent - held) * fresh : null, coldUsd: sent * fresh };
}

export function outlookOf({ calls, marks }: Thread): Outlook {
  const index = calls.findLastIndex(({ fact }) => fact.purpose === null);
  const latest = calls[index];
  const unknown = {
    model: latest?.fact.model ?? null,
    contextTokens: null,
    contextWindow: null,
    cache: null,
    nextPrompt: null,
  };
  const context = latest ? contextTokens(latest.fact) : 0;
  const isCompacted = marks.some(({ fact, afterCalls }) => fact.kind === 'compaction' && afterCalls > index);
  if (!latest || context === 0 || isCompacted) return unknown;

  const write = calls.findLast(({ fact }) => fact.cacheWrite);
  const isCached = write !== undefined || calls.some(({ fact }) => fact.cacheRead);
  const cache = {
    expiresAt: latest.fact.time + (write?.fact.cacheWrite1h ? HOUR_MS : SHORT_LIFE_MS),
    isCertain: write !== undefined && write.fact.cacheWrite1h !== null,
  };
  // A model can come with a larger window than the catalog's, and a call beyond that one proves it.
  const isOutgrown = ({ fact, window }: Call) =>
    fact.model === latest.fact.model && contextTokens(fact) > (window ?? Infinity);
  return {
    ...unknown,
    contextTokens: context,
    contextWindow: latest.fact.window ?? (calls.some(isOutgrown) ? null : latest.window),
    cache: isCached ? cache : null,
    nextPrompt: nextPromptAfter(latest, write, isCached),
  };
}
