// Decides which session owns each fact that several hold, and marks the other sessions' as inherited.
import { compareText, entryOf } from '../model/collections';
import { FactIndex, indexFacts } from '../model/fact-index';
import type { Fact, Id } from '../model/facts';
import { absorb } from '../model/merge-facts';
import { isBaseline, toolCallIdOf } from '../model/session';
import { contextTokens } from '../model/tokens';
import type { SessionFacts } from '../readers/reader';

/** Where a fork branched off: the session that made the last of its copies, and that fact as it stands there. */
export interface Branching {
  readonly parent: SessionFacts;
  readonly last: Fact;
}

const isCopyable = (fact: Fact) => fact.type !== 'about' && fact.type !== 'total' && fact.type !== 'limit';

/** A system prompt, tool definitions or an offer, which each session has under an id of its own. */
const isPerSession = (fact: Fact) =>
  fact.type === 'content' ? isBaseline(fact) : fact.type === 'mark' && fact.kind.endsWith('-offered');

const isAlike = (a: Fact, b: Fact) =>
  a.type === 'content' && b.type === 'content'
    ? a.hash === b.hash
    : a.type === 'mark' && b.type === 'mark' && a.kind === b.kind && a.label === b.label;

/** The facts that a log itself marks as copies, by the session that made them: all up to its last copied call. */
function markedCopies({ id, facts }: SessionFacts): [origin: string, fact: Fact][] {
  const copies: [string, Fact][] = [];
  const origins = new Map<Id, string>();
  let waiting: Fact[] = [];
  for (const fact of facts) {
    if (fact.thread !== '' || fact.inherited || !isCopyable(fact)) continue;
    const cause = 'call' in fact ? fact.call : toolCallIdOf(fact);
    const origin = fact.type === 'call' ? fact.madeIn : cause === null ? undefined : origins.get(cause);
    if (fact.type === 'call' && (origin === null || origin === id)) break;
    waiting.push(fact);
    if (!origin) continue;
    origins.set(fact.id, origin);
    for (const copy of waiting) copies.push([origin, copy]);
    waiting = [];
  }
  return copies;
}

/** Gives marked copies back to the sessions that made them, so that they count there even if that log was never seen. */
function returnMarkedCopies(family: Map<string, SessionFacts>): void {
  const indexes = new Map<string, FactIndex>();
  for (const fork of [...family.values()]) {
    for (const [id, copy] of markedCopies(fork)) {
      const origin = entryOf(family, id, () => {
        const place = fork.facts.filter(
          (fact) => fact.type === 'about' && fact.thread === '' && (fact.cwd !== null || fact.titleRank === 1),
        );
        return { id, home: fork.home, facts: place.map((fact) => ({ ...fact })) };
      });
      const index = entryOf(indexes, id, () => indexFacts(origin.facts));
      const original = index.get(copy);
      // A fork made after a compaction repeats the calls that were kept with their usage zeroed.
      const hasUsage = copy.type !== 'call' || contextTokens(copy) > 0;
      if (original && copy.type === 'call') absorb(original, { ...copy, position: null });
      else if (!original && hasUsage && !(isPerSession(copy) && origin.facts.some((own) => isAlike(own, copy)))) {
        const returned = { ...copy };
        origin.facts.push(returned);
        index.add(returned);
      }
      copy.inherited = true;
    }
  }
}

/**
 * Orders sessions whose logs don't say who copied whom. Of two that share a history, the original is the one that has
 * nothing else, or whose own part starts earlier.
 */
function originalsFirst(family: SessionFacts[]): SessionFacts[] {
  const steps = new Map(
    family.map((session) => {
      const own = session.facts.filter(
        (fact) => (fact.type === 'call' || fact.type === 'prompt') && !fact.inherited && fact.thread === '',
      );
      return [session, new Map(own.map(({ id, time }) => [id, time]))];
    }),
  );
  function ownPartStart(session: SessionFacts, other: SessionFacts): number {
    for (const [id, time] of steps.get(session)!) if (!steps.get(other)!.has(id)) return time;
    return 0;
  }
  return family.sort((a, b) => compareText(a.id, b.id)).sort((a, b) => ownPartStart(a, b) - ownPartStart(b, a));
}

export function settleCopies(sessions: SessionFacts[]): {
  sessions: SessionFacts[];
  branchings: Map<SessionFacts, Branching>;
} {
  const family = new Map(sessions.map((session) => [session.id, session]));
  returnMarkedCopies(family);
  const branchings = new Map<SessionFacts, Branching>();
  if (family.size === 1) return { sessions, branchings };

  const ordered = originalsFirst([...family.values()]);
  const originals = new FactIndex();
  const owners: SessionFacts[] = [];
  for (const session of ordered) {
    for (const fact of session.facts) {
      if (fact.inherited || !isCopyable(fact)) continue;
      const original = originals.get(fact);
      if (!original) {
        originals.add(fact);
        owners.push(session);
      } else {
        fact.inherited = true;
        if (fact.type === 'call') absorb(original, { ...fact, position: null });
      }
    }
  }
  for (const session of ordered) {
    // A copied call with no owner was forgotten, or never seen, and so was the total that followed it.
    const last = session.facts.findLast((fact) => fact.inherited && (fact.type === 'call' || originals.get(fact)));
    const index = last && originals.indexOf(last.type, last.id);
    if (index !== undefined) branchings.set(session, { parent: owners[index]!, last: originals.facts[index]! });
  }
  return { sessions: ordered, branchings };
}
