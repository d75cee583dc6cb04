// A saved chat, as VS Code writes it. Any field can be absent.
import { idOf } from '../../io/hash';
import type { Id } from '../../model/facts';

export interface RawToolCall {
  id?: string;
  name?: string;
  arguments?: unknown;
}

/** One model call. */
export interface Round {
  id?: string;
  timestamp?: number;
  modelId?: string;
  response?: string;
  thinking?: { text?: string | string[] };
  toolCalls?: RawToolCall[];
}

export interface ChatSummary {
  toolCallRoundId?: string;
  text?: string;
  model?: string;
  contextLengthBefore?: number;
  usage?: { prompt_tokens?: number; completion_tokens?: number; prompt_tokens_details?: { cached_tokens?: number } };
}

/** A piece of what the panel drew. */
export interface Part {
  kind?: string;
  value?: unknown;
  toolId?: string;
  toolCallId?: string;
  invocationMessage?: string | { value?: string; uris?: Record<string, unknown> };
  subAgentInvocationId?: string;
  isConfirmed?: boolean | { type?: number };
  resultDetails?: { isError?: boolean };
  toolSpecificData?: {
    agentName?: string;
    rawInput?: unknown;
    commandLine?: { original?: string };
    terminalCommandState?: { exitCode?: number };
  };
}

/** One turn. */
export interface ChatRequest {
  requestId?: string;
  timestamp?: number;
  message?: { text?: string };
  agent?: { id?: string; extensionVersion?: string };
  slashCommand?: { name?: string };
  isSystemInitiated?: boolean;
  modelId?: string;
  modelState?: { value?: number; completedAt?: number };
  isCanceled?: boolean;
  response?: (Part | null)[];
  promptTokens?: number;
  completionTokens?: number;
  copilotCredits?: number;
  modelTotals?: { model?: string; inputTokens?: number; cachedTokens?: number; outputTokens?: number }[];
  result?: {
    errorDetails?: { code?: string; isQuotaExceeded?: boolean; isRateLimited?: boolean };
    timings?: { totalElapsed?: number };
    usage?: { promptTokens?: number; completionTokens?: number };
    metadata?: {
      sessionId?: string;
      resolvedModel?: string;
      promptTokens?: number;
      outputTokens?: number;
      renderedUserMessage?: unknown;
      renderedGlobalContext?: unknown;
      toolCallRounds?: Round[];
      toolCallResults?: Record<string, unknown>;
      summary?: ChatSummary;
      summaries?: ChatSummary[];
    };
  };
}

export interface Chat {
  sessionId?: string;
  creationDate?: number;
  customTitle?: string;
  workingDirectory?: unknown;
  requests?: (ChatRequest | null)[];
}

export const itemsOf = <T>(value: readonly T[] | undefined): NonNullable<T>[] =>
  Array.isArray(value) ? (value as T[]).filter((item) => item !== null && item !== undefined) : [];

export const roundsOf = ({ result }: ChatRequest): Round[] => itemsOf(result?.metadata?.toolCallRounds);

export const promptIdOf = (request: string | Id): Id => idOf('request', request);

/** A fork renames its requests, but not their rounds. */
export const callIdOf = ({ id }: Round, turn: Id, index: number): Id => (id ? idOf('round', id) : idOf(turn, index));

export function summariesOf({ result }: ChatRequest): ChatSummary[] {
  const { summary, summaries } = result?.metadata ?? {};
  return itemsOf(summaries ?? [summary]);
}

export const drawnTools = ({ response }: ChatRequest): Part[] =>
  itemsOf(response).filter(({ kind }) => kind === 'toolInvocationSerialized');

/** The reply as drawn, for a turn that has no rounds. */
export const drawnReply = ({ response }: ChatRequest): string =>
  itemsOf(response)
    .map(({ kind, value }) => (kind === undefined && typeof value === 'string' ? value : ''))
    .join('');

/** The text of a rendered prompt or a tool's result: a string, a list of parts, or a tree with text in its leaves. */
export function textIn(value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value !== 'object' || value === null) return '';
  if (Array.isArray(value)) return value.reduce<string>((text, part) => joined(text, part), '');
  const { text, content, node, children, value: inner } = value as Record<string, unknown>;
  return textIn(text ?? children ?? node ?? content ?? inner);
}

function joined(before: string, part: unknown): string {
  const text = textIn(part);
  const breaks = before !== '' && (part as { lineBreakBefore?: boolean } | null)?.lineBreakBefore === true;
  return breaks && !before.endsWith('\n') ? `${before}\n${text}` : before + text;
}

/** A position in a chat is a turn and a step of it: 0 for the prompt, then each round, then each summary. */
export const STEPS_PER_TURN = 10_000;
