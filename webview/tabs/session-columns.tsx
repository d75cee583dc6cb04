import { METRIC_NAMES, type MetricName } from '../../src/analysis/metrics';
import { formatDuration, formatPercent, formatTitle } from '../../src/format/units';
import type { SessionView } from '../../src/queries/sessions';
import { SESSION_VALUES } from '../../src/queries/sorting';
import { METRICS } from '../../src/reports/metrics';
import {
  formatGrade,
  formatOneShotRate,
  formatSessionOutcome,
  NO_EDITS,
  NO_GRADE,
  outcomeReason,
} from '../../src/reports/quality';
import { Link } from '../components/controls';
import { CostFigure, Figure, Usd } from '../components/figures';
import type { Column } from '../components/table';
import { go } from '../navigation';

export type ColumnName = keyof typeof SESSION_VALUES;
type SessionColumn = Column<SessionView>;

export const SessionLink = ({ session }: { session: SessionView }) => (
  <>
    {session.live && <span class="live-dot" role="img" aria-label="Live" title="Live" />}
    <Link title={formatTitle(session)} onClick={() => go({ session: session.key })}>
      {formatTitle(session)}
    </Link>
  </>
);

export const Metric = ({ name, session }: { name: MetricName; session: SessionView }) => (
  <Figure text={METRICS[name].show(session)} caveat={METRICS[name].caveat(session)} />
);

const text = (id: ColumnName, label: string): SessionColumn => ({ id, label, value: SESSION_VALUES[id] });
const figure = (id: ColumnName, label: string, show: SessionColumn['show']): SessionColumn => ({
  ...text(id, label),
  type: 'figure',
  show,
});

const metrics = Object.fromEntries(
  METRIC_NAMES.map((name) => [
    name,
    figure(name, METRICS[name].label, (session) => <Metric name={name} session={session} />),
  ]),
) as Record<MetricName, SessionColumn>;
const { startedAt, costUsd, durationMs, ...counts } = metrics;

function CacheHitRate(session: SessionView) {
  const rate = SESSION_VALUES.cacheHitRate(session);
  return <Figure text={formatPercent(rate)} caveat={rate === null ? 'The log does not show cache reads.' : null} />;
}

/** These columns show only while a filter cuts through a session. */
export const isFilterColumn = (id: string): boolean => id === 'selectedCostUsd' || id === 'selectedWasteUsd';

/** In the order that the table shows them. What a session cost comes first, so that a narrow panel shows it too. */
export const SESSION_COLUMNS: Record<ColumnName, SessionColumn> = {
  title: { ...text('title', 'Session'), type: 'title', show: (session) => <SessionLink session={session} /> },
  selectedCostUsd: figure('selectedCostUsd', 'Cost in filter', ({ selectedCost }) => (
    <CostFigure cost={selectedCost} />
  )),
  selectedWasteUsd: figure('selectedWasteUsd', 'Waste in filter', ({ selectedCost, selectedWasteUsd }) => (
    <Usd usd={selectedWasteUsd} from={selectedCost} />
  )),
  costUsd,
  wasteUsd: figure('wasteUsd', 'Waste', ({ cost, wasteUsd }) => <Usd usd={wasteUsd} from={cost} />),
  outcome: {
    ...text('outcome', 'Outcome'),
    show: (session) => <span title={outcomeReason(session)}>{formatSessionOutcome(session)}</span>,
  },
  score: figure('score', 'Grade', (session) => (
    <Figure text={formatGrade(session)} caveat={session.grade ? null : NO_GRADE} />
  )),
  oneShotRate: figure('oneShotRate', 'One-shot', (session) => (
    <Figure text={formatOneShotRate(session)} caveat={session.oneShotRate === null ? NO_EDITS : null} />
  )),
  startedAt,
  agent: text('agent', 'Agent'),
  project: { ...text('project', 'Project'), type: 'main' },
  branch: text('branch', 'Branch'),
  models: text('models', 'Models'),
  durationMs: { ...durationMs, show: ({ metrics }) => formatDuration(metrics.durationMs) },
  activeMs: figure('activeMs', 'Active time', ({ metrics }) => formatDuration(metrics.activeMs)),
  ...counts,
  cacheHitRate: figure('cacheHitRate', 'Cache hit rate', CacheHitRate),
};
