import { groupBy } from '../model/collections';
import { isImported } from '../model/imports';
import { modelOf, type Session, type Spend } from '../model/session';
import type { Bucket } from '../model/totals';
import { attributionOf } from './attribution';
import { ledgersOf, type Ledger } from './attribution/ledger';
import { roundedReceipt, type Receipt } from './attribution/receipt';
import { standingOf, type Standing } from './attribution/standing';
import { contextOf, type ContextRow, type Includes } from './context';

/** What filled a session's context, and what that cost. */
export interface Breakdown {
  readonly context: readonly ContextRow[];
  readonly receipt: Receipt;
  readonly standing: Standing;
}

/** The breakdown of only the calls on one model, or on one branch. */
export interface NamedBreakdown {
  readonly by: 'model' | 'branch';
  /** Empty for calls with no branch. */
  readonly name: string;
  readonly breakdown: Breakdown;
}

/** Each takes a pass over the session. Those with the fewest calls are beyond this, and are broken down when a filter asks. */
const MOST_NAMES = 8;

export function breakdownOf(
  session: Session,
  includes?: Includes,
  ledgers: readonly Ledger[] = ledgersOf(session),
): Breakdown {
  const counts =
    includes &&
    ((spend: Spend) => includes(spend.fact.time, modelOf(spend), spend.fact.branch ?? session.branch, spend.segment));
  return {
    context: contextOf(session, includes),
    receipt: roundedReceipt(attributionOf(session, counts, ledgers)),
    standing: standingOf(session, ledgers, counts),
  };
}

/**
 * A filter for a model cuts through sessions all over history, too many to work out while a user waits. One for a
 * branch does so only for a team, whose sessions are imported, so a first read of logs is spared those.
 */
export function breakdownsByName(
  session: Session,
  buckets: readonly Bucket[],
  ledgers: readonly Ledger[],
): NamedBreakdown[] {
  const kinds: NamedBreakdown['by'][] = isImported(session.home) ? ['model', 'branch'] : ['model'];
  return kinds.flatMap((by) => {
    const byName = groupBy(buckets, (bucket) => bucket[by] ?? '');
    if (byName.size < 2) return [];
    const callsOn = (name: string) => byName.get(name)!.reduce((sum, { calls }) => sum + calls, 0);
    const names = [...byName.keys()].sort((a, b) => callsOn(b) - callsOn(a));
    return names.slice(0, MOST_NAMES).map((name) => {
      const includes: Includes = (_, model, branch) => (by === 'model' ? model : (branch ?? '')) === name;
      return { by, name, breakdown: breakdownOf(session, includes, ledgers) };
    });
  });
}
