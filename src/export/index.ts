import { lazily } from '../model/ask';
import { distinct } from '../model/collections';
import type { History } from '../queries/history';
import { select } from '../queries/selection';
import { sharing } from './share/status';

/** The names on the user's own sessions, and on those imported from other people. */
function peopleInHistory(history: History): { own: string[]; others: string[] } {
  const homes = distinct(select(history).sessions.map(({ origin }) => origin.home));
  const namesOf = (some: string[]) => distinct(some.map((home) => history.personOf(home))).sort();
  return {
    own: namesOf(homes.filter((home) => !history.isTeammates(home))),
    others: namesOf(homes.filter((home) => history.isTeammates(home))),
  };
}

export const EXPORTS = {
  writeShared: lazily(async () => (await import('./share/write')).writeShared),
  peopleInHistory,
  /** For `runSql`. Unlike other answers, this one is bytes. */
  sqlDatabase: lazily(async () => (await import('./database')).databaseFor),
  exportHistory: lazily(async () => (await import('./export')).exportHistory),
};

export const IMPORTS = {
  sharing,
  planSharing: lazily(async () => (await import('./share/setup')).planSharing),
  startSharing: lazily(async () => (await import('./share/setup')).startSharing),
  stopSharing: lazily(async () => (await import('./share/setup')).stopSharing),
  readShared: lazily(async () => (await import('./share/read')).readShared),
  peopleInExport: lazily(async () => (await import('./import')).peopleInExport),
  importHistory: lazily(async () => (await import('./import')).importHistory),
};
