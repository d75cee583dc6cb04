// Few outputs are worth decoding: those of checks whose status is lost, and those of git. A tool call leaves a note
// that its result is one of them.
import { pushBounded } from '../../model/collections';
import type { AwaitedOutput, FactSink, Id, ReadIntent, ToolResultFact } from '../../model/facts';
import { gitCommandOfTool } from './git-output';

const MOST_AWAITED = 64;

export function takeAwaited({ awaited }: FactSink, key: Id | string): AwaitedOutput | undefined {
  const at = awaited.findIndex((output) => output.key === key);
  return at < 0 ? undefined : awaited.splice(at, 1)[0];
}

function awaitedBy(facts: FactSink, id: Id, name: string, intent: ReadIntent): AwaitedOutput | undefined {
  const { role, subject, hiddenCheck: check, git = gitCommandOfTool(name) } = intent;
  if (check || git) return { key: id, toolCall: id, check, git };
  // A later look at a command's process gets the rest of its output.
  const process = subject === null ? undefined : takeAwaited(facts, subject);
  if (process) return { ...process, key: id };
  // Where the log names no process, any wait may be for the latest git command that went on in the background.
  const latest = role === 'wait' && facts.awaited.findLast(({ git, isInBackground }) => git && isInBackground);
  return latest ? { ...latest, key: id, check: undefined } : undefined;
}

export function noteAwaited(facts: FactSink, id: Id, name: string, intent: ReadIntent): void {
  const output = awaitedBy(facts, id, name, intent);
  if (output) pushBounded(facts.awaited, output, MOST_AWAITED);
}

/** `spawned` is the name by which later tool calls look at the command's process, if the log gives one. */
export function awaitRest(
  facts: FactSink,
  output: AwaitedOutput,
  { running, spawned }: Partial<Pick<ToolResultFact, 'running' | 'spawned'>>,
): void {
  // The rest can be empty though the check has printed errors.
  const check = output.check && { ...output.check, isQuiet: false };
  const rest = { ...output, key: spawned ?? output.key, check, isInBackground: running && !spawned };
  pushBounded(facts.awaited, rest, MOST_AWAITED);
}
