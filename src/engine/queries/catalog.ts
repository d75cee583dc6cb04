import { pageOf, SESSION_VALUES, type Paging } from '../../format/tables';
import type { SessionKey } from '../../model/session';
import type { Totals } from '../../model/totals';
import type { History } from '../history';
import { wholeSession } from './diagnose';
import { select, type Filter } from './selection';
import { viewOf, type SessionView } from './sessions';
import { totalsOf } from './summary';

const MOST_POINTS = 1000;

export interface CatalogRequest extends Paging {
  readonly filter?: Filter;
  /** Words that must all be in a session's title, project or branch. */
  readonly search?: string;
  readonly compare?: readonly SessionKey[];
}

export interface CostPoint extends Pick<SessionView, 'key' | 'title' | 'agentName' | 'cost'> {
  readonly activeMs: number;
}

export interface Catalog {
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

/** One page of the sessions, sorted by any column. */
export function catalog(history: History, { filter, search = '', compare = [], ...paging }: CatalogRequest): Catalog {
  const words = search.toLowerCase().match(/\S+/g) ?? [];
  const rows = history.rollups('row');
  const matching = select(history, filter).sessions.filter(({ key, usage }) => {
    const { title, branch } = rows.get(key)!;
    return words.every((word) => [title, usage.project, branch].some((text) => text?.toLowerCase().includes(word)));
  });
  const views = matching.map((selected) => viewOf(history, selected));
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
