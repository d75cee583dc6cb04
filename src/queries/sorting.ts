// The raw values behind the panel's long tables. The engine sorts by them, and the page exports them.
import { formatFindingKind } from '../analysis/detectors';
import { METRIC_NAMES, type MetricName } from '../analysis/metrics';
import type { FindingView } from './findings';
import type { SessionView } from './sessions';
import { compareText } from '../model/collections';
import { cacheHitRate, noTokens } from '../model/tokens';
import type { CsvCell } from '../format/csv';
import { formatWallClock } from '../format/units';

export type Values<Row> = Readonly<Record<string, (row: Row) => CsvCell>>;

export interface Sort {
  readonly column: string;
  readonly descending: boolean;
}

/** The first rows in some order, so that the rest need not travel. */
export interface Paging {
  readonly sort?: Sort;
  readonly limit?: number;
}

function compareCells(a: CsvCell, b: CsvCell, direction: number): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return direction * (typeof a === 'string' && typeof b === 'string' ? compareText(a, b) : Number(a) - Number(b));
}

/** Unknown values come last in either direction, case doesn't count, and ties keep their order. */
export function pageOf<Row>(rows: readonly Row[], values: Values<Row>, { sort, limit }: Paging): Row[] {
  if (!sort || !Object.hasOwn(values, sort.column)) return rows.slice(0, limit);
  const valueOf = values[sort.column]!;
  const ranked = rows.map((row) => {
    const value = valueOf(row);
    return { row, rank: typeof value === 'string' ? value.toLowerCase() : value };
  });
  ranked.sort((a, b) => compareCells(a.rank, b.rank, sort.descending ? -1 : 1));
  return ranked.slice(0, limit).map(({ row }) => row);
}

/** What sessions can be sorted by. */
export type SortedSession = Pick<
  SessionView,
  | 'title'
  | 'agentName'
  | 'project'
  | 'projectLabel'
  | 'branch'
  | 'models'
  | 'metrics'
  | 'selectedCostUsd'
  | 'selectedWasteUsd'
  | 'wasteUsd'
  | 'outcome'
  | 'score'
  | 'oneShotRate'
>;

const metricValues = Object.fromEntries(METRIC_NAMES.map((name) => [name, (row: SortedSession) => row.metrics[name]]));

export const SESSION_VALUES = {
  ...(metricValues as Record<MetricName, (row: SortedSession) => CsvCell>),
  title: ({ title }) => title,
  agent: ({ agentName }) => agentName,
  project: ({ project, projectLabel }) => project && projectLabel,
  branch: ({ branch }) => branch,
  models: ({ models }) => models.join(', ') || null,
  selectedCostUsd: ({ selectedCostUsd }) => selectedCostUsd,
  selectedWasteUsd: ({ selectedWasteUsd }) => selectedWasteUsd,
  wasteUsd: ({ wasteUsd }) => wasteUsd,
  outcome: ({ outcome }) => outcome,
  score: ({ score }) => score,
  oneShotRate: ({ oneShotRate }) => oneShotRate,
  activeMs: ({ metrics }) => metrics.activeMs,
  cacheHitRate: ({ metrics: { inputTokens: input, cacheReadTokens: cacheRead, cacheWriteTokens: cacheWrite } }) =>
    cacheHitRate({ ...noTokens(), input, cacheRead, cacheWrite }),
} satisfies Values<SortedSession>;

/** What findings can be sorted by. */
export interface SortedFinding extends Pick<FindingView, 'kind' | 'message' | 'project' | 'projectLabel' | 'costUsd'> {
  readonly title: string | null;
  readonly wallClock: number;
}

export const FINDING_VALUES = {
  message: ({ message }) => message,
  kind: ({ kind }) => formatFindingKind(kind),
  session: ({ title }) => title,
  project: ({ project, projectLabel }) => project && projectLabel,
  time: ({ wallClock }) => formatWallClock(wallClock),
  costUsd: ({ costUsd }) => costUsd,
} satisfies Values<SortedFinding>;
