import { firstFailing } from '../../model/collections';
import { relativeTo } from '../../model/paths';
import { isFailure, type Call, type Session, type Thread, type ToolCall, type Turn } from '../../model/session';
import { isScratchFile } from './file-kinds';

/** A tool call that edited or checked, or tried to. */
export interface Attempt {
  readonly toolCall: ToolCall;
  readonly thread: Thread;
  readonly kind: 'edit' | 'check' | 'commit';
  /** Null where the log doesn't tell, as when a check was piped and its output is not plain. */
  readonly passed: boolean | null;
}

/** All that was done for one of the main thread's prompts, by subagents too. */
export interface Work {
  readonly turn: Turn;
  readonly calls: Call[];
  readonly mainCalls: Call[];
  readonly toolCalls: ToolCall[];
  /** In order of time. */
  readonly attempts: Attempt[];
}

export const pathsEdited = ({ fact, changes }: ToolCall): readonly string[] =>
  changes.length > 0 ? changes.map(({ path }) => path) : fact.writes;

/** A script in a temporary folder, or an agent's note to itself, is a means to the work, and no part of it. */
function editsScratchOnly(toolCall: ToolCall, { project, cwd }: Session): boolean {
  const paths = pathsEdited(toolCall);
  return paths.length > 0 && paths.every((path) => isScratchFile(relativeTo(path, project ?? cwd)));
}

function kindOf(toolCall: ToolCall, edited: ReadonlySet<string>, session: Session): Attempt['kind'] | null {
  const { fact, result, changes } = toolCall;
  if (result?.status === 'refused' || result?.status === 'interrupted') return null;
  if (fact.action === 'edit' || changes.length > 0) return editsScratchOnly(toolCall, session) ? null : 'edit';
  if (fact.action === 'check' || fact.runs.some((path) => edited.has(path))) return 'check';
  return fact.commits ? 'commit' : null;
}

function passed(toolCall: ToolCall): boolean | null {
  const { fact, result } = toolCall;
  if (result === null || result.running) return null;
  if (!fact.statusLost || fact.action !== 'check') return !isFailure(toolCall);
  // The status is another command's, which may have been an earlier check.
  if (isFailure(toolCall)) return result.verdict === 'passed' ? null : false;
  return result.verdict ? result.verdict === 'passed' : null;
}

/** The main thread or, where its log was never seen, the first subagent's. */
export const leadThread = ({ threads }: Session): Thread => threads.find(({ turns }) => turns.length > 0) ?? threads[0];

/** For each of a thread's turns, the lead thread's turn in which it began. It belongs there, however long it then runs. */
export function leadTurnsOf(thread: Thread, lead: Thread): number[] {
  if (thread === lead) return thread.turns.map((_, index) => index);
  let latest = 0;
  return thread.turns.map(({ startedAt }) => {
    latest = firstFailing(latest + 1, lead.turns.length, (turn) => lead.turns[turn]!.startedAt <= startedAt) - 1;
    return latest;
  });
}

export function workOf(session: Session): Work[] {
  const { threads } = session;
  const lead = leadThread(session);
  const work = lead.turns.map((turn): Work => ({ turn, calls: [], mainCalls: [], toolCalls: [], attempts: [] }));
  const edited = lead.turns.map(() => new Set<string>());

  for (const thread of threads) {
    const owners = leadTurnsOf(thread, lead);
    thread.calls.forEach((call) => {
      const owner = work[owners[call.turn]!]!;
      owner.calls.push(call);
      if (thread === lead) owner.mainCalls.push(call);
    });
    thread.toolCalls.forEach((toolCall) => {
      const owner = owners[toolCall.turn]!;
      work[owner]!.toolCalls.push(toolCall);
      const kind = kindOf(toolCall, edited[owner]!, session);
      if (kind === 'edit') for (const path of pathsEdited(toolCall)) edited[owner]!.add(path);
      if (kind) work[owner]!.attempts.push({ toolCall, thread, kind, passed: passed(toolCall) });
    });
  }
  if (threads.length > 1)
    for (const { attempts } of work) attempts.sort((a, b) => a.toolCall.fact.time - b.toolCall.fact.time);
  return work;
}

export const isEdit = ({ kind }: Attempt): boolean => kind === 'edit';

/** A later check whose status was lost may well have passed. */
export const endsFailing = (attempts: readonly Attempt[]): boolean =>
  attempts.findLast(({ kind }) => kind === 'check')?.passed === false;

/** Empty if nothing was edited. */
export function afterLastEdit(attempts: readonly Attempt[]): Attempt[] {
  const last = attempts.findLastIndex(isEdit);
  return last < 0 ? [] : attempts.slice(last + 1);
}
