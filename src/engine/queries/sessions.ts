import { assess, type Assessment } from '../../analysis/quality/assessment';
import type { SessionRow } from '../../analysis/rollup';
import { MINUTE_MS, type Day } from '../../model/calendar';
import { compareText, descending, firstInOrder } from '../../model/collections';
import type { SessionKey } from '../../model/session';
import { sumOf } from '../../model/tokens';
import type { History } from '../history';
import { RequestError } from '../options';
import { select, type Filter, type Selected } from './selection';

const LIVE_MS = 5 * MINUTE_MS;

export interface SessionView extends Omit<SessionRow, 'quality'>, Assessment {
  readonly key: SessionKey;
  readonly agent: string;
  readonly agentName: string;
  readonly project: string | null;
  readonly person: string;
  readonly startedAtWallClock: number;
  /** The day of its last record. */
  readonly lastDay: Day;
  /** Metrics describe the whole session. This is the part of its cost that the filter lets through. */
  readonly selectedCostUsd: number | null;
  readonly live: boolean;
  readonly logGone: boolean;
}

export function viewOf(history: History, { key, usage, buckets }: Selected): SessionView {
  const { quality, ...row } = history.rollups('row').get(key)!;
  return {
    key,
    agent: usage.agent,
    agentName: history.agentName(usage.agent),
    project: usage.project,
    person: history.personOf(usage.home),
    ...row,
    ...assess(quality, history.now() - row.endedAt),
    startedAtWallClock: history.calendar.wallClock(Date.parse(row.metrics.startedAt)),
    lastDay: history.calendar.dayOf(row.endedAt),
    selectedCostUsd: sumOf(buckets, ({ costUsd }) => costUsd),
    live: history.now() - row.endedAt < LIVE_MS,
    logGone: row.log === null || !history.isPresent(row.log),
  };
}

const ORDERS = {
  started: ({ metrics }) => Date.parse(metrics.startedAt),
  active: ({ endedAt }) => endedAt,
  cost: (_, { buckets }) => sumOf(buckets, ({ costUsd }) => costUsd),
  waste: ({ wasteUsd }) => wasteUsd,
} satisfies Record<string, (row: SessionRow, selected: Selected) => number | null>;

export interface SessionsRequest {
  readonly filter?: Filter;
  /** Newest or largest first. By default, by when they started. */
  readonly order?: keyof typeof ORDERS;
  readonly offset?: number;
  readonly limit?: number;
}

export function sessions(history: History, request: SessionsRequest): { sessions: SessionView[]; total: number } {
  const { filter, order = 'started', offset = 0, limit = Infinity } = request;
  const rows = history.rollups('row');
  const ranked = select(history, filter).sessions.map((selected) => ({
    selected,
    rank: ORDERS[order](rows.get(selected.key)!, selected),
  }));
  const first = firstInOrder(
    ranked,
    (a, b) => descending(a.rank, b.rank) || compareText(a.selected.key, b.selected.key),
    offset + limit,
  );
  return {
    sessions: first.slice(offset).map(({ selected }) => viewOf(history, selected)),
    total: ranked.length,
  };
}

/** The session with this key, this id, or an id that starts so. */
export function findSession(history: History, name: string): SessionKey {
  const all = history.rollups('usage');
  if (all.has(name as SessionKey)) return name as SessionKey;
  const idOf = (key: string) => key.slice(key.indexOf(':') + 1);
  const starting = [...all.keys()].filter((key) => idOf(key).startsWith(name));
  const exact = starting.filter((key) => idOf(key) === name);
  const matches = exact.length > 0 ? exact : starting;
  if (matches.length === 0) throw new RequestError(`No session's id starts with "${name}".`);
  if (matches.length > 1) {
    throw new RequestError(
      `${matches.length} sessions' ids start with "${name}", such as ${matches.slice(0, 3).join(', ')}.`,
    );
  }
  return matches[0]!;
}
