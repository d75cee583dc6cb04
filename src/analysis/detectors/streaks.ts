import { isFailure, type Thread, type ToolCall } from '../../model/session';

export const MIN_LOOP_ATTEMPTS = 3;

/** Each stretch of tool calls that failed one after another. */
export function failureStreaks(thread: Thread): ToolCall[][] {
  const streaks: ToolCall[][] = [];
  let open = false;
  thread.toolCalls.forEach((toolCall) => {
    const failed = isFailure(toolCall);
    if (failed && open) streaks.at(-1)!.push(toolCall);
    else if (failed) streaks.push([toolCall]);
    open = failed;
  });
  return streaks;
}

export const isSameToolCall = ({ fact: a }: ToolCall, { fact: b }: ToolCall): boolean =>
  a.args === b.args && a.name === b.name;

/** A streak, cut wherever the tool call changes. */
export function repeatsIn(streak: readonly ToolCall[]): ToolCall[][] {
  const repeats: ToolCall[][] = [];
  streak.forEach((toolCall, i) => {
    if (i > 0 && isSameToolCall(streak[i - 1]!, toolCall)) repeats.at(-1)!.push(toolCall);
    else repeats.push([toolCall]);
  });
  return repeats;
}

/** A streak without its retry loops. */
export const outsideLoops = (streak: readonly ToolCall[]): readonly ToolCall[] =>
  streak.length < MIN_LOOP_ATTEMPTS
    ? streak
    : repeatsIn(streak)
        .filter(({ length }) => length < MIN_LOOP_ATTEMPTS)
        .flat();
