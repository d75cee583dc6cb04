import { wasteOf } from '../../analysis/findings';
import { addDays, daysBetween, type Day } from '../../model/calendar';
import { cacheHitRate } from '../../model/tokens';
import type { Totals } from '../../model/totals';
import type { History } from '../history';
import { select, type Filter, type Selection } from './selection';
import { sessions, type SessionView } from './sessions';
import { rowsBy, splitBy, totalsOf, type SummaryRow } from './summary';
import { findingsIn, savingsOf, type Saving } from './waste';

const DEAREST = 5;

export type Stacking = 'agent' | 'model' | 'project';

export interface PeriodFigures {
  readonly totals: Totals;
  readonly cacheHitRate: number | null;
  readonly wasteUsd: number | null;
}

export interface Overview extends PeriodFigures {
  /** Every day of the span, those with no calls included. */
  readonly days: readonly Day[];
  /** As many days again, just before. Null for all history. */
  readonly before: PeriodFigures | null;
  /** Dearest first, each with its cost on each of `days`: null where it has no priced call. */
  readonly series: readonly (SummaryRow & { readonly costPerDay: readonly (number | null)[] })[];
  readonly projects: readonly SummaryRow[];
  readonly branches: readonly SummaryRow[];
  readonly sessions: readonly SessionView[];
  /** The three most valuable things to change. */
  readonly savings: readonly Saving[];
  /** What the filters can be set to, over all history. */
  readonly choices: Readonly<Record<Stacking, readonly string[]>>;
}

function figuresOf(history: History, selection: Selection): PeriodFigures {
  const totals = totalsOf(selection.sessions);
  return {
    totals,
    cacheHitRate: cacheHitRate(totals.tokens),
    wasteUsd: wasteOf(findingsIn(history, selection), totals.costUsd),
  };
}

export function overview(history: History, { filter, stackBy }: { filter?: Filter; stackBy: Stacking }): Overview {
  const selection = select(history, filter);
  const active = rowsBy(history, selection.sessions, 'day');
  const today = history.calendar.dayOf(history.now());
  const first = selection.since ?? active[0]?.key ?? today;
  const last =
    selection.until ?? (selection.since && today > (active.at(-1)?.key ?? '') ? today : (active.at(-1)?.key ?? first));
  const days = Array.from({ length: Math.max(0, daysBetween(first, last) + 1) }, (_, i) => addDays(first, i));
  const earlier = { ...filter, since: addDays(first, -Math.max(1, days.length)), until: addDays(first, -1) };
  const stacks = splitBy(history, selection.sessions, stackBy);
  const everything = select(history).sessions;
  const choicesOf = (by: Stacking) => rowsBy(history, everything, by).map(({ key }) => key);

  return {
    ...figuresOf(history, selection),
    days,
    before: selection.since ? figuresOf(history, select(history, earlier)) : null,
    series: rowsBy(history, selection.sessions, stackBy).map((row) => {
      const costs = new Map(rowsBy(history, stacks.get(row.key)!, 'day').map(({ key, costUsd }) => [key, costUsd]));
      return { ...row, costPerDay: days.map((day) => costs.get(day) ?? null) };
    }),
    projects: rowsBy(history, selection.sessions, 'project').slice(0, DEAREST),
    branches: rowsBy(history, selection.sessions, 'branch').slice(0, DEAREST),
    sessions: sessions(history, { filter, order: 'cost', limit: DEAREST }).sessions,
    savings: savingsOf(findingsIn(history, selection), 1).slice(0, 3),
    choices: { agent: choicesOf('agent'), model: choicesOf('model'), project: choicesOf('project') },
  };
}
