import { byCount, COUNTS, type Count, type CountName, type MetricName } from '../analysis/metrics';
import type { SessionView } from '../queries/sessions';
import type { Usage } from '../model/totals';
import {
  costCaveat,
  formatCost,
  formatCount,
  formatDerived,
  formatDuration,
  formatMismatch,
  formatWallClock,
  NO_CALLS,
} from '../format/units';
import { CREDITS_PER_USD, isLowerBound, type Gaps } from '../model/cost';

export const NO_PRICE = 'The calls have no known price.';
export const NO_CACHE_READS = 'The logs do not show cache reads.';

/** For a sum with no dollars. One that lacks nothing had no calls to price. */
export const whyNoCost = (gaps: Gaps): string => (isLowerBound(gaps) ? NO_PRICE : NO_CALLS);

export interface MetricFormat {
  readonly label: string;
  readonly show: (session: SessionView) => string;
  /** Why the figure is unknown or incomplete, if it is. */
  readonly caveat: (session: SessionView) => string | null;
}

function countFormat(name: CountName): MetricFormat {
  const { label = name, whyUnknown = 'This agent does not log it.' }: Count = COUNTS[name];
  return {
    label,
    show: ({ metrics }) => formatCount(metrics[name]),
    caveat: ({ metrics }) => (metrics[name] === null ? whyUnknown : null),
  };
}

const COUNT_FORMATS = byCount(countFormat);

const known = () => null;

export const formatCreditCount = (credits: number): string =>
  credits < 10 ? String(Number(credits.toFixed(2))) : formatCount(credits);

/** `412 credits`, where the vendor billed any. */
export function formatCredits({ creditsUsd }: Pick<Usage, 'creditsUsd'>): string | null {
  if (creditsUsd === null) return null;
  return `${formatCreditCount(creditsUsd * CREDITS_PER_USD)} credits`;
}

/** `$4.12 (412 credits)` */
export const formatCostAndCredits = ({ cost }: SessionView): string =>
  formatCost(cost) + (cost.creditsUsd === null ? '' : ` (${formatCredits(cost)})`);

/** A session's waste lacks what its cost lacks. */
export const formatWaste = ({ cost, wasteUsd }: SessionView): string => formatDerived(cost, wasteUsd);

/** How each of `METRIC_NAMES` is shown. */
export const METRICS: Record<MetricName, MetricFormat> = {
  ...COUNT_FORMATS,
  totalTokens: {
    ...COUNT_FORMATS.totalTokens,
    show: ({ metrics, mismatch }) => (mismatch ? '~' : '') + formatCount(metrics.totalTokens),
    caveat: (session) =>
      session.mismatch ? formatMismatch(session.mismatch) : COUNT_FORMATS.totalTokens.caveat(session),
  },
  costUsd: { label: 'Cost', show: ({ cost }) => formatCost(cost), caveat: ({ cost }) => costCaveat(cost) },
  startedAt: { label: 'Started', show: ({ startedAtWallClock }) => formatWallClock(startedAtWallClock), caveat: known },
  durationMs: {
    label: 'Duration',
    show: ({ metrics }) => `${formatDuration(metrics.durationMs)} (${formatDuration(metrics.activeMs)} active)`,
    caveat: known,
  },
};
