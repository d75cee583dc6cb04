import { formatRowName } from '../format/projects';
import { addDays } from '../model/calendar';
import { cacheHitRate } from '../model/tokens';
import type { History } from './history';
import type { BucketColumns } from '../rollups';
import { findingsIn, foldingIn, wasteIn } from './findings';
import { periodsOf } from './periods';
import { suggestedMerges } from './projects/list';
import { costIn, Rows } from './rows';
import { select, type Filter, type Selection } from './selection';
import { listed } from './sessions';
import { qualityTotalsOf } from './quality/quality';
import { mostExpensiveTurns } from './quality/turns';
import { groupsBy, namesOf, rowMaker, type Grouping, type SummaryRow } from './groups';
import { totalsIn } from './totals';
import { groupFindings, groupViews } from './waste';

const MOST_EXPENSIVE = 5;
const MOST_SERIES = 6;
const MOST_FINDING_GROUPS = 3;

export type Stacking = 'agent' | 'model' | 'project' | 'person';

const namerOf = (history: History, by: Stacking) => (key: string) =>
  by === 'project' ? history.projects.labelOf(key) : by === 'agent' ? history.agentName(key) : key;

export type Overview = ReturnType<typeof overview>;
export type PeriodFigures = ReturnType<typeof figuresOf>;

export interface NamedRow extends SummaryRow {
  readonly name: string;
}

const groupRanking =
  (by: Grouping) =>
  (history: History, selection: Selection, limit: number): NamedRow[] =>
    groupsBy(history, selection.sessions, by)
      .slice(0, limit)
      .map(rowMaker(history, selection, by))
      .map((row) => ({ ...row, name: formatRowName(row, '(no branch)') }));

/** Each gives its most expensive rows first. */
const RANKINGS = {
  projects: groupRanking('project'),
  branches: groupRanking('branch'),
  sessions: (history, { sessions }, limit) => listed(history, sessions, { order: 'cost', limit }),
  turns: (_, { sessions }, limit) => mostExpensiveTurns(sessions, limit),
} satisfies Record<string, (history: History, selection: Selection, limit: number) => unknown[]>;

export type Ranking = keyof typeof RANKINGS;
export type RankedRow<R extends Ranking> = ReturnType<(typeof RANKINGS)[R]>[number];

/** All the rows of a table of which the overview has the first. */
export const ranking = (history: History, { filter, of }: { filter?: Filter; of: Ranking }): RankedRow<Ranking>[] =>
  RANKINGS[of](history, select(history, filter), Infinity);

function figuresOf(history: History, selection: Selection, findings = findingsIn(history, selection)) {
  const totals = totalsIn(selection);
  return {
    totals,
    cacheHitRate: cacheHitRate(totals.tokens),
    waste: wasteIn(findings, totals),
    quality: qualityTotalsOf(history, selection.sessions),
  };
}

export function overview(history: History, { filter, stackBy }: { filter?: Filter; stackBy: Stacking }) {
  const selection = select(history, filter);
  const { unit, periods, first, days, keyOf } = periodsOf(history, selection);
  const earlier = { since: addDays(first, -days), until: addDays(first, -1) };
  const findings = findingsIn(history, selection);
  const foldingOf = foldingIn(history);
  const causes = groupFindings(history, findings, foldingOf, 1).filter((group) => group.listed > 0);
  const stacks = groupsBy(history, selection.sessions, stackBy);
  const nameOf = namerOf(history, stackBy);
  const rest = new Rows<BucketColumns>();
  for (const { buckets } of stacks.slice(MOST_SERIES)) buckets.forEach((columns, row) => rest.add(columns, row));

  const cutShort: Ranking[] = [];
  function mostExpensive<R extends Ranking>(of: R): RankedRow<R>[] {
    const rows = RANKINGS[of](history, selection, MOST_EXPENSIVE + 1) as RankedRow<R>[];
    if (rows.length > MOST_EXPENSIVE) cutShort.push(of);
    return rows.slice(0, MOST_EXPENSIVE);
  }

  /** Its cost in each period. The name is null for all the cheaper ones together. */
  function seriesOf(name: string | null, buckets: Rows<BucketColumns>) {
    const byPeriod = buckets.groupBy(({ time }, bucket) => keyOf(time.at(bucket)));
    return { name, costs: periods.map(({ key }) => costIn(byPeriod.get(key) ?? new Rows<BucketColumns>())) };
  }

  return {
    ...figuresOf(history, selection, findings),
    unit,
    /** The whole span, quiet periods included. */
    periods,
    /** As many days again, just before. Null for all history. */
    before: selection.since ? { ...earlier, ...figuresOf(history, select(history, { ...filter, ...earlier })) } : null,
    series: [
      ...stacks.slice(0, MOST_SERIES).map(({ key, buckets }) => seriesOf(nameOf(key), buckets)),
      ...(rest.count > 0 ? [seriesOf(null, rest)] : []),
    ],
    projects: mostExpensive('projects'),
    branches: mostExpensive('branches'),
    sessions: mostExpensive('sessions'),
    turns: mostExpensive('turns'),
    /** Whether the filter cuts through any session. */
    isPartial: selection.sessions.some(({ whole }) => !whole),
    /** Those of the four that have more rows. */
    cutShort,
    suggestedMerge: suggestedMerges(history, groupsBy(history, selection.sessions, 'project'))[0] ?? null,
    findingGroups: groupViews(history, causes.slice(0, MOST_FINDING_GROUPS), foldingOf),
  };
}

export type Choices = ReturnType<typeof choices>;

/** What the filters can be set to, over all history, most expensive first. */
export function choices(history: History) {
  const { sessions } = select(history);
  function choicesOf(by: Stacking) {
    const nameOf = namerOf(history, by);
    return groupsBy(history, sessions, by).map(({ key }) => ({ key, name: nameOf(key) }));
  }
  return {
    agent: choicesOf('agent'),
    model: choicesOf('model'),
    /** A filter that was set before a merge can hold one of the `aliases`. */
    project: choicesOf('project').map((choice) => ({
      ...choice,
      aliases: history.projects.get(choice.key)?.aliases ?? [],
    })),
    person: choicesOf('person'),
    branch: groupsBy(history, sessions, 'branch')
      .map(({ key }) => namesOf(history, 'branch', key))
      .filter(({ key }) => key !== ''),
  };
}
