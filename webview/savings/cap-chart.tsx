import type { ChartConfiguration } from 'chart.js';
import { useState } from 'preact/hooks';
import type { LeverValue } from '../../src/analysis/savings/lever';
import { formatRoundTokens, formatUsd } from '../../src/format/units';
import type { Scenario } from '../../src/model/agent-settings';
import type { AgentLevers } from '../../src/queries/savings/plan';
import { formatSaving, signedPercent } from '../../src/reports/savings';
import { Canvas, Legend, ViewToggle } from '../charts/chart';
import { paint } from '../charts/theme';
import { Table, type Column } from '../components/table';

type Point = AgentLevers['byCap'][number];

interface Props {
  byCap: readonly Point[];
  costUsd: number;
  picked: LeverValue | undefined;
  onPick: (cap: number) => void;
}

const usdColumn = (scenario: Scenario, label: string): Column<Point> => ({
  id: `${scenario}Usd`,
  label,
  type: 'figure',
  value: ({ saving }) => saving[scenario],
  show: ({ saving }) => formatUsd(saving[scenario]),
});

const COLUMNS: Column<Point>[] = [
  { id: 'cap', label: 'Cap', type: 'main', value: ({ cap }) => cap, show: ({ cap }) => formatRoundTokens(cap) },
  usdColumn('low', 'Low'),
  usdColumn('usual', 'Usual'),
  usdColumn('high', 'High'),
];

/**
 * In a bad case a small cap compacts over and over, and loses so much that it would flatten the rest of the chart.
 * This is the share at which the chart is then cut off.
 */
function floorOf({ byCap, costUsd }: Props): number | undefined {
  const shares = (scenario: Scenario) => byCap.map(({ saving }) => saving[scenario] / costUsd);
  const floor = Math.floor(10 * Math.min(-0.1, 2 * Math.min(...shares('usual')))) / 10;
  return Math.min(...shares('low')) < floor ? floor : undefined;
}

function lineInBand(props: Props): ChartConfiguration<'line'> {
  const { byCap, costUsd, picked } = props;
  const sharesIn = (scenario: Scenario) => byCap.map(({ cap, saving }) => ({ x: cap, y: saving[scenario] / costUsd }));
  const edge = { borderWidth: 0, pointRadius: 0, pointHoverRadius: 0, pointHitRadius: 0 };
  const usual = {
    data: sharesIn('usual'),
    borderColor: paint('blue'),
    backgroundColor: paint('blue'),
    borderWidth: 2,
    pointRadius: byCap.map(({ cap }) => (cap === picked ? 7 : 2.5)),
    pointHoverRadius: 7,
    pointHitRadius: 12,
    clip: false as const,
  };
  return {
    type: 'line',
    data: {
      datasets: [
        usual,
        { ...edge, data: sharesIn('low') },
        { ...edge, data: sharesIn('high'), fill: '-1', backgroundColor: paint('band') },
      ],
    },
    options: {
      interaction: { mode: 'index', intersect: false },
      layout: { padding: { top: 8 } },
      scales: {
        x: {
          type: 'linear',
          bounds: 'data',
          grid: { display: false },
          title: { display: true, text: 'Compact at, in tokens' },
          ticks: { maxRotation: 0, callback: (cap) => formatRoundTokens(+cap) },
        },
        y: {
          beginAtZero: true,
          min: floorOf(props),
          border: { display: false },
          grid: { color: ({ tick }) => paint(tick.value === 0 ? 'grey' : 'grid') },
          ticks: { maxTicksLimit: 6, precision: 2, callback: (share) => signedPercent(+share) },
        },
      },
      plugins: {
        tooltip: {
          displayColors: false,
          filter: ({ datasetIndex }) => datasetIndex === 0,
          callbacks: {
            title: ([item]) => item && `Compact at ${formatRoundTokens(byCap[item.dataIndex]!.cap)}`,
            label: ({ dataIndex }) => formatSaving(byCap[dataIndex]!.saving, costUsd),
          },
        },
      },
    },
  };
}

export function CapChart(props: Props) {
  const { byCap, costUsd, picked, onPick } = props;
  const [isTable, setIsTable] = useState(false);
  const isCut = !isTable && floorOf(props) !== undefined;
  return (
    <Table
      name="saving-by-cap"
      title="Saving by cap"
      tools={<ViewToggle isTable={isTable} onChange={setIsTable} />}
      columns={COLUMNS}
      rows={byCap}
      keyOf={({ cap }) => String(cap)}
      isFolded={!isTable}
      note={`This is the cap alone, with no other lever. Below zero, it costs more than it saves.${isCut ? ' The range runs off the chart, and the table has all of it.' : ''}`}
    >
      {!isTable && (
        <>
          <Canvas<'line'>
            label="The share of the cost that each cap saves, with its range. The table view has the figures."
            height={220}
            inputs={[byCap, costUsd, picked]}
            onPick={(_, index) => onPick(byCap[index]!.cap)}
            configure={() => lineInBand(props)}
          />
          <Legend
            items={[
              { label: 'Usual saving', color: 'blue' },
              { label: 'Low to high', color: 'band' },
            ]}
          />
        </>
      )}
    </Table>
  );
}
