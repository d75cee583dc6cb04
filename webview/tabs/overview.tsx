import { useState } from 'preact/hooks';
import type { Outcome } from '../../src/analysis/quality/outcome';
import { formatSuggestedMerge } from '../../src/format/projects';
import { capitalised } from '../../src/format/text';
import { formatTitle } from '../../src/format/units';
import { causeKey } from '../../src/model/finding';
import type { NamedRow, Overview, RankedRow, Ranking, Stacking } from '../../src/queries/overview';
import type { QualityTotals } from '../../src/queries/quality/quality';
import type { ListedTurn } from '../../src/queries/quality/turns';
import type { Filter } from '../../src/queries/selection';
import type { FindingGroup } from '../../src/queries/waste';
import { formatOutcome, OUTCOME_NOTE, OUTCOMES } from '../../src/reports/quality';
import { ESTIMATE_NOTE, savingsHeadline } from '../../src/reports/savings';
import { CostOverTime } from '../charts/cost-over-time';
import { seriesColor } from '../charts/theme';
import { costColumn, costColumns, figureColumn, shareColumn, TURN_COLUMNS } from '../components/columns';
import { Link, Select } from '../components/controls';
import { NoSessions } from '../components/empty';
import { shareOf } from '../components/figures';
import { CauseButtons, CauseHeading, DismissButton } from '../components/findings';
import { Pending, Section } from '../components/layout';
import { Table, type Column, type TableProps } from '../components/table';
import { STACKINGS } from '../filter-bar';
import { ask, send } from '../host';
import { go } from '../navigation';
import { useQuery } from '../queries';
import { PlanChanges, replayFilter } from '../savings/plan';
import { savedSignal, useSignal } from '../state';
import { OverviewTiles } from './overview-tiles';
import { SESSION_COLUMNS } from './session-columns';
import { showSessions } from './sessions';

const stacking = savedSignal<Stacking>('stacking', 'model');
const STACKING_OPTIONS = STACKINGS.map((value) => ({ value, label: `By ${value}` }));

interface Shown {
  overview: Overview;
  filter: Filter;
}

type RankingProps<R extends Ranking> = Shown & { of: R } & Omit<TableProps<RankedRow<R>>, 'title' | 'rows'>;

/** The first rows come with the overview. The rest are asked for only when the user wants them. */
function RankingTable<R extends Ranking>({ of, overview, filter, ...table }: RankingProps<R>) {
  const [showsAll, setShowsAll] = useState(false);
  const all = useQuery('ranking', showsAll ? { filter, of } : null).answer;
  const rest = { show: () => setShowsAll(true), fetch: () => ask('ranking', { filter, of }) };
  return (
    <Table<RankedRow<R>>
      {...table}
      title={`Most expensive ${of}`}
      rows={all ?? overview[of]}
      rest={!all && overview.cutShort.includes(of) ? rest : undefined}
    />
  );
}

function MostExpensive({ by, overview, filter }: Shown & { by: 'project' | 'branch' }) {
  const merge = by === 'project' && overview.suggestedMerge;
  const link = ({ key, project, name }: NamedRow) => (
    <Link title={key} onClick={() => showSessions({ ...(project !== undefined && { project }), [by]: key })}>
      {name}
    </Link>
  );
  return (
    <RankingTable
      name={`most-expensive-by-${by}`}
      of={by === 'project' ? 'projects' : 'branches'}
      overview={overview}
      filter={filter}
      tools={
        merge && (
          <Link
            title="They share only a name"
            onClick={() => send({ type: 'mergeProjects', project: merge.projects[0]! })}
          >
            {formatSuggestedMerge(merge)}
          </Link>
        )
      }
      keyOf={({ key, project }) => `${key} ${project}`}
      columns={[
        { id: by, label: capitalised(by), type: 'main', value: ({ name }) => name, show: link },
        figureColumn('sessions', 'Sessions'),
        ...costColumns<NamedRow>(overview.totals.costUsd),
      ]}
    />
  );
}

const turnName = (row: ListedTurn) => `Turn ${row.turn + 1} · ${formatTitle(row)}`;

const TURN: Column<ListedTurn> = {
  id: 'turn',
  label: 'Turn',
  type: 'main',
  value: turnName,
  show: (row) => (
    <Link title={turnName(row)} onClick={() => go({ session: row.sessionKey, turn: row.turn })}>
      {turnName(row)}
    </Link>
  ),
};

