// Limits and blocks belong to an account, which shows in the logs only as an agent in a home folder.
import fs from 'node:fs';
import path from 'node:path';
import { thinned, type Reading } from '../../analysis/limits/readings';
import { DAY_MS, HOUR_MS } from '../../model/calendar';
import type { TotalsHistory } from '../history';
import { memoized } from '../../model/memo';
import type { SelectedTotals } from '../../rollups';
import { HANDED_FILE } from '../../settings/side-files';

export interface AccountName {
  readonly agent: string;
  readonly home: string;
}

export interface Account extends AccountName {
  /** The agent's name, with the home folder's where it has several. */
  readonly label: string;
  readonly sessions: readonly SelectedTotals[];
  readonly readings: Reading[];
  /** The times of the readings that came from a status line. */
  readonly handed: Set<number>;
}

type Handed = AccountName & { readonly readings: Reading[] };

const HANDED_KEPT_MS = 35 * DAY_MS;

const isHanded = (entry: Partial<Handed> | null) =>
  typeof entry?.agent === 'string' &&
  Array.isArray(entry.readings) &&
  entry.readings.every((reading) => reading instanceof Object);

function handedIn(folder: string | null): Handed[] {
  try {
    return folder === null
      ? []
      : (JSON.parse(fs.readFileSync(path.join(folder, HANDED_FILE), 'utf8')) as Handed[]).filter(isHanded);
  } catch {
    // The next reading starts the file afresh.
    return [];
  }
}

/** An idle session hands in its last figures again and again. A lasting fall is real: the plan has grown. */
function isNews({ windowMinutes, time, resetsAt, usedPercent }: Reading, known: readonly Reading[]): boolean {
  const last = known.findLast((reading) => reading.windowMinutes === windowMinutes);
  if (resetsAt !== null && resetsAt <= time) return false;
  if (!last) return true;
  const isBehind = resetsAt === last.resetsAt && usedPercent < last.usedPercent && time - last.time < HOUR_MS;
  return time > last.time && !isBehind;
}

/** Two status lines that write at once can lose a reading, which the next run hands in again. */
export async function keepReadings(
  history: TotalsHistory,
  { agent, home }: AccountName,
  fresh: readonly Reading[],
): Promise<void> {
  const folder = history.options.store;
  const all = handedIn(folder);
  const own = all.find((entry) => entry.agent === agent && entry.home === home);
  const known = own?.readings ?? [];
  const added = fresh.filter((reading) => isNews(reading, known));
  if (folder === null || added.length === 0) return;
  const readings = thinned([...known, ...added]).filter(({ time }) => history.now() - time < HANDED_KEPT_MS);
  const text = JSON.stringify([...all.filter((entry) => entry !== own), { agent, home, readings }]);
  (await import('../../io/private-files')).writePrivately(path.join(folder, HANDED_FILE), text);
}

export function accountsOf(
  history: TotalsHistory,
  isWanted: (account: Pick<Account, 'agent' | 'home' | 'sessions'>) => boolean,
): Account[] {
  const all: { agent: string; home: string; sessions: SelectedTotals[]; handed: Reading[] }[] = [];
  const accountIn = memoized((home: string) =>
    memoized((agent: string) => all[all.push({ agent, home, sessions: [], handed: [] }) - 1]!),
  );
  for (const session of history.rollups.values())
    accountIn(session.usage.home)(session.usage.agent).sessions.push(session);
  for (const { agent, home, readings } of handedIn(history.options.store))
    accountIn(home)(agent).handed.push(...readings);
  return all.filter(isWanted).map(({ agent, home, sessions, handed }) => {
    const hasTwin = all.some((other) => other.agent === agent && other.home !== home);
    return {
      agent,
      home,
      label: history.agentName(agent) + (hasTwin ? ` (${path.basename(home)})` : ''),
      sessions,
      readings: [...sessions.flatMap(({ columns, at }) => columns.limits.at(at)), ...handed],
      handed: new Set(handed.map(({ time }) => time)),
    };
  });
}
