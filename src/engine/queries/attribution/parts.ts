import type { Rollup } from '../../../analysis/rollup';
import { modelOf, type Session, type Spend } from '../../../model/session';
import type { History } from '../../history';
import type { Selected, Selection } from '../selection';

/** A part of each selected session's rollup. Where the filter cuts through a session, `remake` works it out anew. */
export async function selectedParts<P extends keyof Rollup>(
  history: History,
  selection: Selection,
  part: P,
  remake: (session: Session, includes: (spend: Spend) => boolean) => Promise<Rollup[P]>,
): Promise<[Selected, Rollup[P]][]> {
  const remade = new Map<string, Rollup[P]>();
  const cut = selection.sessions.filter(({ whole }) => !whole).map(({ key }) => key);
  for await (const session of history.sessions(cut)) {
    const includes = (spend: Spend) =>
      selection.includes(spend.fact.time, modelOf(spend), spend.fact.branch ?? session.branch);
    remade.set(session.key, await remake(session, includes));
  }
  const stored = history.rollups(part);
  return selection.sessions.map((selected) => [selected, remade.get(selected.key) ?? stored.get(selected.key)!]);
}
