// The current session's context and cache, in the status bar's words.
import { formatCost, formatPercent, formatTokens, formatUsd, UNKNOWN } from '../../format/units';
import type { CurrentSession } from '../../queries/status';
import { formatLeft } from '../../reports/limits';
import type { TooltipRow } from '../literal';

const contextFill = ({ contextTokens, contextWindow }: CurrentSession) =>
  contextTokens === null || contextWindow === null ? null : formatPercent(contextTokens / contextWindow);

const warmFor = ({ cache }: CurrentSession, now: number) =>
  cache && cache.expiresAt > now ? formatLeft(cache.expiresAt - now) : null;

export const briefContext = (current: CurrentSession): string =>
  `${contextFill(current) ?? formatTokens(current.contextTokens)} context`;

export function briefCache(current: CurrentSession, now: number): string | null {
  const left = warmFor(current, now);
  return current.cache && `cache ${left === null ? 'cold' : (current.cache.isCertain ? '' : '~') + left}`;
}

export function briefNextPrompt(current: CurrentSession, now: number): string | null {
  const { nextPrompt } = current;
  return nextPrompt && `${formatUsd(warmFor(current, now) ? nextPrompt.warmUsd : nextPrompt.coldUsd)} next`;
}

function cacheFigures(current: CurrentSession, now: number): TooltipRow[] {
  const { cache, nextPrompt } = current;
  const left = warmFor(current, now);
  const state = `${cache?.isCertain ? '' : 'probably '}${left ? `warm for ${left}` : 'expired'}`;
  const costs: TooltipRow[] = !nextPrompt
    ? []
    : left
      ? [
          ['Next prompt, while cached', `from ${formatUsd(nextPrompt.warmUsd)}`],
          ['Next prompt, once the cache expires', `from ${formatUsd(nextPrompt.coldUsd)}`],
        ]
      : [['Next prompt', `from ${formatUsd(nextPrompt.coldUsd)}`]];
  return cache ? [['Cache', state], ...costs] : costs;
}

export function sessionFigures(current: CurrentSession, now: number): TooltipRow[] {
  const { session, model, contextTokens, contextWindow } = current;
  const fill = contextFill(current);
  return [
    [current.pinned ? 'Pinned session' : 'This session', formatCost(session.cost)],
    [session.agentName, model ?? UNKNOWN],
    ['Tokens', formatTokens(session.metrics.totalTokens)],
    ['Context', formatTokens(contextTokens) + (fill ? ` of ${formatTokens(contextWindow)} (${fill})` : '')],
    ...cacheFigures(current, now),
  ];
}
