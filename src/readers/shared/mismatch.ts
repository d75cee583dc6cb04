// A check on the counting: a reader notes where its agent's running total differs from the calls for no known reason.
import { idOf } from '../../io/hash';
import type { Fact, FactSink, Id, MarkFact } from '../../model/facts';
import type { Mismatch, Spend } from '../../model/session';
import { sumOf, totalTokens } from '../../model/tokens';

const fieldsOf = (total: Id, surplus: number) =>
  ({
    id: idOf(total, 'mismatch'),
    kind: surplus > 0 ? 'total-above' : 'total-below',
    amount: Math.abs(surplus),
  }) as const;

/** `surplus` is the total's tokens less the counted ones. */
export function addMismatch(facts: FactSink, total: Id, surplus: number): void {
  if (surplus !== 0) facts.add('mark', fieldsOf(total, surplus));
}

/** The same, for a reader that checks its totals in `refine`. */
export function mismatchMark(total: Fact, surplus: number): MarkFact {
  const { id, thread, time, source, position, inherited } = total;
  return {
    type: 'mark',
    thread,
    time,
    source,
    position,
    inherited,
    label: null,
    branch: null,
    repository: null,
    url: null,
    target: null,
    ...fieldsOf(id, surplus),
  };
}

/** Null for a mark of any other kind. */
export const surplusIn = ({ kind, amount }: MarkFact): number | null =>
  kind === 'total-above' ? (amount ?? 0) : kind === 'total-below' ? -(amount ?? 0) : null;

export function mismatchOf(
  surpluses: readonly number[],
  calls: readonly Spend[],
  side: readonly Spend[],
): Mismatch | null {
  const surplus = surpluses.reduce((sum, tokens) => sum + tokens, 0);
  if (surplus === 0) return null;
  const countedTokens = sumOf([...calls, ...side], ({ fact }) => totalTokens(fact)) ?? 0;
  return { loggedTokens: Math.max(0, countedTokens + surplus), countedTokens };
}
