// Instants are stored, and days are made here, in one zone: the user's.
import { entryOf } from './collections';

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

const mondays = new Map<Day, Day>();
const mondayBefore = (day: Day) => addDays(day, -((new Date(day).getUTCDay() + 6) % 7));

/** The Monday of a day's week. */
export const weekOf = (day: Day): Day => entryOf(mondays, day, mondayBefore);

const months = new Map<Day, string>();
const monthIn = (day: Day) => day.slice(0, 7);

/** `2026-11` */
export const monthOf = (day: Day): string => entryOf(months, day, monthIn);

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
  const midnightOffsets = new Map<number, number>();
  const days = new Map<number, Day>();
  const quarters = new Map<number, Day>();
  const offsetOnDay = (day: number) => entryOf(midnightOffsets, day, () => offsetAt(day * DAY_MS));

  function wallClock(time: number): number {
    const day = Math.floor(time / DAY_MS);
    const offset = offsetOnDay(day);
    return time + (offset === offsetOnDay(day + 1) ? offset : offsetAt(time));
  }

  const dayNumbered = (day: number) => dayAt(day * DAY_MS);
  const dayOfQuarter = (quarter: number) =>
    entryOf(days, Math.floor(wallClock(quarter * QUARTER_HOUR_MS) / DAY_MS), dayNumbered);

  return {
    wallClock,
    dayOf: (time) => entryOf(quarters, Math.floor(time / QUARTER_HOUR_MS), dayOfQuarter),
    startOf(day) {
      const midnight = Date.parse(day);
      // Around a change of clocks, midnight can come twice or not at all.
      const candidates = [-DAY_MS, DAY_MS].map((near) => midnight - offsetAt(midnight + near));
      return Math.min(...candidates.filter((time) => wallClock(time) >= midnight));
    },
  };
}
