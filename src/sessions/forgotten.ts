// A fork's log repeats its parent's calls. Where the parent is forgotten, they must count for neither.
import type { Fact } from '../model/facts';
import type { ForgottenRelatives } from '../model/forgotten';
import type { SessionFacts } from '../readers/reader';

export interface ForgottenSessions extends ForgottenRelatives {
  /** Up to when the session with this id is forgotten, if it is. */
  cutoffOf(id: string): number | undefined;
}

/** Takes out of forgotten sessions whatever was given back to them from their forks' copies. */
export function cutForgotten(family: readonly SessionFacts[], forgotten: ForgottenSessions): void {
  for (const session of family) {
    const cutoff = forgotten.cutoffOf(session.id);
    if (cutoff === undefined) continue;
    session.facts = session.facts.filter((fact) => (fact.type === 'about' ? fact.title === null : fact.time > cutoff));
  }
}

export function markForgottenCopies(family: readonly SessionFacts[], forgotten: ForgottenSessions): void {
  for (const { facts } of family)
    for (const fact of facts) if (fact.type === 'call' && forgotten.facts.has(fact.id)) fact.inherited = true;
}

/** Gives a fork the running total that it went on from, if that was a forgotten session's. */
export function addParentTotals({ facts }: SessionFacts, { baselines }: ForgottenSessions): void {
  if (facts.some(({ type, inherited }) => type === 'total' && inherited)) return;
  const last = facts.findLast(({ type, inherited }) => type === 'call' && inherited);
  const parent = last && baselines.find(({ calls }) => calls.includes(last.id));
  if (!parent) return;
  const forkedAt = facts.find(({ type, inherited }) => type === 'prompt' && !inherited)?.time ?? Infinity;
  // If the parent went on working after the fork, its total includes calls that the fork's own doesn't.
  if (parent.calls.at(-1) !== last.id && parent.until > forkedAt) return;
  facts.push(...parent.totals.map((total): Fact => ({ ...total })));
}
