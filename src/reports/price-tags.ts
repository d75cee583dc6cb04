// The short lines that stand above instructions, MCP servers and fixes.
import { formatFindingKind } from '../analysis/detectors';
import type { FixEffect, FixPeriod } from '../queries/fixes';
import type { InstructionPrices, SectionPrice, ServerPrice } from '../queries/price-tags';
import { isLowerBound, derivedCost, type Cost } from '../model/cost';
import { plus } from '../model/tokens';
import { formatCost, formatDerived, formatPercent, formatTokens, plural } from '../format/units';

const UNSEEN = 'not in the logs of the last 30 days';

const size = (tokens: number) => `${formatTokens(tokens)} tokens a call`;

export const recentCost = (cost: Cost): string =>
  cost.costUsd === null ? 'cost unknown' : `${formatCost(cost)} in 30 days`;

export function fileTag({ tokens, sentTokens, isEstimated, sessions, ...cost }: InstructionPrices): string {
  if (sentTokens !== null) {
    const sent = `sent in ${plural(sessions, 'session')} at an average of ${size(sentTokens)}`;
    return `${isEstimated ? 'about ' : ''}${recentCost(cost)}, ${sent} · now ${size(tokens)}`;
  }
  if (isEstimated) return `about ${recentCost(cost)} at this size · ${size(tokens)}`;
  if (sessions === 0) return `${size(tokens)} · ${UNSEEN}`;
  return `${recentCost(cost)} · ${size(tokens)} · sent in ${plural(sessions, 'session')}`;
}

export const sectionTag = ({ tokens, isAtThisSize, ...cost }: SectionPrice): string =>
  `Section: ${cost.costUsd === null ? '' : `about ${recentCost(cost)}${isAtThisSize ? ' at this size' : ''} · `}${size(tokens)}`;

/** A server costs its definitions, which every call carries, and its results. */
export function serverTag({ logged }: ServerPrice): string {
  if (!logged) return UNSEEN;
  const { tokens, costUsd, uses, usesUsd } = logged;
  const lacksDefinitions = costUsd === null && usesUsd !== null;
  return [
    (lacksDefinitions && !isLowerBound(logged) ? '≥ ' : '') + recentCost(derivedCost(logged, plus(costUsd, usesUsd))),
    uses === 0 ? 'never called' : `called ${plural(uses, 'time')}`,
    ...(tokens === null ? [] : [size(tokens)]),
  ].join(' · ');
}

/** It is over the priced calls alone, so it lacks none of the others. */
const perCall = (stretch: FixPeriod) => formatDerived({ ...stretch, unpricedCalls: 0 }, stretch.usdPerCall);

export function fixTag({ before, after }: FixEffect): string {
  const [was, is] = [before.usdPerCall, after.usdPerCall];
  if (is === null) return `${perCall(before)} a call before this fix · no priced session since`;
  const change = was ? ` (${is < was ? '−' : '+'}${formatPercent(Math.abs(is / was - 1))})` : '';
  return `${perCall(before)} → ${perCall(after)} a call since this fix${change}`;
}

export function fixDetail({ kind, before, after }: FixEffect): string {
  if (after.usdPerCall === null)
    return 'It is too early to tell whether it helps: no session with a known cost has started since it was saved.';
  const wasted = (period: FixPeriod) => `${formatDerived(period, period.wasteUsd)} in ${plural(period.calls, 'call')}`;
  const earlier =
    before.usdPerCall === null
      ? 'No session with a known cost ran in the 30 days before.'
      : `In the 30 days before, it wasted ${wasted(before)}. Your tasks differ too, so the line may not be the only reason for a change.`;
  return `Since the line was saved, "${formatFindingKind(kind)}" has wasted ${wasted(after)}. ${earlier}`;
}
