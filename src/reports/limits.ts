// One wording of limits, blocks, plans and budgets for the status bar, the tree and the command line.
import type { BlockView } from '../queries/limits/blocks';
import type { Allowance, BudgetView, PlanView } from '../queries/limits/budgets';
import type { Limits } from '../queries/limits/limits';
import type { LimitView } from '../queries/limits/windows';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../model/calendar';
import { isLowerBound } from '../model/cost';
import { SPEND_LIMIT } from '../model/facts';
import { totalTokens } from '../model/tokens';
import type { Usage } from '../model/totals';
import { formatCreditCount, formatCredits } from './metrics';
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
  readonly kind: 'limit' | 'block' | 'plan' | 'budget' | 'allowance';
  /** The same from one answer to the next. */
  readonly id: string;
  readonly label: string;
  /** What has been used. */
  readonly figure: string;
  /** What remains, where that is known. It leads where there is little room. */
  readonly left?: string;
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

export function windowName({ windowMs: ms, name }: LimitView): string {
  if (ms === null) return name === SPEND_LIMIT ? 'spend' : 'usage';
  if (ms === 7 * DAY_MS) return 'weekly';
  return ms % DAY_MS === 0 ? `${ms / DAY_MS}-day` : ms < HOUR_MS ? `${ms / MINUTE_MS}-minute` : `${ms / HOUR_MS}-hour`;
}

export const BUDGET_NAMES = { session: 'session', day: 'daily', week: 'weekly', month: 'monthly' };

const dayName = (wallClock: number, form: Intl.DateTimeFormatOptions) =>
  new Date(wallClock).toLocaleDateString('en-US', { ...form, timeZone: 'UTC' });

/** `14:20` today, `Thu 14:20` in the next six days, and `Feb 1 14:20` later. */
function formatReset(wallClock: number, inMs: number): string {
  const clock = formatWallClock(wallClock).slice(-5);
  const days = Math.floor(wallClock / DAY_MS) - Math.floor((wallClock - inMs) / DAY_MS);
  if (days === 0) return clock;
  return `${dayName(wallClock, days < 7 ? { weekday: 'short' } : { month: 'short', day: 'numeric' })} ${clock}`;
}

/** `89% left`, or dollars where the vendor tells them. */
export function limitLeft({ usedPercent, leftUsd }: LimitView): string | undefined {
  if (usedPercent === null) return undefined;
  return `${leftUsd === undefined ? `${Math.max(0, 100 - Math.floor(usedPercent))}%` : formatUsd(leftUsd)} left`;
}

const tillReset = ({ resetsAtWallClock, resetsInMs }: LimitView): string =>
  resetsInMs === null ? '' : ` till ${formatReset(resetsAtWallClock!, resetsInMs)}`;

/** `$0.55 left` or `$0.35 over`. Where more may have been spent, less may be left. */
function leftOrOver(left: number, format: (amount: number) => string, isLowerBound: boolean): string {
  if (left < 0) return `${isLowerBound ? '≥ ' : ''}${format(-left)} over`;
  return `${isLowerBound ? '≤ ' : ''}${format(left)} left`;
}

export const budgetLeft = ({ usd, spent }: BudgetView): string | undefined =>
  spent.costUsd === null ? undefined : leftOrOver(usd - spent.costUsd, formatUsd, isLowerBound(spent));

export const creditsUsed = ({ used, isLowerBound }: Allowance): string =>
  (isLowerBound ? '≥ ' : '') + formatCreditCount(used);

export const creditsLeft = ({ left, isLowerBound }: Allowance): string =>
  leftOrOver(left, formatCreditCount, isLowerBound);

function limitGauge(limit: LimitView): Gauge {
  const { label, usedPercent, ageMs, resetsInMs, fullInMs, source, plan } = limit;
  const left = limitLeft(limit);
  const age = ageMs < MINUTE_MS ? 'just now' : `${formatDuration(ageMs)} ago`;
  return {
    kind: 'limit',
    id: `${limit.agent} ${limit.home} ${limit.windowMs} ${limit.name}`,
    label: `${label} ${windowName(limit)} limit`,
    figure: formatUsed(usedPercent),
    left: left && left + tillReset(limit),
    details: present(
      usedPercent === null && 'reset since',
      fullInMs !== null && `full in ${formatLeft(fullInMs)}`,
      resetsInMs !== null && `resets in ${formatLeft(resetsInMs)}`,
      `read ${age}`,
    ),
    notes: present(
      usedPercent !== null && `${formatUsed(usedPercent)} is used.`,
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
    label: `${block.label} 5-hour block`,
    figure: formatCost(block),
    details: present(
      leftMs !== null && `${isEstimated ? 'about ' : ''}${formatLeft(leftMs)} left`,
      burn && `${formatDerived(burn, burn.usdPerHour)} an hour`,
    ),
    notes: present(
      `${formatBlockSpan(block)}, ${isEstimated ? 'estimated from its first call' : 'from the logged reset'}: ${formatTokens(totalTokens(block.tokens))} tokens so far.`,
      'A block is one of the five-hour periods in which some subscriptions limit your use.',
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

function budgetGauge(budget: BudgetView): Gauge {
  const { period, usd, spent, usedPercent, projectedUsd, days, session } = budget;
  return {
    kind: 'budget',
    id: session?.key ?? period,
    days,
    label: `${capitalised(BUDGET_NAMES[period])} budget`,
    figure: marked(spent, formatUsed(usedPercent)),
    left: budgetLeft(budget),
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

function allowanceGauge(allowance: Allowance): Gauge {
  const { credits, used, left, since, until, isLowerBound } = allowance;
  const usedPercent = (100 * used) / credits;
  return {
    kind: 'allowance',
    id: 'credits',
    label: 'Copilot this month',
    figure: (isLowerBound ? '≥ ' : '') + formatUsed(usedPercent),
    left: leftOrOver(left, (amount) => `${formatCreditCount(amount)} credits`, isLowerBound),
    details: [`${creditsUsed(allowance)} of ${formatCreditCount(credits)} used`],
    notes: present(
      `From ${since} to ${until}, as far as the logs on this machine show.`,
      isLowerBound && 'Some calls log no credits, so more may have been used.',
    ),
    isWarning: usedPercent >= WARNING_PERCENT,
  };
}

export const gaugesOf = ({ limits, allowance, blocks, plans, budgets }: Limits): Gauge[] => [
  ...limits.map(limitGauge),
  ...(allowance ? [allowanceGauge(allowance)] : []),
  ...budgets.map(budgetGauge),
  ...blocks.map(blockGauge),
  ...plans.map(planGauge),
];
