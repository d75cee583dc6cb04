import { formatDuration, formatTokens, formatUsd } from '../../format/units';
import type { Action } from '../../model/finding';
import type { Thread } from '../../model/session';
import { sumOf } from '../../model/tokens';
import type { Ledger } from '../attribution/ledger';
import { CACHE_LIFE_MS, cacheLifeAt, LONG_CACHE_LIFE_MS, type Rebuild } from '../attribution/rebuilds';
import { atCall, evidenceAt, evidenceOf, defineDetector, SMALL_USD, type Detection } from './detector';
import { gapOf, pauseBefore } from './pauses';

const EXPIRED_SHARE = 1 / 3;
const LEAST_SAVED_SHARE = 0.02;

/**
 * A cache that expires loses most of the conversation, though a prefix that other sessions share may stay. Whatever
 * else changed meanwhile, such as the model, cost nothing more.
 */
export function hasExpired(thread: Thread, rebuild: Rebuild): boolean {
  const { cacheRead } = thread.calls[rebuild.call]!.fact;
  return (
    gapOf(thread, rebuild) > cacheLifeAt(thread, rebuild.previous).ms &&
    rebuild.lost >= EXPIRED_SHARE * (rebuild.lost + cacheRead!)
  );
}

export function rebuildFinding({ thread, prices }: Ledger, { previous, call, lost }: Rebuild) {
  return {
    tokens: lost,
    ...atCall(thread, call),
    claims: [{ of: 'rebuild', call, usd: prices[call]?.rebuildUsd ?? null }] as const,
    evidence: [
      evidenceAt('Last call with the cache', thread.calls[previous]!.fact),
      evidenceAt('Call that rebuilt it', thread.calls[call]!.fact),
    ],
  };
}

/** A longer life would not have kept a cache over a change of model. */
const isBridgeable = (thread: Thread, rebuild: Rebuild) =>
  hasExpired(thread, rebuild) &&
  gapOf(thread, rebuild) <= LONG_CACHE_LIFE_MS &&
  thread.calls[rebuild.previous]!.fact.model === thread.calls[rebuild.call]!.fact.model;

/** What the one-hour cache would have saved this thread: the shorter breaks, less its surcharge on all other writes. */
function longCacheSaving({ thread, prices, rebuilds }: Ledger): number {
  const bridged = new Map(rebuilds.filter((one) => isBridgeable(thread, one)).map((one) => [one.call, one.lost]));
  return thread.calls.reduce((usd, { fact, rates }, call) => {
    if (!rates || fact.cacheWrite1h !== 0) return usd;
    const written = Math.max(0, (fact.cacheWrite ?? 0) - (bridged.get(call) ?? 0));
    const saved = bridged.has(call) ? (prices[call]?.rebuildUsd ?? 0) : 0;
    return usd + saved - written * (rates.cacheWrite1h - rates.cacheWrite);
  }, 0);
}

/** How a session's main thread used the cache. */
export interface CacheUse {
  /** At its end. Null where the log doesn't say. */
  readonly lifeMs: number | null;
  /** Negative where the one-hour cache would have cost more. */
  readonly longCacheSavingUsd: number;
}

export function cacheUseOf(main: Ledger): CacheUse {
  const last = main.thread.calls.findLastIndex(({ fact }) => fact.cacheWrite && fact.cacheWrite1h !== null);
  return { lifeMs: last === -1 ? null : cacheLifeAt(main.thread, last).ms, longCacheSavingUsd: longCacheSaving(main) };
}

export const SHORT_LIFE = 'it lasts only five minutes';

/**
 * The cache's life is one setting for all sessions, and most pay its surcharge for nothing. So it is worth changing
 * only if it is still short, and all sessions together would have gained. They come oldest first.
 */
export function longCachePays(sessions: readonly (CacheUse & { readonly costUsd: number | null })[]): boolean {
  const short = sessions.filter(({ lifeMs }) => lifeMs === CACHE_LIFE_MS);
  const savingUsd = sumOf(short, ({ longCacheSavingUsd }) => longCacheSavingUsd) ?? 0;
  const isStillShort = sessions.findLast(({ lifeMs }) => lifeMs !== null)?.lifeMs === CACHE_LIFE_MS;
  return (
    isStillShort && savingUsd >= Math.max(SMALL_USD, LEAST_SAVED_SHARE * (sumOf(short, ({ costUsd }) => costUsd) ?? 0))
  );
}

const longCacheAction = (savingUsd: number): Action => ({
  type: 'copy',
  label: `Copy a request for the one-hour cache, which would have saved this session ${formatUsd(savingUsd)}`,
  text: 'Show me how to set this agent to use the one-hour prompt cache in place of the five-minute one.',
});

export const cacheExpired = defineDetector({
  kind: 'cache-expired',
  label: 'Expired cache',
  detect(ledger, session) {
    const { thread } = ledger;
    const expired = ledger.rebuilds.filter((rebuild) => hasExpired(thread, rebuild));
    const savingUsd = expired.length > 0 ? longCacheSaving(ledger) : 0;
    return expired.map((rebuild): Detection => {
      const gapMs = gapOf(thread, rebuild);
      const life = cacheLifeAt(thread, rebuild.previous);
      const pause = pauseBefore(ledger, rebuild, session);
      const { evidence, ...found } = rebuildFinding(ledger, rebuild);
      // The setting for the cache's life leaves subagents as they are.
      const wantsLongCache = thread.id === '' && isBridgeable(thread, rebuild) && savingUsd >= SMALL_USD;
      return {
        subject: pause.cause,
        cause: wantsLongCache ? SHORT_LIFE : pause.cause,
        ...found,
        message: `The ${wantsLongCache ? 'five-minute ' : ''}cache ${life.isLogged ? '' : 'probably '}expired ${pause.phrase(formatDuration(gapMs))}, so ${formatTokens(rebuild.lost)} tokens were paid for afresh.`,
        evidence: pause.waitedFor ? evidence.toSpliced(1, 0, ...evidenceOf('Waited for', pause.waitedFor)) : evidence,
        action: wantsLongCache ? longCacheAction(savingUsd) : pause.action,
        isActionable: wantsLongCache || pause.isActionable,
        details: { gapMs, cacheLifeMs: life.ms, longCacheSavingUsd: savingUsd > 0 ? savingUsd : null },
      };
    });
  },
});
