import { MINUTE_MS } from '../../model/calendar';
import type { Thread, ToolCall } from '../../model/session';
import { evidenceOf, instructionAction, issuingCalls, toolLabel, defineDetector } from './detector';
import { isSameToolCall } from './streaks';

const FEWEST_CALLS = 5;
const LONG_WAIT_MS = 4 * MINUTE_MS;

const isBrief = ({ fact, result, call }: ToolCall) =>
  call !== null && result?.status === 'ok' && result.time - fact.time < LONG_WAIT_MS;

/** It only waits or asks the same again, and learns nothing. */
function isPoll(toolCall: ToolCall, previous: ToolCall, lastHeard: number | null): boolean {
  if (!isBrief(toolCall) || !isBrief(previous) || toolCall.turn !== previous.turn) return false;
  const waits = toolCall.fact.role === 'wait' && previous.fact.role === 'wait';
  const { hash } = toolCall.result!;
  return (waits || isSameToolCall(toolCall, previous)) && (hash === null || hash === lastHeard);
}

/** Stretches of polls, without any call that also did something else. */
function pollingIn({ toolCalls }: Thread): ToolCall[][] {
  const loops: ToolCall[][] = [];
  let start = 0;
  let lastHeard: number | null = null;
  for (let end = 0; end <= toolCalls.length; end++) {
    const toolCall = toolCalls[end];
    if (end > 0 && toolCall && isPoll(toolCall, toolCalls[end - 1]!, lastHeard)) continue;
    if (end - start >= FEWEST_CALLS) {
      const mixed = [toolCalls[start - 1]?.call, toolCall?.call];
      loops.push(toolCalls.slice(start, end).filter(({ call }) => !mixed.includes(call)));
    }
    start = end;
    lastHeard = toolCall?.result?.hash ?? null;
  }
  return loops;
}

export const pollLoop = defineDetector({
  kind: 'poll-loop',
  label: 'Polling',
  needs: 'toolsTiedToCalls',
  detect: ({ thread }, session) =>
    pollingIn(thread).flatMap((polls) => {
      const calls = new Set(polls.map(({ call }) => call)).size;
      if (calls < FEWEST_CALLS) return [];
      const first = polls[0]!;
      return {
        ...issuingCalls(
          thread,
          polls.filter(({ call }) => call !== first.call),
        ),
        subject: toolLabel(first),
        message: `${calls} calls in a row only polled with ${toolLabel(first)}, and learned nothing new.`,
        evidence: [...evidenceOf('First poll', first), ...evidenceOf('Last poll', polls.at(-1)!)],
        action: instructionAction(
          session,
          'To wait for a command or a subagent, make one blocking wait with a long timeout. Do not poll.',
        ),
        details: { tool: first.fact.name, polls: calls },
      };
    }),
});
