import { contextRows, type ContextRow } from '../../analysis/context';
import { nearestCall } from '../../analysis/usage';
import { modelOf, UNKNOWN_MODEL, type Artifact, type Session } from '../../model/session';
import type { History } from '../history';
import { select, type Filter, type Selection } from './selection';
import { findSession } from './sessions';

function selectedArtifacts(session: Session, selection: Selection): Artifact[] {
  return session.threads.flatMap((thread) =>
    thread.artifacts.filter((artifact) => {
      const call = nearestCall(thread, artifact.call ?? artifact.seenBy);
      const time = Math.max(artifact.at.time, session.startedAt);
      return selection.includes(time, call ? modelOf(call) : UNKNOWN_MODEL, call?.fact.branch ?? session.branch);
    }),
  );
}

export async function context(
  history: History,
  request: { filter?: Filter; session?: string },
): Promise<{ rows: ContextRow[] }> {
  const only = request.session === undefined ? null : findSession(history, request.session);
  const selection = select(history, request.filter);
  const selected = selection.sessions.filter(({ key }) => only === null || key === only);
  const rows = selected.flatMap(({ key, whole }) => (whole ? history.rollups('context').get(key)! : []));
  // A rollup covers a whole session, so one that the filter cuts through is worked out from its facts.
  for await (const session of history.sessions(selected.filter(({ whole }) => !whole).map(({ key }) => key))) {
    rows.push(...contextRows(selectedArtifacts(session, selection)));
  }
  return { rows: contextRows(rows) };
}
