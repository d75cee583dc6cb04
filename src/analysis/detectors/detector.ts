import type { Action, Evidence, Finding } from '../../model/finding';
import { placeOf, type LogPosition, type Session, type Thread, type ToolCall } from '../../model/session';
import { sumOf, totalTokens } from '../../model/tokens';

/** Dollars of one call that a finding calls waste. */
export interface Claim {
  readonly call: number;
  readonly usd: number | null;
}

/** What a detector says. The rest of a finding follows from it. */
export interface Detection extends Pick<
  Finding,
  'subject' | 'message' | 'tokens' | 'call' | 'time' | 'evidence' | 'action'
> {
  readonly claims: readonly Claim[];
  /** The kind's own fields. */
  readonly details: Record<string, unknown>;
}

export interface Detector {
  readonly kind: string;
  readonly detect: (thread: Thread, session: Session) => Detection[];
}

/** Claims the whole of the calls that issued these tool calls, each once, and places the finding at the last. */
export function issuingCalls(
  thread: Thread,
  toolCalls: readonly ToolCall[],
): Pick<Detection, 'claims' | 'tokens' | 'call' | 'time'> {
  const indexes = [...new Set(toolCalls.flatMap(({ call }) => call ?? []))];
  const last = toolCalls.at(-1)!;
  return {
    claims: indexes.map((call) => ({ call, usd: thread.calls[call]!.costUsd })),
    tokens: sumOf(indexes, (call) => totalTokens(thread.calls[call]!.fact)),
    call: last.call,
    time: last.fact.time,
  };
}

export const evidenceAt = (label: string, at: LogPosition): Evidence => ({ label, ...placeOf(at) });

/** A tool call and, where it came, its result. */
export const evidenceOf = (label: string, { fact, result }: ToolCall): Evidence[] => [
  evidenceAt(label, fact),
  ...(result ? [evidenceAt(`${label}: result`, result)] : []),
];

/** Proposes a line for the agent's instructions file, or offers it to copy where the agent has none. */
export function instructionAction({ agent }: Session, line: string): Action {
  const file = agent.instructionsFile;
  return file === null
    ? { type: 'copy', label: 'Copy an instruction for the agent', text: line }
    : { type: 'add-instruction', label: `Add an instruction to ${file}`, file, line };
}

/** A shell command goes by its verb. */
export const toolLabel = ({ fact }: ToolCall): string => fact.verb ?? fact.name;
