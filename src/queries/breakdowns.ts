// Finds the breakdown of just the selected part of each session.
import type { Breakdown } from '../analysis/breakdown';
import { BREAKDOWN_SCHEMA } from '../rollups/schema';
import { columnsIn } from '../rollups/columns';
import { encodeColumns } from '../rollups/columns/encode';
import { Pack } from '../store/pack';
import type { History } from './history';
import { oncePer, Recent } from '../model/memo';
import type { BreakdownColumns } from '../rollups';
import { findSession } from './sessions';
import { select, type Filter, type Selected, type Selection } from './selection';

const MOST_KEPT_CUTS = 16;

interface Place {
  readonly columns: BreakdownColumns;
  readonly at: number;
}

export interface SelectedBreakdown extends Place {
  readonly session: Selected;
}

/** The stored breakdown of just these buckets, if there is one. */
function storedPlace({ columns, at, buckets, whole }: Selected): Place | undefined {
  if (whole) return { columns: columns.breakdown, at };
  const { by, name, breakdown } = columns.namedBreakdowns.items;
  function isJustThese(row: number): boolean {
    const names = columns.buckets.items[by.at(row)];
    const own = columns.buckets.rowsAt(at).filter((bucket) => (names.at(bucket) ?? '') === name.at(row));
    return own.length === buckets.length && own.every((bucket, i) => bucket === buckets[i]);
  }
  const row = columns.namedBreakdowns.rowsAt(at).find(isJustThese);
  return row === undefined ? undefined : { columns: breakdown, at: row };
}

function columnsOf(breakdowns: readonly Breakdown[]): BreakdownColumns {
  const pack = Pack.of('breakdowns', encodeColumns(BREAKDOWN_SCHEMA, breakdowns));
  return columnsIn(BREAKDOWN_SCHEMA, pack) as BreakdownColumns;
}

/** One view asks several queries of a filter, and another person or project leaves the sessions cut as they were. */
const workedOut = oncePer<History, Recent<string, WeakMap<Selected, Place>>>(() => new Recent(MOST_KEPT_CUTS));

/** Where no stored one fits, as when the span begins within a session, it is worked out from the session's facts. */
export async function breakdownsIn(history: History, selection: Selection): Promise<SelectedBreakdown[]> {
  const { rollups } = history;
  const known = workedOut(history).entryOf(JSON.stringify(selection.cut), () => new WeakMap());
  const placeOf = (session: Selected) => storedPlace(session) ?? known.get(rollups.get(session.key)!);
  const places = selection.sessions.map(placeOf);
  const missing = selection.sessions.filter((_, i) => !places[i]).map(({ key }) => key);
  if (missing.length > 0) {
    const { breakdownOf } = await import('../analysis/breakdown');
    const made = new Map<Selected, Breakdown>();
    for await (const session of history.sessions(missing))
      made.set(rollups.get(session.key)!, breakdownOf(session, selection.includes));
    const columns = columnsOf([...made.values()]);
    [...made.keys()].forEach((whole, at) => known.set(whole, { columns, at }));
  }
  return selection.sessions.map((session, i) => {
    const { columns, at } = places[i] ?? placeOf(session)!;
    return { session, columns, at };
  });
}

export interface BreakdownRequest {
  readonly filter?: Filter;
  /** A key, an id or a unique start of one. */
  readonly session?: string;
}

export const selectionFor = (history: History, { filter, session }: BreakdownRequest): Selection =>
  select(history, filter, session === undefined ? undefined : findSession(history, session));
