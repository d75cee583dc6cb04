import type { ReceiptGrouping, ReceiptRow } from '../analysis/attribution/receipt';
import type { Outcome } from '../analysis/quality/outcome';
import { pageOf, SESSION_VALUES, type Paging } from './sorting';
import { derivedCost } from '../model/cost';
import type { SessionKey } from '../model/session';
import type { History } from './history';
import { SortableSession } from './sortable-session';
import { select, type Filter, type Selected } from './selection';
import { selectedCostOf, viewOf } from './sessions';
import { assessmentOf } from './quality/quality';
import { totalsIn } from './totals';

const MOST_POINTS = 1000;

interface ReceiptFocus {
  readonly by: ReceiptGrouping;
  readonly source: string;
}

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

/** A receipt over several projects puts the project's name before each file's. */
function receiptRow(
  { projects }: History,
  { origin, columns, at }: Selected,
  { by, source: wanted }: ReceiptFocus,
): ReceiptRow | undefined {
  const folder = by === 'file' && origin.project !== null ? `${projects.labelOf(origin.project)}/` : '';
  const bare = wanted.startsWith(folder) ? wanted.slice(folder.length) : wanted;
  return columns.breakdown.receipt[by].at(at).find(({ source }) => source === wanted || source === bare);
}

function isInFocus(history: History, session: Selected, focus: Focus | undefined): boolean {
  if (!focus) return true;
  if ('outcome' in focus) return assessmentOf(history, session).outcome === focus.outcome;
  return receiptRow(history, session, focus) !== undefined;
}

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
export function sessionPage(
  history: History,
  { filter, search = '', focus, compare = [], ...paging }: SessionPageRequest,
) {
  const isFound = searchTest(history, search);
  const selection = select(history, filter);
  const matching = selection.sessions.filter((session) => isFound(session) && isInFocus(history, session, focus));
  const costOf =
    focus && 'source' in focus ? (session: Selected) => receiptRow(history, session, focus)!.costUsd : selectedCostOf;
  const sortable = matching.map((session) => new SortableSession(history, session, costOf));
  return {
    /** With the focus on a receipt's row, `selectedCostUsd` is that row's cost in the whole session. */
    sessions: pageOf(sortable, SESSION_VALUES, paging).map(({ session, selectedCostUsd }) => {
      const view = viewOf(history, session);
      return { ...view, selectedCostUsd, selectedCost: derivedCost(view.selectedCost, selectedCostUsd) };
    }),
    /** Of what the filter lets through in all matching sessions, however few are listed. */
    totals: totalsIn({ ...selection, sessions: matching }),
    isPartial: matching.some(({ whole }) => !whole),
    points: pointsOf(history, matching),
    /** Whatever the filter says. */
    compared: compare.flatMap((key) => history.rollups.get(key) ?? []).map((session) => viewOf(history, session)),
  };
}
