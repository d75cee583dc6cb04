import { unpackRows, type ReceiptGrouping } from '../../analysis/attribution/receipt';
import type { Outcome } from '../../analysis/quality/outcome';
import { pageOf, SESSION_VALUES, type Paging } from '../../format/tables';
import { baseName } from '../../model/paths';
import type { SessionKey } from '../../model/session';
import type { Totals } from '../../model/totals';
import type { History } from '../history';
import { wholeSession } from './diagnose';
import { select, type Filter, type Selected } from './selection';
import { viewOf, type SessionView } from './sessions';
import { assessmentOf } from './signals/quality';
import { totalsOf } from './summary';

const MOST_POINTS = 1000;

/** The sessions behind one figure: those with an outcome, or those whose receipt has a row. */
export type Focus = { readonly outcome: Outcome } | { readonly by: ReceiptGrouping; readonly source: string };

export interface CatalogRequest extends Paging {
  readonly filter?: Filter;
  /** Words that must all be in a session's title, project or branch. */
  readonly search?: string;
  readonly focus?: Focus;
  readonly compare?: readonly SessionKey[];
}

export interface CostPoint extends Pick<SessionView, 'key' | 'title' | 'agentName' | 'cost'> {
  readonly activeMs: number;
}

export interface Catalog {
  /** With the focus on a receipt's row, `selectedCostUsd` is that row's cost in the whole session. */
  readonly sessions: readonly SessionView[];
  /** Of what the filter lets through in all matching sessions, however few are listed. */
  readonly totals: Totals;
  /** Whether the filter cuts through any of them. */
  readonly isPartial: boolean;
  /** The dearest of those that have a cost. */
  readonly points: readonly CostPoint[];
  /** Whatever the filter says. */
  readonly compared: readonly SessionView[];
}

/** A receipt over several projects puts the project's name before each file's. */
function receiptRow(history: History, { key, usage }: Selected, by: ReceiptGrouping, wanted: string) {
  const folder = by === 'file' && usage.project !== null ? `${baseName(usage.project)}/` : '';
  return unpackRows(history.rollups('receipt').get(key)![by]).find(
    ({ source }) => source === wanted || folder + source === wanted,
  );
}

function isInFocus(history: History, session: Selected, focus: Focus | undefined): boolean {
  if (!focus) return true;
  if ('outcome' in focus) return assessmentOf(history, session.key).outcome === focus.outcome;
  return receiptRow(history, session, focus.by, focus.source) !== undefined;
}

/** One page of the sessions, sorted by any column. */
export function catalog(
  history: History,
  { filter, search = '', focus, compare = [], ...paging }: CatalogRequest,
): Catalog {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  const rows = history.rollups('row');
  const matching = select(history, filter).sessions.filter((session) => {
    const { title, branch } = rows.get(session.key)!;
    const texts = [title, session.usage.project, branch];
    return (
      words.every((word) => texts.some((text) => text?.toLowerCase().includes(word))) &&
      isInFocus(history, session, focus)
    );
  });
  const views = matching.map((selected) => {
    const row = focus && 'source' in focus && receiptRow(history, selected, focus.by, focus.source);
    const view = viewOf(history, selected);
    return row ? { ...view, selectedCostUsd: row.costUsd } : view;
  });
  const dearest = { sort: { column: 'costUsd', descending: true }, limit: MOST_POINTS };
  return {
    sessions: pageOf(views, SESSION_VALUES, paging),
    totals: totalsOf(matching),
    isPartial: matching.some(({ whole }) => !whole),
    points: pageOf(views, SESSION_VALUES, dearest)
      .filter(({ cost }) => cost.costUsd)
      .map(({ key, title, agentName, cost, metrics }) => ({ key, title, agentName, cost, activeMs: metrics.activeMs })),
    compared: compare.filter((key) => rows.has(key)).map((key) => viewOf(history, wholeSession(history, key))),
  };
}
