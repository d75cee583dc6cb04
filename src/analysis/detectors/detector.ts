import type { AgentProfile, Capabilities } from '../../model/capabilities';
import type { Action, Evidence, Severity, Observation } from '../../model/finding';
import { relativeTo } from '../../model/paths';
import { placeOf, type LogPosition, type Session, type Thread, type ToolCall } from '../../model/session';
import { contextTokens, sumOf, totalTokens } from '../../model/tokens';
import type { Claim } from '../attribution/claims';
import type { Ledger } from '../attribution/ledger';

/**
 * What a detector says. The rest of a finding follows from it. Don't begin its literal with a spread, which in Node 20
 * gives each object a shape of its own and slows all that reads it.
 */
export interface Detection extends Observation {
  /** Waste claims charges. Advice claims none, and shows a cost. */
  readonly claims?: readonly Claim[];
  readonly shownUsd?: number | null;
  /** Left out where all findings of the kind have one cause. */
  readonly cause?: string;
  /** False where the log shows nothing that the user could have done about it, or would have wanted to. */
  readonly isActionable?: boolean;
  /** The kind's own fields. */
  readonly details: Record<string, unknown>;
}

export interface Detector<Kind extends string = string> {
  /** Its name in JSON, SQL and `--kinds`. */
  readonly kind: Kind;
  /** Its name on screen. */
  readonly label: string;
  /** It is silent for an agent whose logs can't tell this. */
  readonly needs?: keyof Capabilities;
  /** It is about something that a user can't change for a subagent. */
  readonly mainOnly?: boolean;
  /** In place of `SMALL_USD`. */
  readonly smallUsd?: number;
  readonly detect: (ledger: Ledger, session: Session) => Detection[];
}

/** Keeps `kind` a literal type, so that the list of detectors gives the type of all kinds. */
export const defineDetector = <Kind extends string>(detector: Detector<Kind>): Detector<Kind> => detector;

const MEDIUM_USD = 0.1;
const HIGH_USD = 1;

export const severityOf = (usd: number | null): Severity =>
  usd === null || usd < MEDIUM_USD ? 'low' : usd < HIGH_USD ? 'medium' : 'high';

/** Below this, a finding is not worth a user's attention, unless it is much of what its session cost. */
export const SMALL_USD = 0.25;
const LARGE_SHARE = 0.25;
/** Stands in for `SMALL_USD` where the model has no price. */
const SMALL_TOKENS = 50_000;

/** Gateways name their free models so, and change them faster than a price list follows. */
export const isNamedFree = (model: string): boolean => /[-:]free$/.test(model);

export const isSmall = (
  usd: number | null,
  tokens: number | null,
  sessionUsd: number | null,
  smallUsd = SMALL_USD,
): boolean =>
  usd === null ? (tokens ?? 0) < SMALL_TOKENS : usd < smallUsd && usd <= LARGE_SHARE * (sessionUsd ?? Infinity);

/** A compaction pays for a summary, and the agent then keeps or reads again some 30,000 tokens. Less saves only cents. */
const FEWEST_TOKENS_TO_COMPACT = 70_000;

/** Trimming less than this from the start of every call is not worth the trouble. */
export const FEWEST_TOKENS_TO_TRIM = 5000;

/** Whether a call's context held enough conversation that compacting it, or leaving it behind, clearly pays. */
export function isWorthCompacting(ledger: Ledger, call: number): boolean {
  const { calls } = ledger.thread;
  const start = ledger.stretches[call]!.tokensWhere((piece) => ledger.isStanding(piece));
  return contextTokens(calls[call]!.fact) - start >= FEWEST_TOKENS_TO_COMPACT;
}

/** Nobody can type into a subagent, or into a run that a script started. */
export const isAttended = (thread: Thread, session: Session): boolean => thread.id === '' && !session.scripted;

/** Claims the whole of the calls that issued these tool calls, each once, and places the finding at the last. */
export function issuingCalls(
  thread: Thread,
  toolCalls: readonly ToolCall[],
): Pick<Detection, 'claims' | 'tokens' | 'call' | 'time'> {
  const indexes = [...new Set(toolCalls.flatMap(({ call }) => call ?? []))];
  const last = toolCalls.at(-1)!;
  return {
    claims: indexes.map((call) => ({ of: 'call', call, usd: thread.calls[call]!.costUsd })),
    tokens: sumOf(indexes, (call) => totalTokens(thread.calls[call]!.fact)),
    call: last.call,
    time: last.fact.time,
  };
}

/** Places a finding at a call. */
export const atCall = ({ calls }: Thread, call: number): Pick<Detection, 'call' | 'time'> => ({
  call,
  time: calls[call]!.fact.time,
});

export const evidenceAt = (label: string, at: LogPosition): Evidence => ({ label, ...placeOf(at) });

/** A tool call and, where it came, its result. */
export const evidenceOf = (label: string, { fact, result }: ToolCall): Evidence[] => [
  evidenceAt(label, fact),
  ...(result ? [evidenceAt(`${label}: result`, result)] : []),
];

/** Proposes a line for the agent's instructions file, or offers it to copy where the agent has none. */
export function instructionAction({ agent }: { readonly agent: AgentProfile }, line: string): Action {
  const file = agent.instructionsFile;
  return file === null
    ? { type: 'copy', label: 'Copy an instruction for the agent', text: line }
    : { type: 'add-instruction', label: `Add an instruction to ${file}`, file, line };
}

export const HAND_OVER: Action = {
  type: 'copy',
  label: 'Copy a hand-over prompt for a new session',
  text: 'Write a short hand-over note: the goal, what is done, what is left, and the files that matter. I will continue in a new session.',
};

/** Offers the agent's command for compacting, or a hand-over where it has none. */
export const compactAction = ({ agent: { compactCommand } }: Session, when: string): Action =>
  compactCommand === null
    ? HAND_OVER
    : { type: 'copy', label: `Copy ${compactCommand}, to run ${when}`, text: compactCommand };

/** A shell command goes by its verb. */
export const toolLabel = ({ fact }: ToolCall): string => fact.verb ?? fact.name;

/** For a sentence. A chain of commands is logged by its first, so that is all that can be said of it. */
export const toolPhrase = (toolCall: ToolCall): string =>
  toolCall.fact.verb === null ? toolCall.fact.name : `a command that began with ${toolCall.fact.verb}`;

export const shortPath = (path: string, { cwd, project }: Session): string =>
  relativeTo(relativeTo(path, cwd), project);
