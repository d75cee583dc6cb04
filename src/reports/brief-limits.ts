// Limits, budgets and blocks where there is room for one line: the status bar, a notice, an agent's status line.
import type { BlockView } from '../queries/limits/blocks';
import type { Allowance, BudgetView } from '../queries/limits/budgets';
import type { Limits, StatusLine } from '../queries/limits/limits';
import type { LimitView } from '../queries/limits/windows';
import {
  BUDGET_NAMES,
  budgetLeft,
  creditsLeft,
  creditsUsed,
  formatLeft,
  formatSpent,
  formatSum,
  formatUsed,
  limitLeft,
  present,
  windowName,
  type Gauge,
} from './limits';
import { formatCost, formatDerived, marked } from '../format/units';

export function budgetMessage({ period, usd, spent, usedPercent, session }: BudgetView): string {
  const subject = session
    ? `"${session.title}"`
    : ({ day: 'Today', week: 'This week' }[period as string] ?? 'This billing month');
  const reach = usedPercent! >= 100 ? 'which uses up' : `${marked(spent, formatUsed(usedPercent))} of`;
  return `${subject} has cost ${formatCost(spent)} at API prices, ${reach} your ${BUDGET_NAMES[period]} budget of ${formatSum(usd)}.`;
}

type Capped = Pick<Limits, 'limits' | 'budgets'>;

/** Each limit and budget whose use is known, fullest first, in the caller's words. */
const fullestFirst = (
  { limits, budgets }: Capped,
  ofLimit: (limit: LimitView) => string,
  ofBudget: (budget: BudgetView) => string,
): string[] =>
  [
    ...limits.map((limit) => ({ used: limit.usedPercent, text: ofLimit(limit) })),
    ...budgets.map((budget) => ({ used: budget.usedPercent, text: ofBudget(budget) })),
  ]
    .filter(({ used }) => used !== null)
    .sort((a, b) => b.used! - a.used!)
    .map(({ text }) => text);

/** `5-hour limit 55%`. An agent's status line has its own limits alone, and gives the share used, as the agent does. */
const briefLimits = (capped: Capped): string[] =>
  fullestFirst(
    capped,
    (limit) => `${windowName(limit)} limit ${formatUsed(limit.usedPercent)}`,
    ({ period, spent, usedPercent }) => `${BUDGET_NAMES[period]} budget ${marked(spent, formatUsed(usedPercent))}`,
  );

/** `Codex weekly limit 89% left`. It need not be the current session's agent, so it is named. */
export const nearestLimit = (capped: Capped): string | undefined =>
  fullestFirst(
    capped,
    (limit) => `${limit.label} ${windowName(limit)} limit ${limitLeft(limit)}`,
    (budget) => `${BUDGET_NAMES[budget.period]} budget ${budgetLeft(budget)}`,
  )[0];

/** `412 credits used, 1,088 left` */
export const briefAllowance = (allowance: Allowance): string =>
  `${creditsUsed(allowance)} credits used, ${creditsLeft(allowance)}`;

export const allowanceSentence = (allowance: Allowance): string =>
  `Copilot, from ${allowance.since} to ${allowance.until}: ${briefAllowance(allowance)}.`;

export const briefBlock = (block: BlockView): string =>
  `block ${formatCost(block)}, ${block.isEstimated ? '~' : ''}${formatLeft(block.leftMs ?? 0)} left` +
  (block.burn ? `, ${formatDerived(block.burn, block.burn.usdPerHour)}/h` : '');

/** The figure and what matters most about it. A limit never shows without its age. */
export const briefGauge = ({ kind, figure, left, details }: Gauge): string =>
  [left ?? figure, ...details.filter((_, i) => i === 0 || (kind === 'limit' && i === details.length - 1))].join(' · ');

/** What the asked session has used of the shortest window. */
export function sessionShareNote({ limits }: Limits): string | null {
  const limit = limits.find(({ sessionPercent }) => sessionPercent !== null && sessionPercent >= 1);
  return limit
    ? `By its cost, this session used about ${Math.round(limit.sessionPercent!)}% of the ${windowName(limit)} limit.`
    : null;
}

export function statusLineText(line: StatusLine): string {
  const { session, today, contextPercent, blocks } = line;
  const parts = present(
    session && formatCost(session),
    today && `${formatSpent(today)} today`,
    contextPercent !== null && `${Math.round(contextPercent)}% context`,
    ...briefLimits(line).slice(0, 2),
    ...blocks.map(briefBlock),
  );
  return parts.join(' · ') || 'Turnmeter: no usage yet';
}
