import { listOf } from '../../format/text';
import { formatDuration, formatTokens, formatUsd } from '../../format/units';
import type { Action } from '../../model/finding';
import type { Session, Thread } from '../../model/session';
import type { Ledger } from '../attribution/ledger';
import type { Rebuild } from '../attribution/rebuilds';
import { THRESHOLDS } from '../thresholds';
import { atCall, compactAction, evidenceAt, HAND_OVER, type Detection, type Detector } from './detector';

const { lifeMs, longLifeMs } = THRESHOLDS.cache;

/** How long the cache lives after a call: by the tier of the latest write, where tiers are logged. */
export function cacheLife({ calls }: Thread, call: number): { ms: number; isLogged: boolean } {
  while (call > 0 && calls[call]!.fact.cacheWrite === 0 && calls[call]!.fact.cacheWrite1h !== null) call--;
  const { cacheWrite1h } = calls[call]!.fact;
  return { ms: cacheWrite1h ? longLifeMs : lifeMs, isLogged: cacheWrite1h !== null };
}

const gapOf = ({ calls }: Thread, { previous, call }: Rebuild) => calls[call]!.fact.time - calls[previous]!.fact.time;

const hasExpired = (thread: Thread, rebuild: Rebuild) =>
  thread.calls[rebuild.previous]!.fact.model === thread.calls[rebuild.call]!.fact.model &&
  gapOf(thread, rebuild) > cacheLife(thread, rebuild.previous).ms;

function common({ thread, prices }: Ledger, { previous, call, lost }: Rebuild) {
  return {
    ...atCall(thread, call),
    tokens: lost,
    claims: [{ of: 'rebuild', call, usd: prices[call]?.rebuildUsd ?? null }] as const,
    evidence: [
      evidenceAt('Last call with the cache', thread.calls[previous]!.fact),
      evidenceAt('Call that rebuilt it', thread.calls[call]!.fact),
    ],
  };
}

/** What the one-hour cache would have saved this thread: the shorter breaks, less its surcharge on all other writes. */
function longCacheSaving({ thread, prices }: Ledger, expired: readonly Rebuild[]): number {
  const bridged = new Map(expired.filter((one) => gapOf(thread, one) <= longLifeMs).map((one) => [one.call, one.lost]));
  return thread.calls.reduce((usd, { fact, rates }, call) => {
    if (!rates || fact.cacheWrite1h !== 0) return usd;
    const written = Math.max(0, (fact.cacheWrite ?? 0) - (bridged.get(call) ?? 0));
    const saved = bridged.has(call) ? (prices[call]?.rebuildUsd ?? 0) : 0;
    return usd + saved - written * (rates.cacheWrite1h - rates.cacheWrite);
  }, 0);
}

function expiryAction(session: Session, savingUsd: number): Action {
  if (savingUsd <= 0) return compactAction(session, 'before a break');
  return {
    type: 'copy',
    label: `Copy a request for the one-hour cache, which would have saved ${formatUsd(savingUsd)}`,
    text: 'Show me how to set this agent to use the one-hour prompt cache in place of the five-minute one.',
  };
}

export const cacheExpired: Detector = {
  kind: 'cache-expired',
  detect(ledger, session) {
    const { thread } = ledger;
    const expired = ledger.rebuilds.filter((rebuild) => hasExpired(thread, rebuild));
    const savingUsd = expired.length > 0 ? longCacheSaving(ledger, expired) : 0;
    return expired.map((rebuild): Detection => {
      const gapMs = gapOf(thread, rebuild);
      const life = cacheLife(thread, rebuild.previous);
      const isBreak = thread.calls[rebuild.previous]!.turn !== thread.calls[rebuild.call]!.turn;
      const pause = isBreak ? 'a break' : 'a wait';
      return {
        ...common(ledger, rebuild),
        subject: isBreak ? 'after a break' : 'during a turn',
        message: `The cache ${life.isLogged ? '' : 'probably '}expired in ${pause} of ${formatDuration(gapMs)}, so ${formatTokens(rebuild.lost)} tokens were paid for afresh.`,
        action: expiryAction(session, savingUsd),
        details: { gapMs, cacheLifeMs: life.ms, longCacheSavingUsd: savingUsd > 0 ? savingUsd : null },
      };
    });
  },
};

/** What the log shows to have changed between the two calls. */
function causesOf({ calls }: Thread, { previous, call }: Rebuild, newSetups: ReadonlyMap<number, string>): string[] {
  const [before, after] = [calls[previous]!.fact, calls[call]!.fact];
  const differs = (field: 'model' | 'effort' | 'version') =>
    before[field] !== null && after[field] !== null && before[field] !== after[field];
  return [
    differs('model') && 'model',
    differs('effort') && 'effort',
    before.tier !== after.tier && 'speed',
    newSetups.get(call),
    differs('version') && 'agent version',
  ].filter((cause) => typeof cause === 'string');
}

/** The calls that were the first to see new tool definitions, or a new system prompt. */
function newSetupsIn({ artifacts }: Thread): Map<number, string> {
  const setups = new Map<number, string>();
  const seen = new Set<string>();
  for (const { part, seenBy } of artifacts) {
    if (part !== 'tools' && part !== 'system') continue;
    if (seen.has(part)) setups.set(seenBy, part === 'tools' ? 'tools' : 'system prompt');
    seen.add(part);
  }
  return setups;
}

export const cacheBust: Detector = {
  kind: 'cache-bust',
  detect(ledger) {
    const busts = ledger.rebuilds.filter((rebuild) => !hasExpired(ledger.thread, rebuild));
    if (busts.length === 0) return [];
    const newSetups = newSetupsIn(ledger.thread);
    return busts.map((rebuild): Detection => {
      const causes = causesOf(ledger.thread, rebuild, newSetups);
      const paid = `${formatTokens(rebuild.lost)} tokens were paid for afresh`;
      return {
        ...common(ledger, rebuild),
        subject: causes.length > 0 ? `change of ${listOf(causes)}` : 'no cause logged',
        message:
          causes.length > 0
            ? `A change of ${listOf(causes)} emptied the cache, so ${paid}.`
            : `The cache was lost for no reason that the log shows, so ${paid}.`,
        action: HAND_OVER,
        details: { causes },
      };
    });
  },
};
