// What a session's long context cost it, for its grade.
import { callsOf, spendOf, type Session } from '../../model/session';
import { contextTokens, sumOf } from '../../model/tokens';
import type { SessionTrace } from '../../model/trace';
import type { PriceBook } from '../../pricing';
import { recordedThread, tariffsIn } from '../savings/calls';
import { capping } from '../savings/compaction';
import { isConversationCall } from './ending';
import { THRESHOLDS } from './thresholds';

const { compactAtTokens } = THRESHOLDS.health;

/** Null unless every call has a price, as a share of only the priced ones would be overstated. */
export const fullCostOf = (session: Session): number | null =>
  callsOf(session).some((call) => call.costUsd === null && isConversationCall(call))
    ? null
    : (sumOf(spendOf(session), ({ costUsd }) => costUsd) ?? 0);

/**
 * The share of the cost that a cap would have saved if every compaction had gone badly. It starts from what was recorded,
 * and takes nothing from other sessions or today's settings. Null if the context passed the cap and can't be replayed.
 */
export function avoidableShareOf(session: Session, trace: SessionTrace, prices: PriceBook): number | null {
  const long = trace.threads.filter(({ calls }) =>
    calls.some((call) => call.kind === 'step' && contextTokens(call) > compactAtTokens),
  );
  if (long.length === 0) return 0;
  const { settings = {} } = session.agent;
  const cap = capping(compactAtTokens, { settings, figures: settings.compaction?.figures ?? null });
  const costUsd = fullCostOf(session);
  if (!cap || costUsd === null) return null;
  const tariffOf = tariffsIn(prices, session.endedAt);
  const threads = long.map((thread) => recordedThread(session.key, thread, { tariffOf }));
  // A logged cost says nothing of what a shorter call would have cost.
  if (threads.some(({ usd, leftOut }) => leftOut.usd > usd)) return null;
  const savedUsd = threads.reduce((sum, thread) => sum + thread.usd - cap.apply(thread, 'low').usd, 0);
  return savedUsd > 0 ? savedUsd / costUsd : 0;
}
