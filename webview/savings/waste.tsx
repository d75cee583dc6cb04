import { useEffect } from 'preact/hooks';
import { formatCost, formatPercent } from '../../src/format/units';
import { isExact, sumOfCosts } from '../../src/model/cost';
import type { Filter } from '../../src/queries/selection';
import type { WasteKind } from '../../src/queries/waste-report';
import { formatFinding } from '../../src/reports/findings';
import { NO_PRICE } from '../../src/reports/metrics';
import { CostOverTime } from '../charts/cost-over-time';
import { SERIES_COLORS, seriesColor } from '../charts/theme';
import { costColumn, costColumns, figureColumn } from '../components/columns';
import { Link } from '../components/controls';
import { NoMatch } from '../components/empty';
import { derivedCaveat, Tile, Tiles } from '../components/figures';
import { Pending, scrollToSection, Section } from '../components/layout';
import { Table, type Column } from '../components/table';
import { filterWith, go } from '../navigation';
import { useQuery } from '../queries';
import { signal } from '../state';
import { showSessions } from '../tabs/sessions';
import { Causes, listOnly, SetAside } from './causes';

const KIND_COLUMNS: Column<WasteKind>[] = [
  {
    id: 'kind',
    label: 'Kind',
    type: 'main',
    value: formatFinding,
    show: (row) => (
      <Link title="List these findings" onClick={() => listOnly(row.kind)}>
        {formatFinding(row)}
      </Link>
    ),
  },
  figureColumn('findings', 'Findings'),
  figureColumn('sessions', 'Sessions'),
];

const kindOf = ({ kind }: WasteKind) => kind;

/** The kinds for which no colour is left are one series. */
function seriesOf(kinds: readonly WasteKind[]) {
  const series = kinds.map((row, i) => ({ label: formatFinding(row), color: seriesColor(i), costs: row.costs }));
  const rest = series.splice(SERIES_COLORS.length);
  if (rest.length < 2) return [...series, ...rest];
  const costs = rest[0]!.costs.map((_, period) => sumOfCosts(rest.map(({ costs }) => costs[period]!)));
  return [...series, { ...rest[0]!, label: 'Others', costs }];
}

/** Whether the user is on the way to this part of the tab, which isn't drawn yet. */
const isSought = signal(false);

export function showWaste(): void {
  isSought.set(true);
  go({ tab: 'savings' });
}

function WasteReport({ filter }: { filter: Filter }) {
  const { answer, error } = useQuery('wasteReport', { filter });
  useEffect(() => {
    if (!answer || !isSought.value) return;
    isSought.set(false);
    scrollToSection('Waste');
  }, [answer]);
  if (!answer) return <Pending error={error} />;
  const { waste, shareOfCost, unit, periods } = answer;
  const kinds = answer.kinds.filter(({ category }) => category === 'waste');
  const advice = answer.kinds.filter(({ category }) => category === 'advice');
  if (answer.kinds.length === 0)
    return (
      <>
        <NoMatch of="findings" filter={filter} />
        <SetAside />
      </>
    );
  const worstFirst = {
    title: 'Show the sessions that wasted most',
    onClick: () => showSessions({}, { column: 'selectedWasteUsd' }),
  };

  return (
    <>
      <p class="muted">These findings overlap with the plan's savings, so don't add the two.</p>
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
        series={seriesOf(kinds)}
        onPick={({ since, until }) => go({ filter: filterWith({ since, until }) })}
      />
      <Causes filter={filter} />
      <SetAside />
    </>
  );
}

export const Waste = ({ filter }: { filter: Filter }) => (
  <Section title="Waste">
    <WasteReport filter={filter} />
  </Section>
);
