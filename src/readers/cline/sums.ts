// Some records stand for calls that history may hold one by one. Each keeps only what those calls don't account for.
import { groupBy } from '../../model/collections';
import type { CallFact, Fact } from '../../model/facts';
import type { SessionFacts } from '../reader';

export const enum SumKind {
  Task = 'task',
  /** All that restoring a checkpoint removed from a task, earlier such sums included. */
  Undone = 'undone',
  /** The same in Roo Code, which leaves earlier sums out. */
  UndoneCalls = 'undone-calls',
  /** A whole task, on the session that it was converted to. */
  Converted = 'converted',
}

const COUNTS = ['input', 'cacheRead', 'cacheWrite', 'output'] as const;

/** Dollars that were added up in another order differ by less. */
const ROUNDING_USD = 1e-6;

const callsOn = (facts: readonly Fact[], ...surfaces: string[]) =>
  facts.filter((fact): fact is CallFact => fact.type === 'call' && surfaces.includes(fact.surface ?? ''));

/** Returns whether anything is left. */
function deduct(sum: CallFact, held: readonly CallFact[]): boolean {
  for (const field of [...COUNTS, 'loggedUsd'] as const) {
    if (sum[field] !== null)
      sum[field] = Math.max(
        0,
        held.reduce((rest, call) => rest - (call[field] ?? 0), sum[field]),
      );
  }
  if ((sum.loggedUsd ?? 0) < ROUNDING_USD) sum.loggedUsd = null;
  return sum.loggedUsd !== null || COUNTS.some((field) => sum[field]);
}

/** Replays a task's restores. Returns the spend that its file shows at the end, as that logged it. */
function settleTask(facts: readonly Fact[], spent: Set<Fact>): CallFact[] {
  const survivors = new Map(
    facts.flatMap((fact) => (fact.type === 'mark' && fact.kind === 'rewind' ? [[fact.id, fact.target]] : [])),
  );
  const shown: CallFact[] = [];
  for (const call of callsOn(facts, SumKind.Task, SumKind.Undone, SumKind.UndoneCalls).sort(
    (a, b) => a.time - b.time,
  )) {
    const logged = { ...call };
    if (survivors.has(call.id)) {
      const removed = shown.splice(shown.findLastIndex(({ id }) => id === survivors.get(call.id)) + 1);
      if (!deduct(call, callsOn(removed, SumKind.Task, SumKind.Undone))) spent.add(call);
    }
    shown.push(logged);
  }
  return shown;
}

export function settleSums(family: SessionFacts[]): SessionFacts[] {
  const spent = new Set<Fact>();
  const tasks = family.flatMap(({ facts }) => [...groupBy(facts, ({ thread }) => thread).values()]);
  const shown = tasks.flatMap((facts) => settleTask(facts, spent));
  return family.map((session) => {
    const converted = callsOn(session.facts, SumKind.Converted);
    for (const sum of converted) if (!deduct(sum, shown)) spent.add(sum);
    const facts = session.facts.filter((fact) => !spent.has(fact));
    // A converted task goes on in a second file, and the two can have been read in either order.
    const isInTask = ({ source }: Fact) => Number(source.endsWith('ui_messages.json'));
    return { ...session, facts: converted.length > 0 ? facts.sort((a, b) => isInTask(b) - isInTask(a)) : facts };
  });
}
