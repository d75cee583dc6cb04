import { distinct } from '../model/collections';
import type { History } from '../queries/history';
import type { SqlRequest } from './database';
import type { ExportRequest } from './export';
import type { ImportRequest } from './import';
import { select } from '../queries/selection';

/** The names on the user's own sessions, and on those imported from other people. */
function peopleInHistory(history: History): { own: string[]; others: string[] } {
  const homes = distinct(select(history).sessions.map(({ usage }) => usage.home));
  const namesOf = (some: string[]) => distinct(some.map((home) => history.personOf(home))).sort();
  return {
    own: namesOf(homes.filter((home) => !history.isTeammates(home))),
    others: namesOf(homes.filter((home) => history.isTeammates(home))),
  };
}

export const PORTABILITY = {
  peopleInHistory,
  /** For `runSql`. Unlike other answers, this one is bytes. */
  sqlDatabase: async (history: History, request: SqlRequest) =>
    (await import('./database')).databaseFor(history, request),
  exportHistory: async (history: History, request: ExportRequest) =>
    (await import('./export')).exportHistory(history, request),
  peopleInExport: async (history: History, request: { file: string }) =>
    (await import('./import')).peopleInExport(history, request),
  importHistory: async (history: History, request: ImportRequest) =>
    (await import('./import')).importHistory(history, request),
};
