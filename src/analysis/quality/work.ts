import { isFailure, type Call, type Session, type Thread, type ToolCall, type Turn } from '../../model/session';

/** A tool call that edited or checked, or tried to. */
export interface Step {
  readonly toolCall: ToolCall;
  readonly thread: Thread;
  readonly kind: 'edit' | 'check' | 'commit';
  /** Null where the log doesn't tell, as when a check was piped into another program. */
  readonly passed: boolean | null;
}

/** All that was done for one of the main thread's prompts, by subagents too. */
export interface Work {
  readonly turn: Turn;
  readonly calls: Call[];
  readonly mainCalls: Call[];
  readonly toolCalls: ToolCall[];
  /** In order of time. */
  readonly steps: Step[];
}

export const pathsEdited = ({ fact, changes }: ToolCall): readonly string[] =>
  changes.length > 0 ? changes.map(({ path }) => path) : fact.writes;

function kindOf({ fact, result, changes }: ToolCall, edited: ReadonlySet<string>): Step['kind'] | null {
  if (result?.status === 'refused' || result?.status === 'interrupted') return null;
  if (fact.action === 'edit' || changes.length > 0) return 'edit';
  if (fact.action === 'check' || fact.runs.some((path) => edited.has(path))) return 'check';
  return fact.commits ? 'commit' : null;
}

function passed(toolCall: ToolCall): boolean | null {
  const { fact, result } = toolCall;
  if (isFailure(toolCall)) return false;
  return result === null || result.running || fact.statusLost ? null : true;
}

/** A subagent's turn belongs to the main thread's turn in which it began, however long it then runs. */
export function workOf({ threads, startedAt }: Session): Work[] {
  const [main] = threads;
  const onlySubagents = main.turns.length === 0 && threads.some(({ turns }) => turns.length > 0);
  const turns = onlySubagents ? [{ prompt: null, startedAt }] : main.turns;
  const work = turns.map((turn): Work => ({ turn, calls: [], mainCalls: [], toolCalls: [], steps: [] }));
  const edited = turns.map(() => new Set<string>());

  for (const thread of threads) {
    let latest = 0;
    const owners = thread.turns.map((turn, index) => {
      if (thread === main) return index;
      while (latest + 1 < turns.length && turns[latest + 1]!.startedAt <= turn.startedAt) latest++;
      return latest;
    });
    for (const call of thread.calls) {
      const owner = work[owners[call.turn]!]!;
      owner.calls.push(call);
      if (thread === main) owner.mainCalls.push(call);
    }
    for (const toolCall of thread.toolCalls) {
      const owner = owners[toolCall.turn]!;
      work[owner]!.toolCalls.push(toolCall);
      const kind = kindOf(toolCall, edited[owner]!);
      if (kind === 'edit') for (const path of pathsEdited(toolCall)) edited[owner]!.add(path);
      if (kind) work[owner]!.steps.push({ toolCall, thread, kind, passed: passed(toolCall) });
    }
  }
  if (threads.length > 1)
    for (const { steps } of work) steps.sort((a, b) => a.toolCall.fact.time - b.toolCall.fact.time);
  return work;
}

export const isEdit = ({ kind }: Step): boolean => kind === 'edit';

/** The last check whose status is known. */
export const lastCheck = (steps: readonly Step[]): Step | undefined =>
  steps.findLast(({ kind, passed }) => kind === 'check' && passed !== null);

/** Empty if nothing was edited. */
export function afterLastEdit(steps: readonly Step[]): Step[] {
  const last = steps.findLastIndex(isEdit);
  return last < 0 ? [] : steps.slice(last + 1);
}
