// The part of a session that a selection lets through, by the rules that its usage is counted by.
import { leadThread } from '../analysis/quality/work';
import { eachFiled, nearestCall, usageOf } from '../analysis/usage';
import { idOf } from '../io/hash';
import { firstFailing, groupBy } from '../model/collections';
import type { Fact, Id } from '../model/facts';
import { memoized } from '../model/memo';
import { isCommit, isError, modelOf, segmentOf, UNKNOWN_MODEL, type Session, type Spend } from '../model/session';
import type { Selected, Selection } from '../queries/selection';
import type { CallEntry, Filed, ToolCallEntry } from './tables';

export interface SessionPart {
  readonly calls: readonly CallEntry[];
  readonly toolCalls: readonly ToolCallEntry[];
  /** The session's own calls, prompts and tool calls that the selection leaves out. */
  readonly leftOut: ReadonlySet<Fact>;
}

/** Gives each call what is filed under it. A turn goes with its first call, as its prompt does. */
function filedIn(session: Session, { columns, at }: Selected): (call: Spend | undefined) => Filed {
  const under = memoized<Spend | undefined, Filed>(() => ({
    prompts: 0,
    toolUses: 0,
    toolErrors: 0,
    editTurnsBegun: 0,
    oneShotTurnsBegun: 0,
  }));
  for (const thread of session.threads)
    eachFiled(thread, {
      toolCall(toolCall, call) {
        under(call).toolUses++;
        if (isError(toolCall)) under(call).toolErrors++;
      },
      prompt({ origin }, call) {
        if (origin !== 'task') under(call).prompts++;
      },
    });
  const lead = leadThread(session);
  for (const { turn, editing } of columns.turns.at(at)) {
    if (!editing) continue;
    const first = firstFailing(0, lead.calls.length, (index) => lead.calls[index]!.turn < turn);
    const filed = under(nearestCall(lead, first));
    filed.editTurnsBegun++;
    if (editing.oneShot) filed.oneShotTurnsBegun++;
  }
  return under;
}

export function partOf(session: Session, selected: Selected, selection: Selection): SessionPart {
  const filedUnder = filedIn(session, selected);
  const calls: CallEntry[] = [];
  const toolCalls: ToolCallEntry[] = [];
  const leftOut = new Set<Fact>();
  const modelAt = (call: Spend | undefined) => (call ? modelOf(call) : UNKNOWN_MODEL);
  const branchAt = (call: Spend | undefined) => call?.fact.branch ?? session.branch;

  function passes(fact: Fact, call: Spend | undefined): boolean {
    const isIn = selection.includes(fact.time, modelAt(call), branchAt(call), segmentOf(call));
    if (!isIn) leftOut.add(fact);
    return isIn;
  }

  function addCall(id: Id, spend: Spend, turn: number | null): void {
    if (passes(spend.fact, spend))
      calls.push({
        id,
        spend,
        turn,
        usage: usageOf([spend], session),
        branch: branchAt(spend),
        filed: filedUnder(spend),
      });
  }

  for (const thread of session.threads) {
    for (const call of thread.calls) addCall(call.fact.id, call, call.turn);
    const commits = groupBy(thread.marks.map(({ fact }) => fact).filter(isCommit), ({ target }) => target);
    eachFiled(thread, {
      toolCall(toolCall, call) {
        if (passes(toolCall.fact, call))
          toolCalls.push({
            toolCall,
            issuer: thread.calls[toolCall.call ?? -1],
            model: modelAt(call),
            segment: segmentOf(call),
            commits: commits.get(toolCall.fact.id) ?? [],
          });
      },
      prompt: passes,
    });
  }

  const logged = new Set<Fact>(session.side.length > 0 ? session.facts : []);
  const taken = new Set<Id>();
  for (const spend of session.side) {
    // What is derived from a running total is named by its place, since a later total can take that one's.
    let id = logged.has(spend.fact) ? spend.fact.id : idOf(session.id, spend.fact.time, modelOf(spend));
    while (taken.has(id)) id = idOf(id, 1);
    taken.add(id);
    addCall(id, spend, null);
  }
  return { calls, toolCalls, leftOut };
}
