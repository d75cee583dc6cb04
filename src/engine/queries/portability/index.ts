import type { History } from '../../history';
import type { SqlRequest } from '../../portability/database';
import type { ExportRequest } from '../../portability/export';
import type { ImportRequest } from '../../portability/import';

export const PORTABILITY = {
  /** For `runSql`. Unlike other answers, this one is bytes. */
  sqlDatabase: async (history: History, request: SqlRequest) =>
    (await import('../../portability/database')).databaseFor(history, request),
  exportHistory: async (history: History, request: ExportRequest) =>
    (await import('../../portability/export')).exportHistory(history, request),
  peopleInExport: async (history: History, request: { file: string }) =>
    (await import('../../portability/import')).peopleInExport(history, request),
  importHistory: async (history: History, request: ImportRequest) =>
    (await import('../../portability/import')).importHistory(history, request),
};
