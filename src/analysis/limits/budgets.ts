// The rules of budgets and plans. Their periods follow the user's calendar.
import { addDays, DAY_MS, weekOf, type Calendar, type Day } from '../../model/calendar';
import { derivedCost, type Cost } from '../../model/cost';

export const BUDGET_PERIODS = ['session', 'day', 'week', 'month'] as const;
export type BudgetPeriod = (typeof BUDGET_PERIODS)[number];

/** Both days are included, so it filters for itself. */
export interface DayRange {
  readonly since: Day;
  readonly until: Day;
}

/** Before its third day, a period says too little about its end. */
const EARLIEST_PROJECTION_MS = 2 * DAY_MS;

const ALERT_PERCENTS = [100, 80];

export const weekAround = (day: Day): DayRange => ({ since: weekOf(day), until: addDays(weekOf(day), 6) });

/** A renewal day that a month lacks falls on its last day. */
export function billingMonthAround(day: Day, renewalDay: number): DayRange {
  const date = new Date(day);
  function renewal(monthsOn: number): Day {
    const [year, month] = [date.getUTCFullYear(), date.getUTCMonth() + monthsOn];
    return new Date(Math.min(Date.UTC(year, month, renewalDay), Date.UTC(year, month + 1, 0)))
      .toISOString()
      .slice(0, 10);
  }
  const first = day >= renewal(0) ? 0 : -1;
  return { since: renewal(first), until: addDays(renewal(first + 1), -1) };
}

/** What a period will have cost, if the rest of it goes like the time so far. */
export function projected(
  usd: number | null,
  { since, until }: DayRange,
  calendar: Calendar,
  now: number,
): number | null {
  const start = calendar.startOf(since);
  if (usd === null || now - start < EARLIEST_PROJECTION_MS) return null;
  return (usd * (calendar.startOf(addDays(until, 1)) - start)) / (now - start);
}

type Renewing = { readonly renewalDay?: number };

/** The day on which the monthly budget's period starts. */
export const monthStartIn = ({ budgets, plans }: { budgets: Renewing; plans: readonly Renewing[] }): number =>
  budgets.renewalDay ?? plans[0]?.renewalDay ?? 1;

export interface BudgetUse {
  readonly usd: number;
  readonly spent: Cost;
  /** Null where no call has a price. */
  readonly usedPercent: number | null;
}

export function budgetUse(usd: number, cost: Cost): BudgetUse {
  const spent = derivedCost(cost, cost.costUsd ?? (cost.unpricedCalls > 0 ? null : 0));
  // Sums of cents fall a hair short in binary, and $8 of $10 must be 80%.
  const usedPercent = spent.costUsd === null ? null : Number(((100 * spent.costUsd) / usd).toFixed(6));
  return { usd, spent, usedPercent };
}

/** The highest percentage that it has passed, of those at which the user is told. */
export const alertPercentOf = ({ usedPercent }: BudgetUse): number | undefined =>
  ALERT_PERCENTS.find((percent) => (usedPercent ?? 0) >= percent);
