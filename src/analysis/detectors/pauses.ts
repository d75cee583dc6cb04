// Tells what a thread was waiting for between two calls, and whether its user could have made that cheaper.
import { HOUR_MS, MINUTE_MS } from '../../model/calendar';
import type { ToolRole } from '../../model/facts';
import type { Action } from '../../model/finding';
import type { Session, Thread, ToolCall } from '../../model/session';
import type { Ledger } from '../attribution/ledger';
import type { Rebuild } from '../attribution/rebuilds';
import { compactAction, isAttended, isWorthCompacting, SMALL_USD, toolPhrase } from './detector';

/** A shorter pause comes unplanned, or misses a one-hour cache only by chance, so nobody compacts before it. */
const SHORTEST_BREAK_MS = 75 * MINUTE_MS;
/** Agents stop a command, or send it to the background, well before this. */
const LONGEST_COMMAND_MS = 15 * MINUTE_MS;
/** After more, the user had left, and the cache would have expired before their next prompt anyway. */
const LONGEST_OVERSIGHT_MS = 2 * HOUR_MS;
/** Compacting first saves about half of a rebuild. */
const LEAST_USD_TO_COMPACT = 2 * SMALL_USD;

export interface Pause {
  readonly cause: string;
  /** Follows "The cache expired", given how long it lasted. */
  readonly phrase: (duration: string) => string;
  readonly action: Action;
  readonly isActionable: boolean;
  readonly waitedFor?: ToolCall;
}

export const gapOf = ({ calls }: Thread, { previous, call }: Rebuild): number =>
  calls[call]!.fact.time - calls[previous]!.fact.time;

/** Nobody plans for that, and once it has happened the agent can't compact either. */
export const hitLimit = ({ marks }: Thread, { previous, call }: Rebuild): boolean =>
  marks.some(
    ({ fact, afterCalls }) =>
      fact.kind === 'api-error' && fact.label === 'limit' && afterCalls > previous && afterCalls <= call,
  );

/** Whether compacting before a rebuild would have saved enough to be worth it. */
export const paysToCompact = (ledger: Ledger, { previous, call }: Rebuild): boolean =>
  (ledger.prices[call]?.rebuildUsd ?? Infinity) >= LEAST_USD_TO_COMPACT && isWorthCompacting(ledger, previous);

const pendingMs = ({ fact, result }: ToolCall) => (result ? result.time - fact.time : 0);

/** Results can wait for one another, so of several that were pending, the sort that tends to take longest is blamed. */
const SLOWEST_FIRST: readonly ToolRole[] = ['subagent', 'wait', 'shell', 'mcp', 'fetch', 'edit', 'read', 'search'];
const INSTANT: readonly ToolRole[] = ['edit', 'read', 'search'];

const isQuestion = ({ fact }: ToolCall, { agent }: Session) => agent.questionTools?.includes(fact.name) ?? false;

/** The one of these that was pending for most of the gap. */
function awaitedAmong(issued: readonly ToolCall[], gapMs: number, session: Session): ToolCall | undefined {
  const pending = issued.filter((toolCall) => pendingMs(toolCall) > gapMs / 2);
  const [slowest] = SLOWEST_FIRST.flatMap((role) => pending.filter(({ fact }) => fact.role === role));
  return pending.find((toolCall) => isQuestion(toolCall, session)) ?? slowest ?? pending[0];
}

/** No log records a request for approval. It shows as a tool call that took far longer than it can have run. */
function awaitedApproval(toolCall: ToolCall): boolean {
  const { role, action, waitMs } = toolCall.fact;
  if (role !== 'shell') return INSTANT.includes(role);
  // A command that its user had to stop was running, or stuck.
  if (waitMs !== null || toolCall.result!.status === 'interrupted') return false;
  return action === 'look' || pendingMs(toolCall) > LONGEST_COMMAND_MS;
}

const NOTIFY: Action = {
  type: 'copy',
  label: 'Copy a request to be notified when the agent waits',
  text: 'Show me how to get a desktop or phone notification whenever you stop to wait for my answer or approval.',
};

const allowAction = (tool: string): Action => ({
  type: 'copy',
  label: 'Copy a request for permission rules and a notification',
  text: `You waited a long time for my approval of ${tool}. Propose permission rules for the safe tool calls that you make most, and show me how to get a notification whenever you still have to wait for me.`,
});

function waitFor(toolCall: ToolCall, session: Session): Pause {
  const tool = toolPhrase(toolCall);
  const wasNearby = pendingMs(toolCall) <= LONGEST_OVERSIGHT_MS;
  if (isQuestion(toolCall, session) || toolCall.result!.status === 'refused')
    return {
      cause: 'waiting for an answer',
      phrase: (duration) => `while the agent waited ${duration} for your answer`,
      action: NOTIFY,
      isActionable: wasNearby,
      waitedFor: toolCall,
    };
  const isApproval = awaitedApproval(toolCall);
  return {
    cause: isApproval ? 'waiting for approval' : 'waiting for a tool',
    phrase: (duration) =>
      `while the agent waited ${duration} for ${tool}${isApproval ? ', most likely for your approval' : ''}`,
    action: isApproval ? allowAction(tool) : compactAction(session, 'before work that takes long'),
    isActionable: isApproval && wasNearby,
    waitedFor: toolCall,
  };
}

const BREAK = { cause: 'after a break', phrase: (duration: string) => `in a break of ${duration}` };
const STALL = { cause: 'during a turn', phrase: (duration: string) => `in a wait of ${duration}` };
const LIMIT = {
  cause: 'waiting for a usage limit',
  phrase: (duration: string) => `in a pause of ${duration}, in which a usage limit stopped the agent`,
};
const BACKGROUND = {
  cause: 'waiting for background work',
  phrase: (duration: string) => `while the agent sat idle for ${duration} until a background task or a timer woke it`,
};

/** No tool was pending. A user can compact only once the agent has finished its reply. */
function idleness(ledger: Ledger, rebuild: Rebuild, hadFinished: boolean, session: Session): Pause {
  const { thread } = ledger;
  const [before, after] = [thread.calls[rebuild.previous]!, thread.calls[rebuild.call]!];
  if (hitLimit(thread, rebuild))
    return { action: compactAction(session, 'when a usage limit is near'), isActionable: false, ...LIMIT };
  const isActionable = hadFinished && gapOf(thread, rebuild) >= SHORTEST_BREAK_MS && paysToCompact(ledger, rebuild);
  if (before.turn !== after.turn) return { action: compactAction(session, 'before a break'), isActionable, ...BREAK };
  const action = compactAction(session, 'when long work starts in the background');
  return before.fact.stop === 'end'
    ? { action, isActionable, ...BACKGROUND }
    : { action, isActionable: false, ...STALL };
}

export function pauseBefore(ledger: Ledger, rebuild: Rebuild, session: Session): Pause {
  const { thread } = ledger;
  const issued = thread.toolCalls.filter(({ call }) => call === rebuild.previous);
  const awaited = awaitedAmong(issued, gapOf(thread, rebuild), session);
  const pause = awaited ? waitFor(awaited, session) : idleness(ledger, rebuild, issued.length === 0, session);
  return isAttended(thread, session) ? pause : { ...pause, isActionable: false };
}