const link = (outcome: Outcome) => (
  <Link title="Show these sessions" onClick={() => showSessions({}, { focus: { outcome } })}>
    {formatOutcome(outcome)}
  </Link>
);

function Outcomes({ outcomes, sessions }: Pick<QualityTotals, 'outcomes'> & { sessions: number }) {
  return (
    <Table<Outcome>
      name="outcomes"
      title="Outcomes"
      rows={OUTCOMES}
      keyOf={String}
      columns={[
        { id: 'outcome', label: 'Outcome', type: 'main', value: String, show: link },
        { id: 'sessions', label: 'Sessions', type: 'figure', value: (outcome) => outcomes[outcome] },
        shareColumn((outcome) => shareOf(outcomes[outcome], sessions)),
      ]}
      note={`${OUTCOME_NOTE} Unknown includes sessions in progress.`}
    />
  );
}

function CauseCard({ group }: { group: FindingGroup }) {
  const mostExpensive = group.findings[0]!;
  return (
    <li class="card">
      <CauseHeading group={group} />
      <p>
        {group.count > 1 && 'For example: '}
        {mostExpensive.message}{' '}
        <Link onClick={() => go({ session: mostExpensive.sessionKey, finding: mostExpensive.id })}>
          Show the evidence
        </Link>
      </p>
      <CauseButtons group={group}>
        <DismissButton finding={mostExpensive} />
      </CauseButtons>
    </li>
  );
}

function WhatToChange({ filter, findings }: { filter: Filter; findings: readonly FindingGroup[] }) {
  const { answer: plan, error } = useQuery('savingsPlan', { filter: replayFilter(filter) });
  const hasChanges = !!plan?.changes.length;
  return (
    <Section title="What to change" tools={<Link onClick={() => go({ tab: 'savings' })}>Open the savings plan</Link>}>
      {plan ? <p>{savingsHeadline(plan)}</p> : <Pending error={error} />}
      {hasChanges && <PlanChanges plan={plan} />}
      {hasChanges && (
        <p>
          <small class="muted">
            {ESTIMATE_NOTE} {findings.length > 0 && "The causes below overlap with the plan, so don't add the two."}
          </small>
        </p>
      )}
      <ul class="cards">
        {findings.map((group) => (
          <CauseCard key={causeKey(group)} group={group} />
        ))}
      </ul>
    </Section>
  );
}

export function OverviewTab({ filter }: { filter: Filter }) {
  const stackBy = useSignal(stacking);
  const { answer, error } = useQuery('overview', { filter, stackBy });
  if (!answer) return <Pending error={error} />;
  const { totals, unit, periods, series, findingGroups } = answer;
  if (totals.sessions === 0) return <NoSessions filter={filter} />;
  const { title, project, score, wasteUsd, costUsd, selectedWasteUsd, selectedCostUsd } = SESSION_COLUMNS;

  return (
    <>
      <OverviewTiles {...answer} />
      <CostOverTime
        name="cost-over-time"
        title={`Cost per ${unit}`}
        tools={<Select label="Stack by" options={STACKING_OPTIONS} value={stackBy} onChange={stacking.set} />}
        periods={periods}
        series={series.map(({ name, costs }, i) => ({
          label: name ?? 'Others',
          color: name === null ? 'grey' : seriesColor(i),
          costs,
        }))}
        onPick={({ since, until }) => showSessions({ since, until })}
      />
      <WhatToChange filter={filter} findings={findingGroups} />
      <div class="pair">
        <MostExpensive by="project" overview={answer} filter={filter} />
        <MostExpensive by="branch" overview={answer} filter={filter} />
        <Outcomes outcomes={answer.quality.outcomes} sessions={totals.sessions} />
      </div>
      <RankingTable
        name="most-expensive-sessions"
        of="sessions"
        overview={answer}
        filter={filter}
        keyOf={({ key }) => key}
        columns={[
          { ...title, type: 'main' },
          project,
          score,
          ...(answer.isPartial ? [selectedWasteUsd, selectedCostUsd] : [wasteUsd, costUsd]),
        ]}
      />
      <RankingTable
        name="most-expensive-turns"
        of="turns"
        overview={answer}
        filter={filter}
        keyOf={({ sessionKey, turn }) => `${sessionKey} ${turn}`}
        columns={[TURN, ...TURN_COLUMNS, costColumn<ListedTurn>()]}
        empty="No turn has a known price."
      />
    </>
  );
}
