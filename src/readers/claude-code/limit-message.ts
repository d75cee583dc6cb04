// Claude Code logs no percentages, but a reply that says a limit was hit names the reset:
// "Claude AI usage limit reached|1751032800", "You've hit your weekly limit · resets Nov 10, 7pm (Europe/Paris)".
import { addDays, calendarIn, HOUR_MS, isTimeZone, MINUTE_MS } from '../../model/calendar';
import type { LimitFact } from '../../model/facts';

const MONTHS = 'janfebmaraprmayjunjulaugsepoctnovdec';
const RESET = /resets?(?: at)? (?:([a-z]{3}) (\d\d?)(?:,| at) )?(\d\d?)(?::(\d\d))? ?([ap])m \(([^)]+)\)/i;
const MOST_DAYS_AHEAD = 32;

/** Null without a zone: the one that the agent ran in isn't logged. */
function resetIn(text: string, time: number): number | null {
  const seconds = /\|(\d{10})\b/.exec(text)?.[1];
  if (seconds) return Number(seconds) * 1000;
  const [, month, date, hour, minute = 0, half, zone] = RESET.exec(text) ?? [];
  if (zone === undefined || !isTimeZone(zone)) return null;
  const calendar = calendarIn(zone);
  const intoDay = ((Number(hour) % 12) + (half!.toLowerCase() === 'p' ? 12 : 0)) * HOUR_MS + Number(minute) * MINUTE_MS;
  for (let ahead = 0; ahead < MOST_DAYS_AHEAD; ahead++) {
    const day = new Date(addDays(calendar.dayOf(time), ahead));
    if (month && (MONTHS.indexOf(month.toLowerCase()) !== 3 * day.getUTCMonth() || Number(date) !== day.getUTCDate()))
      continue;
    const shown = day.getTime() + intoDay;
    const near = shown - (calendar.wallClock(shown) - shown);
    const reset = shown - (calendar.wallClock(near) - near);
    if (reset > time) return reset;
  }
  return null;
}

/** Null for any other error, such as a full context or a minute's rate limit. */
export function limitIn(
  text: string,
  time: number,
): Pick<LimitFact, 'name' | 'windowMinutes' | 'usedPercent' | 'resetsAt'> | null {
  if (!/usage limit|hit your (?:\w+ ){0,2}limit|(?:hour|session|weekly|^) ?limit reached/i.test(text)) return null;
  return {
    name: /\b(?:Opus|Sonnet)\b(?= (?:weekly )?limit)/.exec(text)?.[0] ?? null,
    windowMinutes: /weekly/i.test(text) ? 10_080 : /5-hour|session limit|\|\d{10}/i.test(text) ? 300 : null,
    usedPercent: 100,
    resetsAt: resetIn(text, time),
  };
}
