// A fork's events begin with a copy of its parent's, up to a mark that names the parent.
import { entryOf } from '../../../model/collections';
import type { AboutFact, Fact } from '../../../model/facts';
import { indexFacts } from '../../../model/fact-index';
import type { SessionFacts } from '../../reader';
import { FORKED_FROM, surfaceOf } from '../surfaces';

const parentNamedBy = (fact: Fact) =>
  fact.type === 'mark' && fact.kind === 'activity' && fact.label?.startsWith(FORKED_FROM)
    ? fact.label.slice(FORKED_FROM.length)
    : undefined;

const generationOf = ({ facts }: SessionFacts) => facts.filter(parentNamedBy).length;

/** Hands an ancestor the history that its own events lack, so that it counts there even if they were never seen. */
function restore(ancestor: SessionFacts, history: readonly Fact[]): void {
  const known = indexFacts(ancestor.facts);
  for (const fact of history) if (!known.get(fact)) ancestor.facts.push({ ...fact });
}

function inherit({ facts }: SessionFacts): void {
  const end = facts.findLastIndex(parentNamedBy);
  if (end < 0) return;
  for (const fact of facts.slice(0, end)) fact.inherited = surfaceOf(fact) === 'events';
  const start = facts.find((fact): fact is AboutFact => fact.type === 'about' && fact.thread === '');
  if (start) start.parent = parentNamedBy(facts[end]!)!;
}

/** The family with each copy marked as inherited, and every session after those that it descends from. */
export function withForksSettled(sessions: SessionFacts[]): SessionFacts[] {
  const family = new Map(sessions.map((session) => [session.id, session]));
  for (const { facts, home } of sessions.filter(generationOf)) {
    const events = facts.filter((fact) => surfaceOf(fact) === 'events');
    events.forEach((fact, end) => {
      const id = parentNamedBy(fact);
      if (id === undefined) return;
      // A fork's first line is rewritten to its own time.
      const history = events.slice(0, end).map((copy) => (copy === events[0] ? { ...copy, time: 0 } : copy));
      restore(
        entryOf(family, id, () => ({ id, home, facts: [] })),
        history,
      );
    });
  }
  const members = [...family.values()].map((session) => ({ session, generation: generationOf(session) }));
  for (const { session } of members) inherit(session);
  return members.sort((a, b) => a.generation - b.generation).map(({ session }) => session);
}
