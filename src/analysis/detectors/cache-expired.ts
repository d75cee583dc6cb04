import { formatDuration, formatTokens } from '../../format/units';
import type { Action, FindingOf } from '../../model/finding';
import type { Thread } from '../../model/session';
import { sumOf } from '../../model/tokens';
import type { Ledger } from '../attribution/ledger';
import { CACHE_LIFE_MS, cacheLifeAt, LONG_CACHE_LIFE_MS, type Rebuild } from '../attribution/rebuilds';
import { atCall, evidenceAt, evidenceOf, defineDetector, SMALL_USD, type Detection } from './detector';
import { gapOf, pauseBefore } from './pauses';

const EXPIRED_SHARE = 1 / 3;
const LEAST_SAVED_SHARE = 0.02;
/** These show how a user works now. */
const LATEST_SESSIONS = 10;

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

/** Over a change of model the cache would have been lost anyway, so nothing that keeps it warm would have helped. */
const keepsModel = ({ calls }: Thread, { previous, call }: Rebuild) =>
  calls[previous]!.fact.model === calls[call]!.fact.model;

/** Where the calls before or after lost the cache with no pause, this one would likely have lost it too. */
const isErratic = ({ thread, rebuilds }: Ledger, { previous, call }: Rebuild) =>
  rebuilds.some((other) => (other.call === previous || other.previous === call) && !hasExpired(thread, other));

const isBridgeable = (thread: Thread, rebuild: Rebuild) =>
  hasExpired(thread, rebuild) && gapOf(thread, rebuild) <= LONG_CACHE_LIFE_MS && keepsModel(thread, rebuild);

/** What the one-hour cache would have saved this thread: the shorter breaks, less its surcharge on all other writes. */
function longCacheSaving({ thread, prices, rebuilds }: Ledger): number {
  const bridged = rebuilds.filter((rebuild) => isBridgeable(thread, rebuild));
  const sparedTokens = new Map(bridged.map(({ call, lost }) => [call, lost]));
  let sparedUsd = 0;
  let surchargeUsd = 0;
  thread.calls.forEach(({ fact, rates }, call) => {
    const usedShortCache = fact.cacheWrite1h === 0;
    if (!rates || !usedShortCache) return;
    if (sparedTokens.has(call)) sparedUsd += prices[call]?.rebuildUsd ?? 0;
    const stillWritten = Math.max(0, (fact.cacheWrite ?? 0) - (sparedTokens.get(call) ?? 0));
    surchargeUsd += stillWritten * (rates.cacheWrite1h - rates.cacheWrite);
  });
  return sparedUsd - surchargeUsd;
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

const SHORT_LIFE = 'it lasts only five minutes';

/**
 * Takes a user's sessions, oldest first, and tells of an expired cache whether they leave nothing to do about it. The
 * cache's life is one setting for all of them: it may have been lengthened since, and most pay its surcharge for nothing.
 */
export function mootExpiries(sessions: readonly (CacheUse & { readonly costUsd: number | null })[]) {
  const known = sessions.filter(({ lifeMs }) => lifeMs !== null);
  const isLongNow = known.slice(-LATEST_SESSIONS).some(({ lifeMs }) => lifeMs === LONG_CACHE_LIFE_MS);
  const short = known.filter(({ lifeMs }) => lifeMs === CACHE_LIFE_MS);
  const savingUsd = sumOf(short, ({ longCacheSavingUsd }) => longCacheSavingUsd) ?? 0;
  const longPays = savingUsd >= Math.max(SMALL_USD, LEAST_SAVED_SHARE * (sumOf(short, ({ costUsd }) => costUsd) ?? 0));
  return ({ cause, gapMs }: FindingOf<string>): boolean =>
    isLongNow ? (gapMs as number) <= LONG_CACHE_LIFE_MS : cause === SHORT_LIFE && !longPays;
}

const LONG_CACHE: Action = {
  type: 'copy',
  label: 'Copy a request for the one-hour cache',
  text: 'Show me how to set this agent to use the one-hour prompt cache in place of the five-minute one.',
};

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
      const isSteady = !isErratic(ledger, rebuild);
      const isCertain = life.isLogged && isSteady;
      const wasAvoidable = keepsModel(thread, rebuild) && isSteady;
      return {
        subject: pause.cause,
        cause: wantsLongCache ? SHORT_LIFE : pause.cause,
        ...found,
        message: `The ${wantsLongCache ? 'five-minute ' : ''}cache ${isCertain ? '' : 'probably '}expired ${pause.phrase(formatDuration(gapMs))}, so ${formatTokens(rebuild.lost)} tokens were paid for afresh.`,
        evidence: pause.waitedFor ? evidence.toSpliced(1, 0, ...evidenceOf('Waited for', pause.waitedFor)) : evidence,
        action: wantsLongCache ? LONG_CACHE : pause.action,
        isActionable: wasAvoidable && (wantsLongCache || pause.isActionable),
        details: { gapMs, cacheLifeMs: life.ms, longCacheSavingUsd: savingUsd > 0 ? savingUsd : null },
      };
    });
  },
});
