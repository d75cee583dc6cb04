import { limitsAt, windowMs, type Limit } from '../../analysis/limits/readings';
import { DAY_MS } from '../../model/calendar';
import { distinct } from '../../model/collections';
import { SPEND_LIMIT } from '../../model/facts';
import type { SessionKey } from '../../model/session';
import { sumOf } from '../../model/tokens';
import type { TotalsHistory } from '../history';
import { endOf } from '../../rollups';
import type { Account } from './accounts';
import { coarseSlices, slotOf } from './slices';

/** A window that hasn't been heard of for so long is no longer worth a row. */
const FORGOTTEN_MS = 14 * DAY_MS;

export type LimitView = ReturnType<typeof limitsOf>[number];

/** About how many of its percentage points the asked session used, going by its share of local cost. */
function sessionPercent({ sessions }: Account, limit: Limit, key: SessionKey | undefined): number | null {
  const length = windowMs(limit);
  if (limit.usedPercent === null || limit.resetsAt === null || length === null) return null;
  if (!sessions.some((session) => session.key === key)) return null;
  const start = limit.resetsAt - length;
  const recent = sessions.filter((other) => endOf(other) >= start);
  const within = coarseSlices(recent).filter(({ time }) => slotOf(time) >= slotOf(start));
  const all = sumOf(within, ({ costUsd }) => costUsd);
  const own = sumOf(within, (slice) => (slice.key === key ? slice.costUsd : null));
  return all && own !== null ? (limit.usedPercent * own) / all : null;
}

/** A full limit holds only until the agent is answered again. One with a name, such as Opus, must be answered by that model. */
function isLifted({ sessions }: Account, { time, name, usedPercent }: Limit): boolean {
  if (name === SPEND_LIMIT || (usedPercent ?? 0) < 100) return false;
  return coarseSlices(sessions.filter((session) => endOf(session) > time)).some(
    (slice) => slice.time > time && slice.model.includes(name?.toLowerCase() ?? ''),
  );
}

/** The newest reading of each of an account's windows. */
export function limitsOf(history: TotalsHistory, account: Account, session?: SessionKey) {
  const { agent, home, label, readings } = account;
  const now = history.now();
  const limits = limitsAt(readings, now).filter(
    (limit) =>
      (limit.usedPercent !== null || (limit.windowMinutes !== null && now - limit.time < FORGOTTEN_MS)) &&
      !isLifted(account, limit),
  );
  const names = distinct(limits.flatMap(({ name }) => (name === null || name === SPEND_LIMIT ? [] : name)));
  return limits.map((limit) => ({
    ...limit,
    agent,
    home,
    label: names.length > 1 && names.includes(limit.name ?? '') ? `${label} (${limit.name})` : label,
    source: account.statusLineTimes.has(limit.time) ? 'status line' : 'log',
    windowMs: windowMs(limit),
    ageMs: Math.max(0, now - limit.time),
    resetsInMs: limit.resetsAt !== null && limit.resetsAt > now ? limit.resetsAt - now : null,
    resetsAtWallClock: limit.resetsAt === null ? null : history.calendar.wallClock(limit.resetsAt),
    fullInMs: limit.fullAt === null ? null : limit.fullAt - now,
    sessionPercent: sessionPercent(account, limit, session),
  }));
}
