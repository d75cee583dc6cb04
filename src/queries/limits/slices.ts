// Rollups know time to the quarter of an hour. Where a boundary falls inside one, its calls are looked at one by one.
import { usageOf } from '../../analysis/usage';
import { distinct, groupBy } from '../../model/collections';
import { modelOf, spendOf, type Session, type SessionKey } from '../../model/session';
import { BUCKET_MS, type Bucket } from '../../model/totals';
import type { TotalsHistory } from '../history';
import { oncePer } from '../../model/memo';
import { bucketsOf, type SelectedTotals } from '../selection';

/** Calls of one session that no boundary separates. */
export interface Slice extends Bucket {
  readonly key: SessionKey;
}

export const slotOf = (time: number): number => Math.floor(time / BUCKET_MS);

/** A session's calls in those quarters of an hour that were asked for. Good for as long as its rollup stays the same. */
const knownCallsOf = oncePer<SelectedTotals, Map<number, Slice[]>>(() => new Map());

const slicesOf = oncePer((session: SelectedTotals): Slice[] =>
  bucketsOf(session)
    .map((bucket) => Object.assign(bucket, { key: session.key }))
    .filter(({ calls, costUsd }) => calls > 0 || costUsd !== null),
);

export const coarseSlices = (sessions: readonly SelectedTotals[]): Slice[] => sessions.flatMap(slicesOf);

function callsIn(session: Session, slots: ReadonlySet<number>): Slice[] {
  return spendOf(session)
    .filter(({ fact }) => slots.has(slotOf(fact.time)))
    .map((spend) => ({
      ...usageOf([spend], session),
      key: session.key,
      time: spend.fact.time,
      model: modelOf(spend),
      branch: spend.fact.branch ?? session.branch,
      segment: spend.segment,
    }));
}

/** The same usage, with a slice for each call in the given quarters of an hour. */
export async function refined(
  history: TotalsHistory,
  slices: readonly Slice[],
  slots: ReadonlySet<number>,
): Promise<Slice[]> {
  const knownOf = (key: SessionKey) => knownCallsOf(history.rollups.get(key)!);
  const isWanted = ({ time }: Slice) => slots.has(slotOf(time));
  const wanted = slices.filter(isWanted);
  const unknown = wanted.filter(({ key, time }) => !knownOf(key).has(slotOf(time)));
  for await (const session of history.sessions(distinct(unknown.map(({ key }) => key))))
    for (const [slot, calls] of groupBy(callsIn(session, slots), ({ time }) => slotOf(time)))
      knownOf(session.key).set(slot, calls);
  const calls = distinct(wanted.map(({ key }) => key)).flatMap((key) => [...knownOf(key).values()].flat());
  return [...slices.filter((slice) => !isWanted(slice)), ...calls.filter(isWanted)];
}
