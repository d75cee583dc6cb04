// A limit's percentage is only ever the vendor's own: nothing here guesses an allowance.
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../model/calendar';
import { groupBy } from '../../model/collections';
import { SPEND_LIMIT, type LimitFact } from '../../model/facts';
import type { Session } from '../../model/session';

export type LimitReading = Readonly<
  Pick<LimitFact, 'time' | 'name' | 'windowMinutes' | 'usedPercent' | 'resetsAt' | 'plan'>
>;

/** A status line can tell the dollars too. */
type PricedReading = LimitReading & { readonly leftUsd?: number };

/** A window's newest reading, as it stands at some time. */
export interface Limit extends Omit<PricedReading, 'usedPercent'> {
  /** Null after the reset: what was used since is unknown. */
  readonly usedPercent: number | null;
  /** When it fills at its recent pace, if that is before the reset. */
  readonly fullAt: number | null;
}

export const FIVE_HOURS_MS = 5 * HOUR_MS;
/** Some agents log the seconds left, so one reset comes out a little different each time. */
export const SAME_RESET_MS = 5 * MINUTE_MS;
const SHORTEST_TREND_MS = 10 * MINUTE_MS;
/** A busy hour says little about a week, so a long window's trend takes this long, or rises this many points. */
const LONG_TREND = { ms: 6 * HOUR_MS, points: 10 };

/** Codex has logged five hours as 299 minutes. */
export const windowMs = ({ windowMinutes: minutes }: Pick<LimitReading, 'windowMinutes'>): number | null =>
  minutes === null ? null : minutes < 60 ? minutes * MINUTE_MS : Math.round(minutes / 60) * HOUR_MS;

/** No window resets later than its own length after a reading, so a time that says so is dropped. */
export function withinWindow(reading: LimitReading): LimitReading {
  const latest = reading.time + (windowMs(reading) ?? Infinity) + SAME_RESET_MS;
  return (reading.resetsAt ?? 0) > latest ? { ...reading, resetsAt: null } : reading;
}

const byWindow = (readings: readonly LimitReading[]) => [
  ...groupBy(
    readings.toSorted((a, b) => a.time - b.time || a.usedPercent - b.usedPercent),
    (reading) => `${windowMs(reading)} ${reading.name}`,
  ).values(),
];

const isSameReset = (a: LimitReading, b: LimitReading) =>
  Math.abs((a.resetsAt ?? 0) - (b.resetsAt ?? 0)) < SAME_RESET_MS;

/** Enough for blocks and trends: per window, a reading every ten minutes, and the last before each reset. */
export const thinned = (readings: readonly LimitReading[]): LimitReading[] =>
  byWindow(readings).flatMap((own) => {
    let keptAt = -Infinity;
    return own.filter((reading, i) => {
      const next = own[i + 1];
      if (reading.time - keptAt < SHORTEST_TREND_MS && next && isSameReset(reading, next)) return false;
      keptAt = reading.time;
      return true;
    });
  });

const LIMIT_HIT = { name: null, windowMinutes: null, usedPercent: 100, resetsAt: null, plan: null };

function readingOf({ time, name, windowMinutes, usedPercent, resetsAt, plan }: LimitFact): LimitReading {
  return { time, name, windowMinutes, usedPercent, resetsAt, plan };
}

/** A session's logged readings. With none, a message that a limit was hit stands in. */
export function readingsOf({ limits, threads }: Session): LimitReading[] {
  if (limits.length > 0) return thinned(limits.filter(({ inherited }) => !inherited).map(readingOf));
  const hits = threads.flatMap(({ marks }) =>
    marks.filter(({ fact }) => fact.kind === 'api-error' && fact.label === 'limit'),
  );
  return thinned(hits.map(({ fact: { time } }) => ({ time, ...LIMIT_HIT })));
}

function fullAt(readings: readonly LimitReading[], newest: LimitReading): number | null {
  const isLong = newest.name === SPEND_LIMIT || (windowMs(newest) ?? 0) > DAY_MS;
  const longest = isLong ? DAY_MS : HOUR_MS;
  const earlier = readings.find((reading) => newest.time - reading.time <= longest && isSameReset(reading, newest));
  if (!earlier || newest.resetsAt === null || newest.time - earlier.time < SHORTEST_TREND_MS) return null;
  const [rise, left] = [newest.usedPercent - earlier.usedPercent, 100 - newest.usedPercent];
  if (isLong && newest.time - earlier.time < LONG_TREND.ms && rise < LONG_TREND.points) return null;
  const time = newest.time + ((newest.time - earlier.time) * left) / rise;
  return rise > 0 && left > 0 && time < newest.resetsAt ? time : null;
}

/** The limits of one account, shortest window first. */
export function limitsAt(readings: readonly LimitReading[], now: number): Limit[] {
  return byWindow(readings)
    .map((own) => {
      const newest = own.at(-1)!;
      const isReset = now >= (newest.resetsAt ?? newest.time + (windowMs(newest) ?? FIVE_HOURS_MS));
      const full = isReset ? null : fullAt(own, newest);
      // A forecast whose time has passed with no new reading was wrong: the work stopped.
      return {
        ...newest,
        usedPercent: isReset ? null : newest.usedPercent,
        fullAt: full !== null && full > now ? full : null,
      };
    })
    .sort((a, b) => (a.windowMinutes ?? 0) - (b.windowMinutes ?? 0));
}

/** An idle session hands in its last figures again and again. A lasting fall is real: the plan has grown. */
export function isNews(
  { windowMinutes, time, resetsAt, usedPercent }: LimitReading,
  known: readonly LimitReading[],
): boolean {
  const last = known.findLast((reading) => reading.windowMinutes === windowMinutes);
  if (resetsAt !== null && resetsAt <= time) return false;
  if (!last) return true;
  const isBehind = resetsAt === last.resetsAt && usedPercent < last.usedPercent && time - last.time < HOUR_MS;
  return time > last.time && !isBehind;
}
