import type { SessionKey } from '../../../model/session';
import { narrowed, unpackRequests, type Request } from '../../../prompts/requests';
import type { History } from '../../history';
import type { Selection } from '../selection';

export function requestsIn(history: History, sessions: Iterable<SessionKey>): Request[] {
  const [usages, requests] = [history.rollups('usage'), history.rollups('requests')];
  return [...sessions].flatMap((session) => {
    const { project, agent, home } = usages.get(session)!;
    return unpackRequests({ session, project, agent, home, person: history.personOf(home) }, requests.get(session)!);
  });
}

/** Gives, of any requests, the part that a selection lets through. */
export function selector(selection: Selection): (requests: readonly Request[]) => Request[] {
  const keys = new Set(selection.sessions.map(({ key }) => key));
  return (requests) =>
    narrowed(
      requests,
      ({ time, model, branch }, { session }) => keys.has(session) && selection.includes(time, model, branch),
    );
}
