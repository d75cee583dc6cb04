import { addDays, daysBetween, type Day } from '../model/calendar';
import { groupBy } from '../model/collections';
import type { History } from './history';
import type { Selection } from './selection';
import { PERIOD_KEYS } from './groups';
import { bucketsIn } from './totals';

/** More bars than this are too thin to point at. */
const MOST_BARS = 100;

export type Unit = keyof typeof PERIOD_KEYS;

/** One bar of a chart over time. Its days lie within the span, so they filter for just that bar. */
export interface Period {
  /** As `summary` names it. */
  readonly key: string;
  readonly since: Day;
  readonly until: Day;
}

/** Cuts a selection's span into days or, if it is long, into weeks or months. */
export function periodsOf(history: History, { sessions, since, until }: Selection, mostBars = MOST_BARS) {
  const times = bucketsIn(sessions).values(({ time }) => time);
  const ends =
    times.length === 0 ? [] : [times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b))];
  const active = ends.map((time) => history.calendar.dayOf(time));
  const today = history.calendar.dayOf(history.now());
  const first = since ?? active[0] ?? until ?? today;
  const last = until ?? [first, active.at(-1) ?? first, since ? today : first].sort().at(-1)!;
  const days = daysBetween(first, last) + 1;
  const unit: Unit = days <= mostBars ? 'day' : days <= mostBars * 7 ? 'week' : 'month';
  const keyOfDay = PERIOD_KEYS[unit];
  const everyDay = Array.from({ length: days }, (_, i) => addDays(first, i));
  const periods = [...groupBy(everyDay, keyOfDay)].map(([key, within]): Period => ({
    key,
    since: within[0]!,
    until: within.at(-1)!,
  }));
  return { unit, periods, first, days, keyOf: (time: number) => keyOfDay(history.calendar.dayOf(time)) };
}
