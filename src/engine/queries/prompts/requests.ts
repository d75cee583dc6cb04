import { narrowed, requestsFrom, type Request } from '../../../prompts/requests';
import type { History } from '../../history';
import type { Selected, Selection } from '../selection';

export const requestsIn = (history: History, sessions: readonly Selected[]): Request[] =>
  sessions.flatMap(({ key: session, usage: { project, agent, home }, columns, at }) =>
    requestsFrom({ session, project, agent, home, person: history.personOf(home) }, columns.requests.at(at)),
  );

/** Gives, of any requests, the part that a selection lets through. */
export function selector({ sessions, includes }: Selection): (requests: readonly Request[]) => Request[] {
  const keys = new Set(sessions.map(({ key }) => key));
  return (requests) =>
    narrowed(
      requests.filter(({ owner }) => keys.has(owner.session)),
      ({ time, model, branch }) => includes(time, model, branch),
    );
}
