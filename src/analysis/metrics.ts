import { isError, toolCallsOf, type Session, type ToolCall } from '../model/session';
import { totalTokens } from '../model/tokens';
import type { Usage } from '../model/totals';

/** The seventeen session metrics, with `uncountedRetrievals` and `activeMs` beside them. */
export interface Metrics {
  readonly userMessages: number;
  readonly assistantMessages: number;
  readonly toolCalls: number;
  readonly distinctTools: number;
  readonly errors: number | null;
  readonly filesRead: number | null;
  readonly searches: number | null;
  readonly retrievedRows: number | null;
  readonly uncountedRetrievals: number;
  readonly inputTokens: number | null;
  readonly outputTokens: number | null;
  readonly cacheReadTokens: number | null;
  readonly cacheWriteTokens: number | null;
  readonly reasoningTokens: number | null;
  readonly totalTokens: number | null;
  readonly costUsd: number | null;
  /** ISO 8601. */
  readonly startedAt: string;
  readonly durationMs: number;
  readonly activeMs: number;
}

/** Null when something came back that can't be counted. */
function rowsRetrieved({ fact, result }: ToolCall): number | null {
  if (fact.yields === null || result?.status !== 'ok') return 0;
  if (result.rows !== null) return result.rows;
  if (result.hash === null) return 0;
  return fact.yields === 'lines' && !result.abridged ? result.lines : null;
}

export function metricsOf(session: Session, usage: Usage): Metrics {
  const { capabilities } = session.agent;
  const tools = new Set<string>();
  const files = new Set<string>();
  let searches = 0;
  let rows = 0;
  let uncounted = 0;
  const addFile = (path: string) => files.add(path);
  toolCallsOf(session).forEach((toolCall) => {
    tools.add(toolCall.fact.name);
    if (toolCall.fact.searches) searches++;
    if (!isError(toolCall)) toolCall.fact.reads.forEach(addFile);
    const retrieved = rowsRetrieved(toolCall);
    if (retrieved === null) uncounted++;
    else rows += retrieved;
  });
  return {
    userMessages: usage.userPrompts,
    assistantMessages: usage.calls,
    toolCalls: usage.toolCalls,
    distinctTools: tools.size,
    errors: capabilities.toolErrors ? usage.toolErrors : null,
    filesRead: capabilities.filesRead ? files.size : null,
    searches: capabilities.searches ? searches : null,
    retrievedRows: !capabilities.searches || (rows === 0 && uncounted > 0) ? null : rows,
    uncountedRetrievals: uncounted,
    inputTokens: usage.tokens.input,
    outputTokens: usage.tokens.output,
    cacheReadTokens: usage.tokens.cacheRead,
    cacheWriteTokens: usage.tokens.cacheWrite,
    reasoningTokens: usage.tokens.reasoning,
    totalTokens: totalTokens(usage.tokens),
    costUsd: usage.costUsd,
    startedAt: new Date(session.startedAt).toISOString(),
    durationMs: session.endedAt - session.startedAt,
    activeMs: session.activeMs,
  };
}
