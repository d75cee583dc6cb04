// A result has no error flag of its own. What the panel drew, and the result's wording, tell how a tool call went.
import { groupBy } from '../../model/collections';
import { parseIfJson } from '../shared/json-values';
import type { ToolOutcome } from '../shared/tools';
import { drawnTools, itemsOf, roundsOf, type ChatRequest, type Part } from './chat';

const enum Confirmation {
  Denied = 0,
  Skipped = 5,
}

const FAILED = /^\s*(?:ERROR(?: while calling|:)|String replacement failed|Applying patch failed)/;
const REFUSED = /^\s*The user (?:chose to skip|cancelled|denied) the tool call/;
const EXIT_CODE = /Command exited with code (\d+)\s*$/;

/** What a store says of a tool call, beside its output. */
export interface OutcomeFlags {
  readonly failed?: boolean;
  readonly refused?: boolean;
  readonly exitCode?: number;
}

export function flagsIn({ isConfirmed, resultDetails, toolSpecificData }: Part): OutcomeFlags {
  const confirmation = typeof isConfirmed === 'object' ? isConfirmed?.type : undefined;
  return {
    failed: resultDetails?.isError,
    refused: isConfirmed === false || confirmation === Confirmation.Denied || confirmation === Confirmation.Skipped,
    exitCode: toolSpecificData?.terminalCommandState?.exitCode,
  };
}

/** A round's id for a tool call, as the panel has it. */
export const plainId = (id: unknown) => String(id).replace(/__vscode-\d+$/, '');

/** Finds each tool call's part by its id or, as older builds give parts ids of their own, by its command. */
export function drawnOutcomes(request: ChatRequest): (id: string, args: unknown) => OutcomeFlags {
  const parts = drawnTools(request).filter((part) => !part.subAgentInvocationId);
  const byId = groupBy(parts, (part) => part.toolCallId);
  const uses = groupBy(
    roundsOf(request).flatMap(({ toolCalls }) => itemsOf(toolCalls)),
    ({ id }) => plainId(id),
  );
  /** A provider can give many calls one id. A single call can be drawn again, and then its last part stands. */
  function withId(id: string): Part | undefined {
    const drawn = byId.get(id);
    return uses.get(id)?.length === 1 ? drawn?.at(-1) : drawn?.shift();
  }
  const terminals = new Set(parts.filter(({ toolSpecificData }) => toolSpecificData?.commandLine?.original));
  function byCommand(args: unknown): Part | undefined {
    if (terminals.size === 0) return undefined;
    const command = (parseIfJson(args) as { command?: unknown } | null)?.command;
    return [...terminals].find(({ toolSpecificData }) => toolSpecificData!.commandLine!.original === command);
  }
  return (id, args) => {
    const part = withId(plainId(id)) ?? byCommand(args);
    if (!part) return {};
    terminals.delete(part);
    return flagsIn(part);
  };
}

export function toolOutcomeOf(output: string, flags: OutcomeFlags, isShell: boolean): ToolOutcome {
  const head = output.slice(0, 200);
  if (flags.refused || REFUSED.test(head)) return { status: 'refused' };
  const told = isShell ? EXIT_CODE.exec(output.slice(-100))?.[1] : undefined;
  const exitCode = flags.exitCode ?? (told === undefined ? null : Number(told));
  // A command's own output can begin with any words.
  const saysFailed = isShell ? head.startsWith('ERROR while calling') : FAILED.test(head);
  return { status: flags.failed || exitCode || saysFailed ? 'error' : 'ok', exitCode };
}
