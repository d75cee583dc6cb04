// Instants are stored, and days are made here, in one zone: the user's.
import { memoized } from './memo';

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** `2026-11-03` */
export type Day = string;

export interface Calendar {
  /** The instant at which UTC's clocks show what this zone's show at `time`. */
  wallClock(time: number): number;
  dayOf(time: number): Day;
  /** The first instant of a day. */
  startOf(day: Day): number;
}

/** Every time zone's offset is a multiple of this. */
export const QUARTER_HOUR_MS = 15 * MINUTE_MS;

const dayAt = (wallClock: number): Day => new Date(wallClock).toISOString().slice(0, 10);

export const addDays = (day: Day, days: number): Day => dayAt(Date.parse(day) + days * DAY_MS);

export const daysBetween = (from: Day, to: Day): number => Math.round((Date.parse(to) - Date.parse(from)) / DAY_MS);

/** The Monday of a day's week. */
export const weekOf = memoized((day: Day): Day => addDays(day, -((new Date(day).getUTCDay() + 6) % 7)));

/** `2026-11` */
export const monthOf = memoized((day: Day): string => day.slice(0, 7));

export const isDay = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && dayAt(Date.parse(text)) === text;

export function isTimeZone(name: string): boolean {
  try {
    offsetsIn(name);
    return true;
  } catch {
    return false;
  }
}

function offsetsIn(timeZone: string | undefined): (time: number) => number {
  // Loading Intl's zone data takes longer than a whole repeat query, and the machine's own zone doesn't need it.
  if (timeZone === undefined) return (time) => -new Date(time).getTimezoneOffset() * MINUTE_MS;
  const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  return (time) => {
    const [, sign, hours = 0, minutes = 0] = /GMT(?:([+-])(\d\d):(\d\d))?/.exec(format.format(time)) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS);
  };
}

/** Without a zone, the machine's. */
export function calendarIn(timeZone?: string): Calendar {
  const offsetAt = offsetsIn(timeZone);
  const offsetOnDay = memoized((day: number) => offsetAt(day * DAY_MS));

  function wallClock(time: number): number {
    const day = Math.floor(time / DAY_MS);
    const offset = offsetOnDay(day);
    return time + (offset === offsetOnDay(day + 1) ? offset : offsetAt(time));
  }

  const dayNumbered = memoized((day: number) => dayAt(day * DAY_MS));
  const dayOfQuarter = memoized((quarter: number) =>
    dayNumbered(Math.floor(wallClock(quarter * QUARTER_HOUR_MS) / DAY_MS)),
  );

  return {
    wallClock,
    dayOf: (time) => dayOfQuarter(Math.floor(time / QUARTER_HOUR_MS)),
    startOf(day) {
      const midnight = Date.parse(day);
      // Around a change of clocks, midnight can come twice or not at all.
      const candidates = [-DAY_MS, DAY_MS].map((near) => midnight - offsetAt(midnight + near));
      return Math.min(...candidates.filter((time) => wallClock(time) >= midnight));
    },
  };
}
