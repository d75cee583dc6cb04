import { listOf } from '../../format/text';
import { formatTokens, plural } from '../../format/units';
import { isBaseline, type Session, type Thread } from '../../model/session';
import { sumOf } from '../../model/tokens';
import type { Ledger } from '../attribution/ledger';
import type { Rebuild } from '../attribution/rebuilds';
import { hasExpired, rebuildFinding } from './cache-expired';
import { compactAction, HAND_OVER, defineDetector, type Detection } from './detector';

/** By call: that it was the first to be sent new tool definitions, or a new system prompt. */
function newSetupsIn({ contextPieces, marks, calls }: Thread): Map<number, string> {
  const setups = new Map<number, string>();
  const hashes = new Map<string | null, number | null>();
  for (const { part, hash, seenBy } of contextPieces.filter(isBaseline)) {
    if (hashes.has(part) && hashes.get(part) !== hash) setups.set(seenBy, part === 'tools' ? 'tools' : 'system prompt');
    hashes.set(part, hash);
  }
  const told = new Map(
    marks.filter(({ fact }) => fact.kind === 'cache-miss').map(({ fact }) => [fact.target, fact.label]),
  );
  for (const [call, { fact }] of calls.entries()) if (told.has(fact.id)) setups.set(call, told.get(fact.id)!);
  return setups;
}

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

/** Vendors evict at will, which no user can prevent. So these are one piece of advice, and no waste. */
function unexplained(ledger: Ledger, rebuilds: readonly Rebuild[], session: Session): Detection {
  const { call, time, evidence } = rebuildFinding(
    ledger,
    rebuilds.reduce((most, rebuild) => (rebuild.lost > most.lost ? rebuild : most)),
  );
  const tokens = sumOf(rebuilds, ({ lost }) => lost);
  const { calls } = ledger.thread;
  // Losses that come with prompts point to something in the agent's set-up that changes at each one.
  const atPrompts = rebuilds.filter((rebuild) => calls[rebuild.previous]!.turn !== calls[rebuild.call]!.turn).length;
  const when = atPrompts > 1 ? ` (${atPrompts} at a new prompt)` : '';
  const often = rebuilds.length > 1 ? ` ${plural(rebuilds.length, 'time')}${when}` : '';
  return {
    call,
    time,
    evidence,
    tokens,
    subject: 'no cause logged',
    message: `The cache was lost${often} for no reason that the log shows, so ${formatTokens(tokens)} tokens were paid for afresh.`,
    shownUsd: sumOf(rebuilds, (rebuild) => ledger.prices[rebuild.call]?.rebuildUsd ?? null),
    action: compactAction(session, 'between tasks: a shorter context is cheaper to rebuild'),
    details: { causes: [], rebuilds: rebuilds.length, atPrompts },
  };
}

export const cacheBust = defineDetector({
  kind: 'cache-bust',
  label: 'Lost cache',
  detect(ledger, session) {
    const busts = ledger.rebuilds.filter((rebuild) => !hasExpired(ledger.thread, rebuild));
    if (busts.length === 0) return [];
    const newSetups = newSetupsIn(ledger.thread);
    const withoutCause = busts.filter((rebuild) => causesOf(ledger.thread, rebuild, newSetups).length === 0);
    const explained = busts.flatMap((rebuild): Detection | [] => {
      const causes = causesOf(ledger.thread, rebuild, newSetups);
      if (causes.length === 0) return [];
      return {
        ...rebuildFinding(ledger, rebuild),
        subject: `change of ${listOf(causes)}`,
        message: `A change of ${listOf(causes)} emptied the cache, so ${formatTokens(rebuild.lost)} tokens were paid for afresh.`,
        action: { ...HAND_OVER, label: 'Copy a hand-over prompt, to make such changes in a new session' },
        details: { causes, rebuilds: 1 },
      };
    });
    return withoutCause.length > 0 ? [...explained, unexplained(ledger, withoutCause, session)] : explained;
  },
});
