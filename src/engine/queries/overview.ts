import { wasteOf } from '../../analysis/findings';
import { projectNamer } from '../../format/prompts';
import { formatProject } from '../../format/units';
import { addDays, type Day } from '../../model/calendar';
import { distinct, groupBy } from '../../model/collections';
import { cacheHitRate } from '../../model/tokens';
import type { Totals } from '../../model/totals';
import type { History } from '../history';
import { stillProposed } from './dismissals';
import { periodsOf, type Period, type Unit } from './periods';
import { select, type Filter, type Selected, type Selection } from './selection';
import { sessions, type SessionView } from './sessions';
import { qualityTotalsOf, type QualityTotals } from './signals/quality';
import { dearestTurns, type ListedTurn } from './signals/turns';
import { rowsBy, splitBy, totalsOf, type Grouping, type SummaryRow } from './summary';
import { findingsIn, savingsOf, type Saving } from './waste';

const DEAREST = 5;
const MOST_SERIES = 6;
const MOST_SAVINGS = 3;

export type Stacking = 'agent' | 'model' | 'project' | 'person';

/** Projects of one name are told apart by the folders that they lie in. */
function namerOf(history: History, by: Stacking): (key: string) => string {
  if (by !== 'project') return (key) => (by === 'agent' ? history.agentName(key) : key);
  const projects = distinct([...history.rollups('usage').values()].map(({ project }) => project));
  const namesakes = groupBy(
    projects.map((project) => ({ project })),
    ({ project }) => formatProject(project),
  );
  return (key) => projectNamer(namesakes.get(formatProject(key || null))!)({ project: key || null });
}

export interface PeriodFigures {
  readonly totals: Totals;
  readonly cacheHitRate: number | null;
  readonly wasteUsd: number | null;
  readonly quality: QualityTotals;
}

export interface NamedRow extends SummaryRow {
  readonly name: string;
}

export interface Series {
  /** Null for all the cheaper ones together. */
  readonly name: string | null;
  /** In each of the overview's `periods`. Null where it has no priced call. */
  readonly costs: readonly (number | null)[];
}

export interface Overview extends PeriodFigures {
  readonly unit: Unit;
  /** The whole span, quiet periods included. */
  readonly periods: readonly Period[];
  /** As many days again, just before. Null for all history. */
  readonly before: (PeriodFigures & { readonly since: Day; readonly until: Day }) | null;
  /** Dearest first. */
  readonly series: readonly Series[];
  readonly projects: readonly NamedRow[];
  readonly branches: readonly NamedRow[];
  readonly sessions: readonly SessionView[];
  readonly turns: readonly ListedTurn[];
  /** The three most valuable things to change. */
  readonly savings: readonly Saving[];
}

function figuresOf(history: History, selection: Selection, findings = findingsIn(history, selection)): PeriodFigures {
  const totals = totalsOf(selection.sessions);
  return {
    totals,
    cacheHitRate: cacheHitRate(totals.tokens),
    wasteUsd: wasteOf(findings, totals.costUsd),
    quality: qualityTotalsOf(history, selection.sessions),
  };
}

/** Waste goes before advice, whose dollars are not all to be saved. One card for each kind is enough. */
function worthChanging(savings: readonly Saving[]): Saving[] {
  const ranked = savings.toSorted((a, b) => Number(a.category === 'advice') - Number(b.category === 'advice'));
  return [...groupBy(ranked, ({ kind }) => kind).values()].slice(0, MOST_SAVINGS).map((group) => group[0]!);
}

export function overview(history: History, { filter, stackBy }: { filter?: Filter; stackBy: Stacking }): Overview {
  const selection = select(history, filter);
  const { unit, periods, first, days } = periodsOf(history, selection);
  const earlier = { since: addDays(first, -days), until: addDays(first, -1) };
  const findings = findingsIn(history, selection);
  const stacks = splitBy(history, selection.sessions, stackBy);
  const keys = rowsBy(history, selection.sessions, stackBy).map(({ key }) => key);
  const nameOf = namerOf(history, stackBy);
  const rest = keys.slice(MOST_SERIES).flatMap((key) => stacks.get(key)!);

  const dearest = (by: Grouping, name: (key: string) => string) =>
    rowsBy(history, selection.sessions, by)
      .slice(0, DEAREST)
      .map((row) => ({ ...row, name: name(row.key) }));

  function seriesOf(name: string | null, part: readonly Selected[]): Series {
    const costs = new Map(rowsBy(history, part, unit).map((row) => [row.key, row.costUsd]));
    return { name, costs: periods.map((period) => costs.get(period.key) ?? null) };
  }

  return {
    ...figuresOf(history, selection, findings),
    unit,
    periods,
    before: selection.since ? { ...earlier, ...figuresOf(history, select(history, { ...filter, ...earlier })) } : null,
    series: [
      ...keys.slice(0, MOST_SERIES).map((key) => seriesOf(nameOf(key), stacks.get(key)!)),
      ...(rest.length > 0 ? [seriesOf(null, rest)] : []),
    ],
    projects: dearest('project', namerOf(history, 'project')),
    branches: dearest('branch', (key) => key || '(no branch)'),
    sessions: sessions(history, { filter, order: 'cost', limit: DEAREST }).sessions,
    turns: dearestTurns(history, selection.sessions, DEAREST),
    savings: worthChanging(savingsOf(stillProposed(history, findings), 1)),
  };
}

/** What the filters can be set to, over all history, dearest first. */
export function choices(history: History): Record<Stacking, { key: string; name: string }[]> {
  const everything = select(history).sessions;
  function choicesOf(by: Stacking) {
    const nameOf = namerOf(history, by);
    return rowsBy(history, everything, by).map(({ key }) => ({ key, name: nameOf(key) }));
  }
  return {
    agent: choicesOf('agent'),
    model: choicesOf('model'),
    project: choicesOf('project'),
    person: choicesOf('person'),
  };
}
