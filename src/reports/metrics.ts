import type { Metrics } from '../analysis/metrics';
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
} from '../format/units';

export interface MetricFormat {
  readonly label: string;
  readonly show: (session: SessionView) => string;
  /** Why the figure is unknown or incomplete, if it is. */
  readonly caveat: (session: SessionView) => string | null;
}

type CountName = Exclude<keyof Metrics, 'startedAt'>;

const count = (name: CountName, label: string, whyUnknown = 'This agent does not log it.'): MetricFormat => ({
  label,
  show: ({ metrics }) => formatCount(metrics[name]),
  caveat: ({ metrics }) => (metrics[name] === null ? whyUnknown : null),
});

const TOTAL_TOKENS = count('totalTokens', 'Total tokens');

const known = () => null;

/** GitHub bills Copilot in credits of a cent each. */
const CREDITS_PER_USD = 100;

/** `412 credits`, where the vendor billed any. */
export function formatCredits({ creditsUsd }: Pick<Usage, 'creditsUsd'>): string | null {
  if (creditsUsd === null) return null;
  const credits = creditsUsd * CREDITS_PER_USD;
  return `${credits < 10 ? Number(credits.toFixed(2)) : formatCount(credits)} credits`;
}

/** `$4.12 (412 credits)` */
export const formatCostAndCredits = ({ cost }: SessionView): string =>
  formatCost(cost) + (cost.creditsUsd === null ? '' : ` (${formatCredits(cost)})`);

/** A session's waste lacks what its cost lacks. */
export const formatWaste = ({ cost, wasteUsd }: SessionView): string => formatDerived(cost, wasteUsd);

/** The seventeen metrics, in the order that views list them. */
export const METRICS = {
  userMessages: count('userMessages', 'Prompts'),
  assistantMessages: count('assistantMessages', 'Replies'),
  toolCalls: count('toolCalls', 'Tool calls'),
  distinctTools: count('distinctTools', 'Distinct tools'),
  errors: count('errors', 'Errors'),
  filesRead: count('filesRead', 'Files read'),
  searches: count('searches', 'Searches'),
  retrievedRows: count('retrievedRows', 'Retrieved rows', 'The results do not name their records one by one.'),
  inputTokens: count('inputTokens', 'Input tokens'),
  outputTokens: count('outputTokens', 'Output tokens'),
  cacheReadTokens: count('cacheReadTokens', 'Cache read tokens'),
  cacheWriteTokens: count('cacheWriteTokens', 'Cache write tokens'),
  reasoningTokens: count('reasoningTokens', 'Reasoning tokens'),
  totalTokens: {
    ...TOTAL_TOKENS,
    show: ({ metrics, mismatch }) => (mismatch ? '~' : '') + formatCount(metrics.totalTokens),
    caveat: (session) => (session.mismatch ? formatMismatch(session.mismatch) : TOTAL_TOKENS.caveat(session)),
  },
  costUsd: { label: 'Cost', show: ({ cost }) => formatCost(cost), caveat: ({ cost }) => costCaveat(cost) },
  startedAt: { label: 'Started', show: ({ startedAtWallClock }) => formatWallClock(startedAtWallClock), caveat: known },
  durationMs: {
    label: 'Duration',
    show: ({ metrics }) => `${formatDuration(metrics.durationMs)} (${formatDuration(metrics.activeMs)} active)`,
    caveat: known,
  },
} satisfies Partial<Record<keyof Metrics, MetricFormat>>;
