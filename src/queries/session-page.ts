import type { Outcome } from '../analysis/quality/outcome';
import { pageOf, SESSION_VALUES, type Paging } from './sorting';
import { derivedCost } from '../model/cost';
import type { SessionKey } from '../model/session';
import { sumOf } from '../model/tokens';
import { partsOfRow, type ReceiptFocus } from './attribution/receipts';
import type { History } from './history';
import { SortableSession } from './sortable-session';
import { select, type Filter, type Selected } from './selection';
import { selectedCostOf, viewOf } from './sessions';
import { assessmentOf } from './quality/quality';
import { totalsIn } from './totals';

const MOST_POINTS = 1000;

/** The sessions behind one figure: those with an outcome, or those whose receipt has a row. */
export type Focus = { readonly outcome: Outcome } | ReceiptFocus;

export interface SessionPageRequest extends Paging {
  readonly filter?: Filter;
  /** Words that must all be in a session's title, project or branch. */
  readonly search?: string;
  readonly focus?: Focus;
  readonly compare?: readonly SessionKey[];
}

export type CostPoint = ReturnType<typeof pointsOf>[number];

function searchTest({ projects }: History, search: string): (session: Selected) => boolean {
  const tests = (search.toLowerCase().match(/\S+/g) ?? []).map(
    (word) => (text: string | null) => text?.toLowerCase().includes(word),
  );
  return ({ origin, columns: { row }, at }) =>
    tests.every(
      (has) =>
        has(row.title.at(at)) ||
        has(origin.checkout) ||
        has(projects.get(origin.project)?.label ?? null) ||
        has(row.branch.at(at)),
    );
}

/** The most expensive of those that have a cost. */
function pointsOf(history: History, sessions: readonly Selected[]) {
  const costs = { cost: ({ columns, at }: Selected) => columns.row.cost.costUsd.at(at) };
  return pageOf(sessions, costs, { sort: { column: 'cost', descending: true }, limit: MOST_POINTS })
    .filter(costs.cost)
    .map(({ key, origin, columns: { row }, at }) => ({
      key,
      title: row.title.at(at),
      agentName: history.agentName(origin.agent),
      cost: row.cost.at(at),
      activeMs: row.metrics.activeMs.at(at),
    }));
}

/** One page of the sessions, sorted by any column. */
export async function sessionPage(
  history: History,
  { filter, search = '', focus, compare = [], ...paging }: SessionPageRequest,
) {
  const isFound = searchTest(history, search);
  const selection = select(history, filter);
  const inRow = focus && 'source' in focus ? await partsOfRow(history, selection, focus) : null;
  const isInFocus = (session: Selected) =>
    focus && 'outcome' in focus
      ? assessmentOf(history, session).outcome === focus.outcome
      : (inRow?.has(session) ?? true);
  const matching = selection.sessions.filter((session) => isFound(session) && isInFocus(session));
  const costOf = inRow ? (session: Selected) => inRow.get(session)! : selectedCostOf;
  const totals = totalsIn({ ...selection, sessions: matching });
  const sortable = matching.map((session) => new SortableSession(history, session, costOf));
  return {
    /** With the focus on a receipt's row, `selectedCostUsd` is the session's part of that row. */
    sessions: pageOf(sortable, SESSION_VALUES, paging).map(({ session, selectedCostUsd }) => {
      const view = viewOf(history, session);
      return { ...view, selectedCostUsd, selectedCost: derivedCost(view.selectedCost, selectedCostUsd) };
    }),
    /** Of what the filter lets through in all matching sessions, however few are listed. */
    totals,
    /** The part of that which belongs to the receipt's row in focus. */
    rowCost: inRow && derivedCost(totals, sumOf(matching, costOf)),
    isPartial: matching.some(({ whole }) => !whole),
    points: pointsOf(history, matching),
    /** Whatever the filter says. */
    compared: compare.flatMap((key) => history.rollups.get(key) ?? []).map((session) => viewOf(history, session)),
  };
}
