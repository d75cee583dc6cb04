import { modelOf, type Call, type Thread } from '../../model/session';
import { contextTokens } from '../../model/tokens';
import { cacheLifeAt } from '../attribution/rebuilds';
import { modelsWithUnknownWindow } from '../context';

/** Where a thread stands after its latest call. */
export interface Outlook {
  readonly model: string | null;
  /** Null where it isn't logged, and from a compaction until the next call. */
  readonly contextTokens: number | null;
  readonly contextWindow: number | null;
  /** Null if the thread has not used it. Where no tier is logged, five minutes is only its likeliest life. */
  readonly cache: { readonly expiresAt: number; readonly isCertain: boolean } | null;
  /** Sending the conversation once more, before the new text and the reply. */
  readonly nextPrompt: { readonly warmUsd: number | null; readonly coldUsd: number } | null;
}

function nextPromptAfter({ fact, rates }: Call, write: Call | undefined, isCached: boolean): Outlook['nextPrompt'] {
  if (!rates) return null;
  const context = contextTokens(fact);
  const sent = context + (fact.output ?? 0);
  const held = write ? context - (fact.input ?? 0) : context;
  const fresh = !write ? rates.input : write.fact.cacheWrite1h ? rates.cacheWrite1h : rates.cacheWrite;
  return { warmUsd: isCached ? held * rates.cacheRead + (sent - held) * fresh : null, coldUsd: sent * fresh };
}

export function outlookOf(thread: Thread): Outlook {
  const { calls, marks } = thread;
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
  const life = cacheLifeAt(thread, index);
  return {
    ...unknown,
    contextTokens: context,
    contextWindow: latest.fact.window ?? (modelsWithUnknownWindow(calls).has(modelOf(latest)) ? null : latest.window),
    cache: isCached ? { expiresAt: latest.fact.time + life.ms, isCertain: life.isLogged } : null,
    nextPrompt: nextPromptAfter(latest, write, isCached),
  };
}
