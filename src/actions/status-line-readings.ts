// The limits that an agent passes to its status line are in no log, so they are kept in a file of their own.
import path from 'node:path';
import { isNews, thinned, type LimitReading } from '../analysis/limits/readings';
import { DAY_MS } from '../model/calendar';
import type { TotalsHistory } from '../queries/history';
import { statusLineReadingsIn, type AccountName } from '../queries/limits/accounts';
import { READINGS_FILE } from '../settings/side-files';

const KEPT_MS = 35 * DAY_MS;

/** Two status lines that write at once can lose a reading, which the next run hands in again. */
export async function keepReadings(
  history: TotalsHistory,
  { agent, home }: AccountName,
  fresh: readonly LimitReading[],
): Promise<void> {
  const folder = history.options.store;
  const all = statusLineReadingsIn(folder);
  const own = all.find((entry) => entry.agent === agent && entry.home === home);
  const known = own?.readings ?? [];
  const added = fresh.filter((reading) => isNews(reading, known));
  if (folder === null || added.length === 0) return;
  const readings = thinned([...known, ...added]).filter(({ time }) => history.now() - time < KEPT_MS);
  const text = JSON.stringify([...all.filter((entry) => entry !== own), { agent, home, readings }]);
  (await import('../io/private-files')).writePrivately(path.join(folder, READINGS_FILE), text);
}
