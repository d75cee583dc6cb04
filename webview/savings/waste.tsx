import { useEffect } from 'preact/hooks';
import { formatFindingKind } from '../../src/analysis/detectors';
import { formatCost, formatPercent, formatTitle } from '../../src/format/units';
import { isExact } from '../../src/model/cost';
import type { Filter } from '../../src/queries/selection';
import { FINDING_VALUES } from '../../src/queries/sorting';
import type { ListedFinding, WasteKind } from '../../src/queries/waste-report';
import { NO_PRICE } from '../../src/reports/metrics';
import { CostOverTime } from '../charts/cost-over-time';
import { seriesColor } from '../charts/theme';
import { costColumn, costColumns, figureColumn } from '../components/columns';
import { Chip, Link } from '../components/controls';
import { NoMatch } from '../components/empty';
import { derivedCaveat, Tile, Tiles, Usd } from '../components/figures';
import { Pending, scrollToSection, Section } from '../components/layout';
import { pagingOf, Table, type Column } from '../components/table';
import { ask } from '../host';
import { filterWith, go } from '../navigation';
import { useQuery } from '../queries';
import { savedSignal, signal, useSignal } from '../state';
import { showSessions } from '../tabs/sessions';

const paging = pagingOf('findings', { column: 'costUsd', descending: true });
const onlyKind = savedSignal<Partial<Pick<WasteKind, 'kind' | 'category'>>>('listed kind', {});

const column = (id: keyof typeof FINDING_VALUES, label: string) => ({ id, label, value: FINDING_VALUES[id] });

const FINDING_COLUMNS: Column<ListedFinding>[] = [
  {
    ...column('message', 'Finding'),
    type: 'prose',
    show: ({ id, sessionKey, message }) => (
      <Link title="Show the evidence" onClick={() => go({ session: sessionKey, finding: id })}>
        {message}
      </Link>
    ),
  },
  { ...column('costUsd', 'Cost'), type: 'figure', show: (finding) => <Usd usd={finding.costUsd} from={finding} /> },
  column('kind', 'Kind'),
  {
    ...column('session', 'Session'),
    show: (finding) => <span title={formatTitle(finding)}>{formatTitle(finding)}</span>,
  },
  column('project', 'Project'),
  { ...column('time', 'When'), type: 'figure' },
];

function listOnly({ kind, category }: WasteKind): void {
  onlyKind.set({ kind, category });
  scrollToSection('Findings');
}

const KIND_COLUMNS: Column<WasteKind>[] = [
  {
    id: 'kind',
    label: 'Kind',
    type: 'main',
    value: ({ kind }) => formatFindingKind(kind),
    show: (row) => (
      <Link title="List these findings" onClick={() => listOnly(row)}>
        {formatFindingKind(row.kind)}
      </Link>
    ),
  },
  figureColumn('findings', 'Findings'),
  figureColumn('sessions', 'Sessions'),
];

const kindOf = ({ kind }: WasteKind) => kind;

/** Whether the user is on the way to this part of the tab, which isn't drawn yet. */
const isSought = signal(false);

export function showWaste(): void {
  isSought.set(true);
  go({ tab: 'savings' });
}

function WasteReport({ filter }: { filter: Filter }) {
  const [{ kind, category }, { sort, limit }] = [useSignal(onlyKind), useSignal(paging)];
  const { answer, error } = useQuery('wasteReport', { filter, kind, category, sort, limit });
  useEffect(() => {
    if (!answer || !isSought.value) return;
    isSought.set(false);
    scrollToSection('Waste');
  }, [answer]);
  if (!answer) return <Pending error={error} />;
  const { waste, shareOfCost, unit, periods } = answer;
  const kinds = answer.kinds.filter(({ category }) => category === 'waste');
  const advice = answer.kinds.filter(({ category }) => category === 'advice');
  if (answer.kinds.length === 0) return <NoMatch of="findings" filter={filter} />;
  const only = kind && { label: formatFindingKind(kind), remove: () => onlyKind.set({}) };
  const worstFirst = {
    title: 'Show the sessions that wasted most',
    onClick: () => showSessions({}, { column: 'selectedWasteUsd' }),
  };

  return (
    <>
      <p class="muted">These are single incidents. They overlap with the plan's savings, so don't add the two.</p>
      <Tiles>
        <Tile
          label="Waste"
          value={formatCost(waste)}
          notes={[derivedCaveat(waste, waste.costUsd) ?? 'Each dollar counts once.']}
          {...worstFirst}
        />
        <Tile
          label="Share of cost"
          value={(shareOfCost === null || isExact(waste) ? '' : '~') + formatPercent(shareOfCost)}
          notes={[shareOfCost === null ? NO_PRICE : isExact(waste) ? null : 'Of the cost that is known.']}
          {...worstFirst}
        />
      </Tiles>
      <div class="pair">
        <Table
          name="waste-by-kind"
          title="Waste by kind"
          rows={kinds.map((row) => ({ ...row, costUsd: row.wasteUsd }))}
          keyOf={kindOf}
          columns={[...KIND_COLUMNS, ...costColumns<WasteKind>(waste.costUsd)]}
        />
        {advice.length > 0 && (
          <Table
            name="advice-by-kind"
            title="Advice"
            rows={advice}
            keyOf={kindOf}
            columns={[...KIND_COLUMNS, costColumn()]}
            note="This is what these things cost. Not all of it can be saved, so none of it counts as waste."
          />
        )}
      </div>
      <CostOverTime
        name="waste-over-time"
        title={`Waste per ${unit}`}
        periods={periods}
        series={kinds.map(({ kind, costs }, i) => ({
          label: formatFindingKind(kind),
          color: seriesColor(i),
          costs,
        }))}
        onPick={({ since, until }) => go({ filter: filterWith({ since, until }) })}
      />
      <Table
        name="findings"
        title="Findings"
        tools={only && <Chip label={only.label} onRemove={only.remove} />}
        columns={FINDING_COLUMNS}
        rows={answer.findings}
        keyOf={({ id }) => id}
        empty={<NoMatch of={only ? 'findings' : 'findings of waste'} filter={filter} narrowings={[only]} />}
        whole={{
          total: answer.total,
          fetch: async () => (await ask('wasteReport', { filter, kind, category, sort })).findings,
        }}
      />
    </>
  );
}

export const Waste = ({ filter }: { filter: Filter }) => (
  <Section title="Waste">
    <WasteReport filter={filter} />
  </Section>
);
