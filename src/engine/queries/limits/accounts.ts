// Limits and blocks belong to an account, which shows in the logs only as an agent in a home folder.
import fs from 'node:fs';
import path from 'node:path';
import { thinned, type Reading } from '../../../analysis/limits/readings';
import { DAY_MS, HOUR_MS } from '../../../model/calendar';
import { entryOf } from '../../../model/collections';
import type { SessionKey } from '../../../model/session';
import type { History } from '../../history';
import { isRecord } from '../../shared-settings';
import { HANDED_FILE } from '../../side-files';

export interface AccountName {
  readonly agent: string;
  readonly home: string;
}

export interface Account extends AccountName {
  /** The agent's name, with the home folder's where it has several. */
  readonly label: string;
  readonly sessions: SessionKey[];
  readonly readings: Reading[];
  /** The times of the readings that came from a status line. */
  readonly handed: Set<number>;
}

type Handed = AccountName & { readonly readings: Reading[] };

const HANDED_KEPT_MS = 35 * DAY_MS;

const isHanded = (entry: unknown) =>
  isRecord(entry) && typeof entry.agent === 'string' && Array.isArray(entry.readings) && entry.readings.every(isRecord);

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
  history: History,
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
  (await import('../../private-files')).writePrivately(path.join(folder, HANDED_FILE), text);
}

export function accountsOf(history: History): Account[] {
  const accounts = new Map<string, Omit<Account, 'label'>>();
  const accountOf = ({ agent, home }: AccountName) =>
    entryOf(accounts, `${agent} ${home}`, () => ({
      agent,
      home,
      sessions: [],
      readings: [],
      handed: new Set<number>(),
    }));
  const logged = history.rollups('limits');
  for (const [key, usage] of history.rollups('usage')) {
    const { sessions, readings } = accountOf(usage);
    sessions.push(key);
    readings.push(...(logged.get(key) ?? []));
  }
  for (const entry of handedIn(history.options.store)) {
    const { readings, handed } = accountOf(entry);
    readings.push(...entry.readings);
    for (const { time } of entry.readings) handed.add(time);
  }
  const all = [...accounts.values()];
  return all.map((account) => {
    const hasTwin = all.some((other) => other !== account && other.agent === account.agent);
    return {
      ...account,
      label: history.agentName(account.agent) + (hasTwin ? ` (${path.basename(account.home)})` : ''),
    };
  });
}
