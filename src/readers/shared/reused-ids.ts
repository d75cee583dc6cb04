// A gateway can give every reply one id that looks like a vendor's. Readers notice that within a log, and this across logs.
import type { CallFact, Fact, Id } from '../../model/facts';
import { contextTokens } from '../../model/tokens';
import type { SessionFacts } from '../reader';
import { datedId } from './ids';

function rename(facts: readonly Fact[], call: CallFact, id: Id): void {
  for (const fact of facts) if ('call' in fact && fact.call === call.id) fact.call = id;
  call.id = id;
}

/** Gives an id of its own to each call that shares one with an earlier call of another size, and so is no copy of it. */
export function separateReusedIds(family: readonly SessionFacts[]): void {
  if (family.length === 1) return;
  const calls = family.flatMap(({ facts }) =>
    facts
      .filter((fact): fact is CallFact => fact.type === 'call' && contextTokens(fact) > 0)
      .map((call) => ({ call, facts })),
  );
  const firsts = new Map<Id, CallFact>();
  for (const { call, facts } of calls.sort((a, b) => a.call.time - b.call.time)) {
    const first = firsts.get(call.id);
    if (!first) firsts.set(call.id, call);
    else if (first.time !== call.time && contextTokens(first) !== contextTokens(call))
      rename(facts, call, datedId(call.id, call.time));
  }
}
