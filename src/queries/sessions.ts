import fs from 'node:fs';
import { wasteOf } from '../analysis/findings';
import type { Assessment } from '../analysis/quality/assessment';
import type { SessionRow, TotalsRow } from '../analysis/rollup';
import { MINUTE_MS, type Day } from '../model/calendar';
import { descending } from '../model/collections';
import { costOf, type Cost } from '../model/cost';
import { isImported } from '../model/imports';
import type { SessionKey } from '../model/session';
import type { History, TotalsHistory } from './history';
import { RequestError } from '../model/request-error';
import { endOf } from '../rollups';
import { storedFindingsIn } from './findings';
import { costIn } from './rows';
import { select, type Filter, type Selected, type SelectedTotals } from './selection';
import { assessmentOf } from './quality/quality';
import { bucketsIn, usdIn } from './totals';

const LIVE_MS = 5 * MINUTE_MS;

/** What a session's totals tell of it. */
export interface SessionBrief extends TotalsRow {
  readonly key: SessionKey;
  readonly agent: string;
  readonly agentName: string;
  readonly project: string | null;
  /** What views call its project. */
  readonly projectLabel: string;
  /** The clone that it ran in. */
  readonly checkout: string | null;
  readonly person: string;
  readonly logGone: boolean;
}

export interface SessionView extends SessionBrief, SessionRow, Assessment {
  readonly startedAtWallClock: number;
  /** The day of its last record. */
  readonly lastDay: Day;
  /** Metrics describe the whole session. This is the part of its cost that the filter lets through. */
  readonly selectedCostUsd: number | null;
  /** The same with what it lacks, and the waste in that part. */
  readonly selectedCost: Cost;
  readonly selectedWasteUsd: number | null;
  /** Whether the filter leaves any of it out. */
  readonly isCut: boolean;
  readonly live: boolean;
}

export const selectedCostOf = (session: SelectedTotals): number | null => usdIn(bucketsIn([session]));

export function selectedWasteOf(session: Selected): number | null {
  const { columns, at, whole } = session;
  return whole ? columns.row.wasteUsd.at(at) : wasteOf(storedFindingsIn(session), selectedCostOf(session));
}

const namesOf = (history: TotalsHistory, { key, origin }: SelectedTotals) => ({
  key,
  agent: origin.agent,
  agentName: history.agentName(origin.agent),
  project: origin.project,
  projectLabel: history.projects.labelOf(origin.project),
  checkout: origin.checkout,
  person: history.personOf(origin.home),
});

/** Another process may have read a log in a folder that this one doesn't search. An import's path is not this machine's. */
const isLogGone = (history: TotalsHistory, { origin }: SelectedTotals, { log }: TotalsRow) =>
  log === null || !(history.isPresent(log) || (!isImported(origin.home) && fs.existsSync(log)));

export function briefOf(history: TotalsHistory, session: SelectedTotals): SessionBrief {
  const row = session.columns.row.at(session.at);
  return { ...namesOf(history, session), ...row, logGone: isLogGone(history, session, row) };
}

export const isLive = (history: TotalsHistory, session: SelectedTotals): boolean =>
  history.now() - endOf(session) < LIVE_MS;

export function viewOf(history: History, selected: Selected): SessionView {
  const { columns, at } = selected;
  const row = columns.row.at(at);
  const selectedCost = selected.whole ? costOf(row.cost) : costIn(bucketsIn([selected]));
  // With spreads, V8 would give each of thousands of views a shape of its own.
  return Object.assign(namesOf(history, selected), row, assessmentOf(history, selected), {
    startedAtWallClock: history.calendar.wallClock(columns.startedAt.at(at)),
    lastDay: history.calendar.dayOf(row.endedAt),
    selectedCostUsd: selectedCost.costUsd,
    selectedCost,
    selectedWasteUsd: selectedWasteOf(selected),
    isCut: !selected.whole,
    live: isLive(history, selected),
    logGone: isLogGone(history, selected, row),
  });
}

const ORDERS = {
  started: ({ columns, at }) => columns.startedAt.at(at),
  active: endOf,
  cost: selectedCostOf,
  waste: selectedWasteOf,
} satisfies Record<string, (selected: Selected) => number | null>;

export interface SessionsRequest {
  readonly filter?: Filter;
  /** Newest or largest first. By default, by when they started. */
  readonly order?: keyof typeof ORDERS;
  readonly limit?: number;
}

/** The highest first. Ties stay in the order of their keys, as selections have them. */
function ranked<S extends SelectedTotals>(sessions: readonly S[], rankOf: (session: S) => number | null): S[] {
  const all = sessions.map((session) => ({ session, rank: rankOf(session) }));
  return all.sort((a, b) => descending(a.rank, b.rank)).map(({ session }) => session);
}

export const mostRecentlyActive = (history: TotalsHistory, filter: Filter, limit: number): SelectedTotals[] =>
  ranked(select(history, filter).sessions, endOf).slice(0, limit);

export const listed = (history: History, selected: readonly Selected[], { order, limit }: SessionsRequest) =>
  ranked(selected, ORDERS[order ?? 'started'])
    .slice(0, limit)
    .map((session) => viewOf(history, session));

export function sessions(history: History, request: SessionsRequest): { sessions: SessionView[]; total: number } {
  const selected = select(history, request.filter).sessions;
  return { sessions: listed(history, selected, request), total: selected.length };
}

/** Those with this key, else this id, else an id that starts so. */
export function sessionsNamed(keys: readonly SessionKey[], name: string): SessionKey[] {
  if (keys.includes(name as SessionKey)) return [name as SessionKey];
  const idOf = (key: string) => key.slice(key.indexOf(':') + 1);
  const starting = keys.filter((key) => idOf(key).startsWith(name));
  const exact = starting.filter((key) => idOf(key) === name);
  return exact.length > 0 ? exact : starting;
}

/** The one session of this name, in all history or among some. */
export function findSession(history: TotalsHistory, name: string, among = [...history.rollups.keys()]): SessionKey {
  const matches = sessionsNamed(among, name);
  if (matches.length === 0) throw new RequestError(`No session's id starts with "${name}".`);
  if (matches.length > 1) {
    throw new RequestError(
      `${matches.length} sessions' ids start with "${name}", such as ${matches.slice(0, 3).join(', ')}.`,
    );
  }
  return matches[0]!;
}
