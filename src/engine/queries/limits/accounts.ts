// Limits and blocks belong to an account, which shows in the logs only as an agent in a home folder.
import fs from 'node:fs';
import path from 'node:path';
import { thinned, type Reading } from '../../../analysis/limits/readings';
import { DAY_MS } from '../../../model/calendar';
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
  // An idle session hands in its last figures again and again, and within a window they never fall.
  const isNew = (reading: Reading) =>
    !known.some(
      ({ windowMinutes, resetsAt, usedPercent, time }) =>
        windowMinutes === reading.windowMinutes &&
        (time >= reading.time || (resetsAt === reading.resetsAt && usedPercent > reading.usedPercent)),
    );
  const added = fresh.filter(isNew);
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
