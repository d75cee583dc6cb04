import { METRIC_NAMES } from '../../analysis/metrics';
import type { SessionView } from '../../queries/sessions';
import { METRICS } from '../../reports/metrics';
import { formatSessionOutcome } from '../../reports/quality';
import {
  formatCost,
  formatCount,
  formatDerived,
  formatDuration,
  formatProject,
  formatTitle,
  UNKNOWN,
} from '../../format/units';
import type { Register } from '../command';
import { dim, NOTHING_FOUND, page, table, type Column } from '../table';

/** Enough of an id to tell apart those that start with a time. */
export const shortId = (id: string): string => (/^[\da-f]{8}-[\da-f]{4}-/.test(id) ? id.slice(0, 13) : id);

const COLUMNS: Column<SessionView>[] = [
  { title: 'Session', show: ({ id }) => shortId(id), isText: true },
  { title: 'Started', show: METRICS.startedAt.show, isText: true },
  { title: 'Agent', show: ({ agentName }) => agentName, isText: true },
  { title: 'Project', show: ({ project }) => formatProject(project), isText: true, most: 20 },
  { title: 'Calls', show: ({ metrics }) => formatCount(metrics.assistantMessages) },
  { title: 'Active', show: ({ metrics }) => formatDuration(metrics.activeMs) },
  { title: 'Cost', show: ({ selectedCost }) => formatCost(selectedCost) },
  { title: 'Waste', show: ({ selectedCost, selectedWasteUsd }) => formatDerived(selectedCost, selectedWasteUsd) },
  { title: 'Outcome', show: formatSessionOutcome, isText: true },
  { title: 'Grade', show: ({ grade }) => grade ?? UNKNOWN, isText: true },
  { title: 'Title', show: formatTitle, isText: true, most: 48 },
];

const CUT_NOTE = 'Cost and waste are what the filter lets through. The other columns describe whole sessions.';

const FIELDS = [
  'id',
  'agent',
  'person',
  'project',
  'branch',
  'title',
  'wasteUsd',
  'longestFailureStreak',
  'outcome',
  'confidence',
  'reason',
  'oneShotRate',
  'verifiedShare',
  'editTurns',
  'grade',
  'score',
] as const;

export const sessions: Register = (program, answering) =>
  program
    .command('sessions')
    .description('every session with its metrics, newest first')
    .action(
      answering(async ({ ask, filter }) => {
        const { sessions: rows } = await ask('sessions', { filter });
        return {
          json: { sessions: rows },
          csv: () => [
            [...FIELDS, 'models', ...METRIC_NAMES, 'selectedCostUsd', 'selectedWasteUsd'],
            ...rows.map((row) => [
              ...FIELDS.map((field) => row[field]),
              row.models.join(' '),
              ...METRIC_NAMES.map((name) => row.metrics[name]),
              row.selectedCostUsd,
              row.selectedWasteUsd,
            ]),
          ],
          text: () =>
            rows.length === 0
              ? NOTHING_FOUND
              : page(table(COLUMNS, rows), rows.some(({ isCut }) => isCut) && dim(CUT_NOTE)),
        };
      }),
    );
