import type { CallFact, Fact, TotalFact } from '../../model/facts';
import { sumOf, TOKEN_COUNTS, totalTokens } from '../../model/tokens';
import type { Parser, SessionFacts } from '../reader';
import { mismatchMark } from '../shared/mismatch';
import { sumCall } from '../shared/sum-call';
import { database } from './database';
import { sessionFiles } from './files';

/** Within one millisecond: what ends the step before, what the model is told, its call, and what it writes. */
function stageOf(fact: Fact): number {
  if (fact.type === 'call') return 3;
  if (fact.type === 'content') return fact.kind === 'instructions' || fact.kind === 'image' ? 2 : 4;
  return fact.type === 'toolCall' ? 4 : fact.type === 'prompt' ? 1 : 0;
}

/** An undo takes its calls off the total, and out of the database. */
const hasUndo = (facts: readonly Fact[], { thread }: TotalFact) =>
  facts.some(
    (fact) =>
      fact.thread === thread &&
      (fact.type === 'mark' ? fact.kind === 'rewind' : fact.type === 'call' && fact.position === null),
  );

/** What a thread's total exceeds its calls by. That is mostly the call that wrote its title, whose model isn't logged. */
function sideSpend(total: TotalFact, facts: readonly Fact[]): Fact[] {
  const calls = facts.filter(
    (fact): fact is CallFact => fact.type === 'call' && fact.thread === total.thread && !fact.inherited,
  );
  const rest = (count: (typeof TOKEN_COUNTS)[number] | 'loggedUsd') =>
    calls.reduce((left, call) => left - (call[count] ?? 0), total[count] ?? 0);
  // A total that lacks some calls, as after an undo, can't tell what else it holds.
  if (TOKEN_COUNTS.some((count) => rest(count) < 0)) {
    const surplus = (totalTokens(total) ?? 0) - (sumOf(calls, totalTokens) ?? 0);
    return hasUndo(facts, total) ? [] : [mismatchMark(total, surplus)];
  }
  if (!TOKEN_COUNTS.some(rest)) return [];
  const loggedUsd = rest('loggedUsd');
  const spend: CallFact = {
    ...sumCall(total),
    time: calls[0]?.time ?? total.time,
    loggedUsd: loggedUsd > 1e-12 ? loggedUsd : null,
  };
  for (const count of TOKEN_COUNTS) spend[count] = rest(count);
  return [spend];
}

/** Messages are read as they change, in any order, so their facts are put in order here. */
function settled(session: SessionFacts): SessionFacts {
  const inOrder = session.facts.toSorted((a, b) => a.time - b.time || stageOf(a) - stageOf(b));
  return {
    ...session,
    facts: inOrder.flatMap((fact): Fact | Fact[] => (fact.type === 'total' ? sideSpend(fact, inOrder) : fact)),
  };
}

export const parser: Parser = {
  formats: { database, files: sessionFiles },
  refine: (family) => family.map(settled),
  advise: ({ sources }) =>
    sources.length > 0
      ? ['Before version 2, the small call that writes each session’s title is not logged, so totals leave it out.']
      : [],
};
