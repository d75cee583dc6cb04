// The figures of a session. To add one, add an entry to `COUNTS`: the cache, the panel, the command line, SQL and the
// exports all take their columns from there.
import type { Capabilities } from '../model/capabilities';
import { joined } from '../model/collections';
import { isError, toolCallsOf, type Session, type ToolCall } from '../model/session';
import { totalTokens } from '../model/tokens';
import type { Usage } from '../model/totals';

interface Counted {
  readonly session: Session;
  readonly usage: Usage;
  /** Of all its threads. */
  readonly toolCalls: readonly ToolCall[];
  readonly capabilities: Capabilities;
}

export interface Count {
  /** Without a label, it is only in JSON, SQL and exports. */
  readonly label?: string;
  /** A whole number, or null where the log can't tell. */
  readonly of: (counted: Counted) => number | null;
  /** For a null that has another cause than that the agent doesn't log it. */
  readonly whyUnknown?: string;
}

/** Null when something came back that can't be counted. */
function rowsRetrieved({ fact, result }: ToolCall): number | null {
  if (fact.yields === null || result?.status !== 'ok') return 0;
  if (result.rows !== null) return result.rows;
  if (result.hash === null) return 0;
  return fact.yields === 'lines' && !result.abridged ? result.lines : null;
}

function retrievedRows({ toolCalls, capabilities }: Counted): number | null {
  const counts = toolCalls.map(rowsRetrieved);
  const rows = counts.reduce((sum: number, count) => sum + (count ?? 0), 0);
  return !capabilities.searches || (rows === 0 && counts.includes(null)) ? null : rows;
}

function filesRead({ toolCalls, capabilities }: Counted): number | null {
  const paths = joined(toolCalls, (toolCall) => (isError(toolCall) ? [] : toolCall.fact.reads));
  return capabilities.filesRead ? new Set(paths).size : null;
}

/** In the order that views list them. */
export const COUNTS = {
  userMessages: { label: 'Prompts', of: ({ usage }) => usage.userPrompts },
  assistantMessages: { label: 'Calls', of: ({ usage }) => usage.calls },
  toolCalls: { label: 'Tool calls', of: ({ usage }) => usage.toolCalls },
  distinctTools: {
    label: 'Distinct tools',
    of: ({ toolCalls }) => new Set(toolCalls.map(({ fact }) => fact.name)).size,
  },
  errors: { label: 'Errors', of: ({ usage, capabilities }) => (capabilities.toolErrors ? usage.toolErrors : null) },
  filesRead: { label: 'Files read', of: filesRead },
  searches: {
    label: 'Searches',
    of: ({ toolCalls, capabilities }) =>
      capabilities.searches ? toolCalls.filter(({ fact }) => fact.searches).length : null,
  },
  retrievedRows: {
    label: 'Search and query results',
    of: retrievedRows,
    whyUnknown: 'The results do not name their records one by one.',
  },
  uncountedRetrievals: {
    of: ({ toolCalls }) => toolCalls.filter((toolCall) => rowsRetrieved(toolCall) === null).length,
  },
  inputTokens: { label: 'Input tokens', of: ({ usage }) => usage.tokens.input },
  outputTokens: { label: 'Output tokens', of: ({ usage }) => usage.tokens.output },
  cacheReadTokens: { label: 'Cache read tokens', of: ({ usage }) => usage.tokens.cacheRead },
  cacheWriteTokens: { label: 'Cache write tokens', of: ({ usage }) => usage.tokens.cacheWrite },
  reasoningTokens: {
    label: 'Reasoning tokens',
    of: ({ usage }) => usage.tokens.reasoning,
    whyUnknown: 'The log has no count of them, so any reasoning in the receipt is an estimate.',
  },
  totalTokens: { label: 'Total tokens', of: ({ usage }) => totalTokens(usage.tokens) },
} satisfies Record<string, Count>;

export type CountName = keyof typeof COUNTS;

const COUNT_NAMES = Object.keys(COUNTS) as CountName[];

const NO_COUNTS: object = Object.fromEntries(COUNT_NAMES.map((name) => [name, null]));

/** An object with a value for each count. */
export function byCount<T>(valueOf: (name: CountName) => T): Record<CountName, T> {
  const values = { ...NO_COUNTS } as Record<CountName, T>;
  for (const name of COUNT_NAMES) values[name] = valueOf(name);
  return values;
}

type Counts = { readonly [Name in CountName]: ReturnType<(typeof COUNTS)[Name]['of']> };

export interface Metrics extends Counts {
  readonly costUsd: number | null;
  /** ISO 8601. */
  readonly startedAt: string;
  readonly durationMs: number;
  readonly activeMs: number;
}

type ShownCount = { [Name in CountName]: (typeof COUNTS)[Name] extends { label: string } ? Name : never }[CountName];

export type MetricName = ShownCount | 'costUsd' | 'startedAt' | 'durationMs';

const SHOWN_COUNTS = COUNT_NAMES.filter((name): name is ShownCount => 'label' in COUNTS[name]);

/** Those that views list. */
export const METRIC_NAMES: readonly MetricName[] = [...SHOWN_COUNTS, 'costUsd', 'startedAt', 'durationMs'];

export function metricsOf(session: Session, usage: Usage): Metrics {
  const counted = { session, usage, toolCalls: toolCallsOf(session), capabilities: session.agent.capabilities };
  return Object.assign(byCount((name) => COUNTS[name].of(counted)) as Counts, {
    costUsd: usage.costUsd,
    startedAt: new Date(session.startedAt).toISOString(),
    durationMs: session.endedAt - session.startedAt,
    activeMs: session.activeMs,
  });
}
