import type { Bucket } from '../../model/totals';
import { narrowed, requestsFrom, type Request } from '../requests';
import type { History } from '../../queries/history';
import { memoized, oncePer } from '../../model/memo';
import type { Selected, Selection } from '../../queries/selection';

/** Most sessions are as they were when the clusters were last made. */
const requestsOf = oncePer(
  ({ key: session, origin: { project, checkout: folder, agent, home }, columns, at }: Selected) =>
    memoized((person: string) =>
      requestsFrom({ session, project, folder, agent, home, person }, columns.requests.at(at)),
    ),
);

/** All of their requests, whichever part of them is selected. */
export const requestsIn = (history: History, sessions: readonly Selected[]): Request[] =>
  sessions.flatMap(({ key, origin }) => requestsOf(history.rollups.get(key)!)(history.personOf(origin.home)));

/** Gives, of any requests, the part that a selection lets through. */
export function selector({ sessions, includes }: Selection): (requests: readonly Request[]) => Request[] {
  const isWhole = new Map(sessions.map(({ key, whole }) => [key, whole]));
  const passes = ({ time, model, branch, segment }: Bucket) => includes(time, model, branch, segment);
  return (requests) =>
    requests
      .filter(({ owner }) => isWhole.has(owner.session))
      .flatMap((request) => (isWhole.get(request.owner.session) ? request : narrowed([request], passes)));
}
