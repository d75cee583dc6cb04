// Rollups know time to the quarter of an hour. Where a boundary falls inside one, its calls are looked at one by one.
import { usageOf } from '../../analysis/usage';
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

/** Good for as long as the session's rollup stays the same. */
const knownCalls = new WeakMap<SelectedTotals, Slice[]>();

const slicesOf = oncePer((session: SelectedTotals): Slice[] =>
  bucketsOf(session)
    .map((bucket) => Object.assign(bucket, { key: session.key }))
    .filter(({ calls, costUsd }) => calls > 0 || costUsd !== null),
);

export const coarseSlices = (sessions: readonly SelectedTotals[]): Slice[] => sessions.flatMap(slicesOf);

/** The same usage, with a slice for each call in the given quarters of an hour. */
export async function refined(
  history: TotalsHistory,
  slices: readonly Slice[],
  slots: ReadonlySet<number>,
): Promise<Slice[]> {
  const rollupOf = (key: SessionKey) => history.rollups.get(key)!;
  const isWanted = ({ time }: Slice) => slots.has(slotOf(time));
  function learn(session: Session): void {
    const { key, branch } = session;
    const calls = spendOf(session).map((spend) => ({
      ...usageOf([spend], session),
      key,
      time: spend.fact.time,
      model: modelOf(spend),
      branch: spend.fact.branch ?? branch,
      segment: spend.segment,
    }));
    knownCalls.set(rollupOf(key), calls);
  }
  const keys = [...new Set(slices.filter(isWanted).map(({ key }) => key))];
  const unknown = keys.filter((key) => !knownCalls.has(rollupOf(key)));
  for await (const session of history.sessions(unknown)) learn(session);
  return [
    ...slices.filter((slice) => !isWanted(slice)),
    ...keys.flatMap((key) => knownCalls.get(rollupOf(key))!.filter(isWanted)),
  ];
}
