import { METRIC_NAMES } from '../../analysis/metrics';
import { formatCost, formatCount, formatDerived, formatDuration, formatTitle, UNKNOWN } from '../../format/units';
import type { SessionView } from '../../queries/sessions';
import { METRICS } from '../../reports/metrics';
import { formatSessionOutcome } from '../../reports/quality';
import { answering, type Register } from '../command';
import { dim, NOTHING_FOUND, page, table, textColumn, type Column } from '../table';

/** Enough of an id to tell apart those that start with a time. */
export const shortId = (id: string): string => (/^[\da-f]{8}-[\da-f]{4}-/.test(id) ? id.slice(0, 13) : id);

const COLUMNS: Column<SessionView>[] = [
  textColumn('Session', ({ id }) => shortId(id)),
  textColumn('Started', METRICS.startedAt.show),
  textColumn('Agent', ({ agentName }) => agentName),
  textColumn('Project', ({ projectLabel }) => projectLabel, 20),
  { title: 'Calls', show: ({ metrics }) => formatCount(metrics.assistantMessages) },
  { title: 'Active', show: ({ metrics }) => formatDuration(metrics.activeMs) },
  { title: 'Cost', show: ({ selectedCost }) => formatCost(selectedCost) },
  { title: 'Waste', show: ({ selectedCost, selectedWasteUsd }) => formatDerived(selectedCost, selectedWasteUsd) },
  textColumn('Outcome', formatSessionOutcome),
  textColumn('Grade', ({ grade }) => grade ?? UNKNOWN),
  textColumn('Title', formatTitle, 48),
];

const CUT_NOTE =
  'Cost and waste count only the calls that match the filter. The other columns describe whole sessions.';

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

export const sessionsCommand: Register = (program) =>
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
