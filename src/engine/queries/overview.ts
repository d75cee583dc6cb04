import { wasteOf } from '../../analysis/findings';
import { formatProject } from '../../format/units';
import { addDays, type Day } from '../../model/calendar';
import { cacheHitRate } from '../../model/tokens';
import type { Totals } from '../../model/totals';
import type { History } from '../history';
import { periodsOf, type Period, type Unit } from './periods';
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
  readonly unit: Unit;
  /** The whole span, quiet periods included. */
  readonly periods: readonly Period[];
  /** As many days again, just before. Null for all history. */
  readonly before: (PeriodFigures & { readonly since: Day; readonly until: Day }) | null;
  /** Dearest first, each with its cost in each of `periods`: null where it has no priced call. */
  readonly series: readonly (SummaryRow & { readonly costs: readonly (number | null)[] })[];
  readonly projects: readonly SummaryRow[];
  readonly branches: readonly SummaryRow[];
  readonly sessions: readonly SessionView[];
  /** The three most valuable things to change. */
  readonly savings: readonly Saving[];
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
  const { unit, periods, first, days } = periodsOf(history, selection);
  const earlier = { since: addDays(first, -days), until: addDays(first, -1) };
  const stacks = splitBy(history, selection.sessions, stackBy);

  return {
    ...figuresOf(history, selection),
    unit,
    periods,
    before: selection.since ? { ...earlier, ...figuresOf(history, select(history, { ...filter, ...earlier })) } : null,
    series: rowsBy(history, selection.sessions, stackBy).map((row) => {
      const costs = new Map(rowsBy(history, stacks.get(row.key)!, unit).map(({ key, costUsd }) => [key, costUsd]));
      return { ...row, costs: periods.map(({ key }) => costs.get(key) ?? null) };
    }),
    projects: rowsBy(history, selection.sessions, 'project').slice(0, DEAREST),
    branches: rowsBy(history, selection.sessions, 'branch').slice(0, DEAREST),
    sessions: sessions(history, { filter, order: 'cost', limit: DEAREST }).sessions,
    savings: savingsOf(findingsIn(history, selection), 1).slice(0, 3),
  };
}

/** What the filters can be set to, over all history, dearest first. */
export function choices(history: History): Record<Stacking, { key: string; name: string }[]> {
  const everything = select(history).sessions;
  const choicesOf = (by: Stacking, nameOf: (key: string) => string) =>
    rowsBy(history, everything, by).map(({ key }) => ({ key, name: nameOf(key) }));
  return {
    agent: choicesOf('agent', (key) => history.agentName(key)),
    model: choicesOf('model', (key) => key),
    project: choicesOf('project', (key) => formatProject(key || null)),
  };
}
