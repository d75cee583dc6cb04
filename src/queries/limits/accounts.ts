// Limits and blocks belong to an account, which shows in the logs only as an agent in a home folder.
import path from 'node:path';
import { withinWindow, type LimitReading } from '../../analysis/limits/readings';
import { memoized } from '../../model/memo';
import type { SelectedTotals } from '../../rollups';
import { READINGS_FILE, readList } from '../../settings/side-files';
import type { TotalsHistory } from '../history';

export interface AccountName {
  readonly agent: string;
  readonly home: string;
}

export interface Account extends AccountName {
  /** The agent's name, with the home folder's where it has several. */
  readonly label: string;
  readonly sessions: readonly SelectedTotals[];
  readonly readings: LimitReading[];
  readonly statusLineTimes: Set<number>;
}

type AccountReadings = AccountName & { readonly readings: LimitReading[] };

const isAccountReadings = (entry: Partial<AccountReadings> | null) =>
  typeof entry?.agent === 'string' &&
  Array.isArray(entry.readings) &&
  entry.readings.every((reading) => reading instanceof Object);

export const statusLineReadingsIn = (folder: string | null): AccountReadings[] =>
  readList(folder, READINGS_FILE, isAccountReadings);

export function accountsOf(
  history: TotalsHistory,
  isWanted: (account: Pick<Account, 'agent' | 'home' | 'sessions'>) => boolean,
): Account[] {
  const all: (AccountName & { sessions: SelectedTotals[]; fromStatusLine: LimitReading[] })[] = [];
  const accountsOfAgent = memoized((agent: string) =>
    memoized((home: string) => {
      all.push({ agent, home, sessions: [], fromStatusLine: [] });
      return all.at(-1)!;
    }),
  );
  const accountOf = ({ agent, home }: AccountName) => accountsOfAgent(agent)(home);
  for (const session of history.rollups.values()) accountOf(session.origin).sessions.push(session);
  for (const entry of statusLineReadingsIn(history.options.store))
    accountOf(entry).fromStatusLine.push(...entry.readings);
  return all.filter(isWanted).map(({ agent, home, sessions, fromStatusLine }) => {
    const hasTwin = all.some((other) => other.agent === agent && other.home !== home);
    return {
      agent,
      home,
      label: history.agentName(agent) + (hasTwin ? ` (${path.basename(home)})` : ''),
      sessions,
      readings: [...sessions.flatMap(({ columns, at }) => columns.limits.at(at)), ...fromStatusLine].map(withinWindow),
      statusLineTimes: new Set(fromStatusLine.map(({ time }) => time)),
    };
  });
}
