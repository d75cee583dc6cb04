// A fork or a subagent can start with a copy of its parent's lines, under new times and with nothing to mark its end.
// The reader tells copies by their turns where it can. Where it can't, the parent's facts decide.
import { idOf } from '../../io/hash';
import { groupBy } from '../../model/collections';
import type { Fact, FactSink, Id, MarkFact } from '../../model/facts';
import type { SessionFacts } from '../reader';
import type { Payload, State } from './line';

const TIME_ORDERED_ID = /^([\da-f]{8})-([\da-f]{4})-7/;
/** A turn's start is logged in whole seconds. */
const CLOCK_MARGIN_MS = 1000;
const MOST_ANCESTORS = 8;
/** The label of a mark that stands beside a call, and whose `target` is that call's id if an ancestor made it. */
const MAYBE_COPY = 'maybe-copy';

/** When a UUID of version 7 was made. */
export function timeInId(id: string | undefined): number | undefined {
  const digits = TIME_ORDERED_ID.exec(id ?? '');
  return digits ? parseInt(digits[1]! + digits[2]!, 16) : undefined;
}

export function addAncestor(id: string | undefined, { ancestors, threadId }: State): void {
  if (id === undefined || id === threadId || ancestors.includes(id)) return;
  if (ancestors.length < MOST_ANCESTORS) ancestors.push(id);
}

/** The file says that a copy follows. */
export function startCopy(state: State): void {
  state.hasCopy = true;
  state.inherited = true;
}

/** Sets `inherited` for the lines from this turn on. A turn that began before its thread existed is a copy. */
export function markTurnIfCopied({ turn_id: turn, started_at: seconds }: Payload, state: State): void {
  state.hasTurnIds ||= turn !== undefined;
  // The desktop app can bring in another agent's sessions, which that agent's own logs account for.
  state.inherited = turn?.startsWith('external-import-') ?? false;
  if (state.ancestors.length === 0) return;

  const idTime = timeInId(turn);
  const startedAt = idTime ?? (seconds === undefined ? Infinity : seconds * 1000);
  const earliest = state.createdAt - CLOCK_MARGIN_MS;
  if (idTime !== undefined && idTime >= state.createdAt) state.ancestors = [];
  // If the line itself is older than the thread, the clock may have gone back.
  else if (state.hasCopy && startedAt < earliest && state.time >= earliest) state.inherited = true;
}

/** For a call in a turn that may be a copy. `idIn` gives the id that it would have in an ancestor's log. */
export function addMaybeCopy(call: Id, idIn: (ancestor: string) => Id, state: State, facts: FactSink): void {
  for (const ancestor of state.ancestors) {
    const target = idIn(ancestor);
    facts.link(ancestor);
    facts.link(target);
    facts.add('mark', {
      id: idOf(call, MAYBE_COPY, state.threadId ?? '', target),
      kind: 'activity',
      label: MAYBE_COPY,
      target,
    });
  }
}

const isMaybeCopy = (fact: Fact): fact is MarkFact => fact.type === 'mark' && fact.label === MAYBE_COPY;

/** A copy is all of a thread up to its last known part, with what follows that part before the next prompt. */
function copyIn(thread: readonly Fact[], known: ReadonlySet<Id | null>): Fact[] {
  const last = thread.findLastIndex((fact) => fact.inherited || (isMaybeCopy(fact) && known.has(fact.target)));
  if (last < 0) return [];
  const next = thread.findIndex(({ type }, i) => i > last && (type === 'prompt' || type === 'call'));
  return thread.slice(0, next < 0 ? undefined : thread[next]!.type === 'prompt' ? next : last + 1);
}

/** Marks what was read as a thread's own and turns out to be in an older thread too. */
export function settleMaybeCopies(family: readonly SessionFacts[], forgotten?: ReadonlySet<Id>): void {
  if (!family.some(({ facts }) => facts.some(isMaybeCopy))) return;
  const threads = family.flatMap(({ facts }) => [...groupBy(facts, ({ thread }) => thread).values()]);
  const startOf = (thread: Fact[]) => thread.find((fact) => fact.type === 'about' && fact.cwd !== null)?.time ?? 0;
  // Those with nothing in doubt are first, whatever the clock said.
  const ordered = threads
    .map((facts) => ({ facts, start: facts.some(isMaybeCopy) ? startOf(facts) : -1 }))
    .sort((a, b) => a.start - b.start);

  const known = new Set<Id | null>(forgotten);
  for (const { facts, start } of ordered) {
    for (const fact of start < 0 ? [] : copyIn(facts, known)) if (fact.type !== 'about') fact.inherited = true;
    // Where the parent's log is gone, its first fork stands in for it.
    for (const fact of facts) {
      if (fact.type === 'call') known.add(fact.id);
      else if (isMaybeCopy(fact)) known.add(fact.target);
    }
  }
  // A copied reading of a limit is older than its line's time says.
  for (const session of family)
    session.facts = session.facts.filter((fact) => !isMaybeCopy(fact) && !(fact.type === 'limit' && fact.inherited));
}
