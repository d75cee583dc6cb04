// One wording of limits, blocks, plans and budgets for the status bar, the tree and the command line.
import type { BlockView } from '../queries/limits/blocks';
import type { BudgetView, PlanView } from '../queries/limits/budgets';
import type { Limits } from '../queries/limits/limits';
import type { LimitView } from '../queries/limits/windows';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../model/calendar';
import { totalTokens } from '../model/tokens';
import type { Usage } from '../model/totals';
import { formatCredits } from './metrics';
import {
  API_PRICES_NOTE,
  costCaveat,
  formatCost,
  formatDerived,
  formatDuration,
  formatTokens,
  formatUsd,
  formatWallClock,
  marked,
  UNKNOWN,
} from '../format/units';
import { capitalised } from '../format/text';

/** A limit, block, plan or budget in words. */
export interface Gauge {
  readonly kind: 'limit' | 'block' | 'plan' | 'budget';
  /** The same from one answer to the next. */
  readonly id: string;
  readonly label: string;
  readonly figure: string;
  /** A few words each, to follow the figure. The first matters most. */
  readonly details: readonly string[];
  /** Whole sentences. */
  readonly notes: readonly string[];
  readonly isWarning: boolean;
  /** Where all agents' sessions on some days are behind the figure. */
  readonly days?: BudgetView['days'];
}

const WARNING_PERCENT = 80;

export const present = (...parts: (string | null | false | undefined)[]) => parts.flatMap((part) => part || []);

/** A period's cost. One with no calls is known to have cost nothing. */
export const formatSpent = (usage: Usage): string =>
  formatDerived(usage, usage.costUsd ?? (usage.calls === 0 ? 0 : null));

/** Rounded down, so that 100% means full. */
export const formatUsed = (percent: number | null) => (percent === null ? UNKNOWN : `${Math.floor(percent)}%`);

/** `$200`, `$19.99`: a sum that the user chose. */
export const formatSum = (usd: number) => formatUsd(usd).replace(/\.00$/, '');

/** Rounded up to the minute, since that is how often it is drawn. */
export const formatLeft = (ms: number): string => formatDuration(Math.ceil(ms / MINUTE_MS) * MINUTE_MS);

export const formatBlockSpan = ({ startWallClock, endWallClock }: BlockView): string =>
  `${formatWallClock(startWallClock)}–${formatWallClock(endWallClock).slice(-5)}`;

export function windowName({ windowMs: ms }: LimitView): string {
  if (ms === null) return 'usage';
  if (ms === 7 * DAY_MS) return 'weekly';
  return ms % DAY_MS === 0 ? `${ms / DAY_MS}-day` : ms < HOUR_MS ? `${ms / MINUTE_MS}-minute` : `${ms / HOUR_MS}-hour`;
}

export const BUDGET_NAMES = { session: 'session', day: 'daily', week: 'weekly', month: 'monthly' };

function limitGauge(limit: LimitView): Gauge {
  const { label, usedPercent, ageMs, resetsInMs, fullInMs, source, plan } = limit;
  const age = ageMs < MINUTE_MS ? 'just now' : `${formatDuration(ageMs)} ago`;
  return {
    kind: 'limit',
    id: `${limit.agent} ${limit.home} ${limit.windowMs} ${limit.name}`,
    label: `${label} ${windowName(limit)} limit`,
    figure: formatUsed(usedPercent),
    details: present(
      usedPercent === null && 'reset since',
      fullInMs !== null && `full in ${formatLeft(fullInMs)}`,
      resetsInMs !== null && `resets in ${formatLeft(resetsInMs)}`,
      `read ${age}`,
    ),
    notes: present(
      `The vendor's own figure${plan ? ` for the ${plan} plan` : ''}, from the agent's ${source}.`,
      usedPercent === null && 'The window has reset, and what was used since is unknown.',
      fullInMs !== null && 'At the recent pace it fills before it resets.',
    ),
    isWarning: fullInMs !== null || (usedPercent ?? 0) >= WARNING_PERCENT,
  };
}

function blockGauge(block: BlockView): Gauge {
  const { burn, leftMs, isEstimated } = block;
  return {
    kind: 'block',
    id: `${block.agent} ${block.home}`,
    label: `${block.label} block`,
    figure: formatCost(block),
    details: present(
      leftMs !== null && `${isEstimated ? 'about ' : ''}${formatLeft(leftMs)} left`,
      burn && `${formatDerived(burn, burn.usdPerHour)} an hour`,
    ),
    notes: present(
      `${formatBlockSpan(block)}, ${isEstimated ? 'estimated from its first call' : 'from the logged reset'}: ${formatTokens(totalTokens(block.tokens))} tokens so far.`,
      burn && `At the last half hour's rate it ends at ${formatDerived(block, burn.projectedUsd)}.`,
      costCaveat(block),
      API_PRICES_NOTE,
    ),
    isWarning: false,
  };
}

function planGauge({ agents, label, usd, since, until, totals, projectedUsd }: PlanView): Gauge {
  const { creditsUsd, costUsd, calls } = totals;
  const onPlan = usd === null ? '' : ` on a ${formatSum(usd)} plan`;
  const unbilled = creditsUsd === null ? 0 : costUsd! - creditsUsd;
  return {
    kind: 'plan',
    id: agents.join(),
    label: `${label} this month`,
    figure: formatCredits(totals) ?? formatSpent(totals),
    details: present(
      (creditsUsd === null ? 'at API prices' : formatUsd(creditsUsd)) + onPlan,
      unbilled >= 0.005 && `${formatDerived(totals, unbilled)} more at API prices`,
      projectedUsd !== null && `heading for ${formatDerived(totals, projectedUsd)}`,
    ),
    notes: present(
      `From ${since} to ${until}.`,
      creditsUsd !== null && 'Credits are what the vendor billed.',
      calls > 0 && costCaveat(totals),
    ),
    isWarning: false,
  };
}

function budgetGauge({ period, usd, spent, usedPercent, projectedUsd, days, session }: BudgetView): Gauge {
  return {
    kind: 'budget',
    id: session?.key ?? period,
    days,
    label: `${capitalised(BUDGET_NAMES[period])} budget`,
    figure: marked(spent, formatUsed(usedPercent)),
    details: present(
      `${formatCost(spent)} of ${formatSum(usd)}`,
      projectedUsd !== null && `heading for ${formatDerived(spent, projectedUsd)}`,
      session?.title,
    ),
    notes: present(
      days && (period === 'day' ? 'Today, over all agents.' : `From ${days.since} to ${days.until}, over all agents.`),
      costCaveat(spent),
      API_PRICES_NOTE,
    ),
    isWarning: (usedPercent ?? 0) >= WARNING_PERCENT,
  };
}

export const gaugesOf = ({ limits, blocks, plans, budgets }: Limits): Gauge[] => [
  ...limits.map(limitGauge),
  ...budgets.map(budgetGauge),
  ...blocks.map(blockGauge),
  ...plans.map(planGauge),
];
