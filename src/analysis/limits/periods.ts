// The periods that budgets and plans run over, in the user's calendar.
import { addDays, DAY_MS, weekOf, type Calendar, type Day } from '../../model/calendar';

/** Both days are included, so it filters for itself. */
export interface Period {
  readonly since: Day;
  readonly until: Day;
}

/** Before its third day, a period says too little about its end. */
const EARLIEST_PROJECTION_MS = 2 * DAY_MS;

export const weekAround = (day: Day): Period => ({ since: weekOf(day), until: addDays(weekOf(day), 6) });

/** A renewal day that a month lacks falls on its last day. */
export function billingMonthAround(day: Day, renewalDay: number): Period {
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
  { since, until }: Period,
  calendar: Calendar,
  now: number,
): number | null {
  const start = calendar.startOf(since);
  if (usd === null || now - start < EARLIEST_PROJECTION_MS) return null;
  return (usd * (calendar.startOf(addDays(until, 1)) - start)) / (now - start);
}
