// Totals of several calls. They count only for what the calls' own records leave out.
import { groupBy } from '../../../model/collections';
import type { CallFact, Fact, Id, PromptFact, TotalFact } from '../../../model/facts';
import { sumCall } from '../../shared/sum-call';

export interface Sum {
  /** One for each model. One with no tokens has the credits of them all. */
  readonly parts: readonly CallFact[];
  readonly covers: (call: CallFact) => boolean;
  /** Calls outside it whose credits it holds all the same. */
  readonly alsoBills?: (call: CallFact) => boolean;
  /** It lacks the cache split, so it can't be set against a fuller total or reveal spend beside known calls. */
  readonly isRough?: boolean;
  /** It is the agent's running total, which must hold every call that it covers. */
  readonly isWhole?: boolean;
}

const partOf = (total: TotalFact, surface: string): CallFact => ({ ...sumCall(total), surface });

const checkpointsIn = (facts: readonly Fact[]) =>
  groupBy(
    facts.filter((fact): fact is TotalFact => fact.type === 'total' && !fact.inherited),
    ({ checkpoint }) => checkpoint,
  );

/** The calls that were logged between the start of a total's count and the total. Their times mislead if the clock went back. */
function callsLeadingTo(total: TotalFact, events: readonly Fact[]): Set<Id> {
  const before = events.slice(0, events.indexOf(total));
  const start = total.since ? before.findLastIndex(({ type, time }) => type !== 'total' && time === total.since) : 0;
  return new Set(start < 0 ? [] : before.slice(start).flatMap(({ type, id }) => (type === 'call' ? id : [])));
}

/** A shutdown's tokens leave out compactions. Its credits leave out only the automatic ones. */
export function shutdownSums(events: readonly Fact[]): Sum[] {
  const manual = new Set(events.flatMap((fact) => (fact.type === 'mark' && fact.label === 'manual' ? fact.id : [])));
  return Array.from(checkpointsIn(events).values(), (totals) => {
    const { since, time: until } = totals[0]!;
    const loggedBefore = callsLeadingTo(totals[0]!, events);
    const isWithin = ({ id, time }: CallFact) => (time >= (since ?? 0) && time <= until) || loggedBefore.has(id);
    return {
      parts: totals.map((total) => partOf(total, 'shutdown')),
      covers: (call) => isWithin(call) && call.purpose !== 'compaction',
      alsoBills: (call) => isWithin(call) && manual.has(call.id),
      isWhole: true,
    };
  });
}

/** A turn whose prompt is not among the events can't be told apart from calls that are known. */
export function hostSums(host: readonly Fact[], prompts: readonly PromptFact[], hasCalls: boolean): Sum[] {
  const turns = prompts.filter(({ thread }) => thread === '');
  return [...checkpointsIn(host)].flatMap(([prompt, totals]): Sum[] => {
    const turn = turns.findIndex(({ id }) => id === prompt);
    // Two databases can tell of one turn.
    const once = new Map(totals.map((total) => [total.loggedUsd === null ? total.model : 'credits', total]));
    const parts = Array.from(once.values(), (total) => ({
      ...partOf(total, 'host'),
      time: turns[turn]?.time ?? total.time,
    }));
    if (turn < 0) return hasCalls ? [] : [{ parts, covers: () => false, isRough: true }];
    if (turns[turn]!.inherited) return [];
    const [since, until] = [turns[turn]!.time, turns[turn + 1]?.time ?? Infinity];
    const covers = ({ time, purpose }: CallFact) => time >= since && time < until && purpose !== 'compaction';
    return [{ parts, covers, isRough: true }];
  });
}
