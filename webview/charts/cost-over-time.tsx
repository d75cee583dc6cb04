import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { formatCost, formatUsd, gapsCaveat } from '../../src/format/units';
import { isDay } from '../../src/model/calendar';
import type { Cost } from '../../src/model/cost';
import type { Period } from '../../src/queries/periods';
import { Link } from '../components/controls';
import { Figure } from '../components/figures';
import { Table, type Column } from '../components/table';
import { formatSpan } from '../filter-bar';
import { Canvas, Legend, ViewToggle } from './chart';
import { paint, type Color } from './theme';

const DAY = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
const MONTH = new Intl.DateTimeFormat('en', { month: 'short', year: 'numeric', timeZone: 'UTC' });

interface CostSeries {
  readonly label: string;
  readonly color: Color;
  readonly costs: readonly Cost[];
}

interface Props {
  name: string;
  title: string;
  tools?: ComponentChildren;
  periods: readonly Period[];
  series: readonly CostSeries[];
  onPick: (period: Period) => void;
}

function Bars({ title, periods, series, onPick }: Props) {
  return (
    <Canvas<'bar'>
      label={`${title}, as stacked bars. The table view has the same figures.`}
      height={220}
      inputs={[periods, series.map(({ label }) => label).join()]}
      onPick={(_, index) => onPick(periods[index]!)}
      configure={() => ({
        type: 'bar',
        data: {
          labels: periods.map(({ key }) => (isDay(key) ? DAY : MONTH).format(new Date(key))),
          datasets: series.map(({ label, color, costs }) => ({
            label,
            data: costs.map(({ costUsd }) => costUsd),
            backgroundColor: paint(color),
            maxBarThickness: 56,
          })),
        },
        options: {
          interaction: { mode: 'index', intersect: false },
          scales: {
            x: { stacked: true, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 16 } },
            y: {
              stacked: true,
              border: { display: false },
              ticks: { maxTicksLimit: 6, callback: (usd) => formatUsd(+usd) },
            },
          },
          plugins: {
            tooltip: {
              filter: ({ raw }) => raw !== null,
              callbacks: {
                title: ([item]) => item && formatSpan(periods[item.dataIndex]!),
                label: ({ dataset, datasetIndex, dataIndex }) =>
                  `${dataset.label}: ${formatCost(series[datasetIndex]!.costs[dataIndex]!)}`,
              },
            },
          },
        },
      })}
    />
  );
}

/** Stacked bars or, for the keyboard, screen readers and export, the same figures as a table. */
export function CostOverTime(props: Props) {
  const { name, title, periods, series, onPick } = props;
  const [isTable, setIsTable] = useState(false);
  const columns: Column<number>[] = [
    {
      id: 'period',
      label: 'Period',
      type: 'main',
      value: (index) => periods[index]!.key,
      show: (index) => <Link onClick={() => onPick(periods[index]!)}>{formatSpan(periods[index]!)}</Link>,
    },
    ...series.map(({ label, costs }): Column<number> => {
      const value = (index: number) => costs[index]!.costUsd;
      const caveat = (index: number) =>
        gapsCaveat(costs[index]!) ?? (value(index) === null ? 'Nothing with a price.' : null);
      const show = (index: number) => <Figure text={formatCost(costs[index]!)} caveat={caveat(index)} />;
      return { id: label, label, type: 'figure', value, show };
    }),
  ];
  const toggle = <ViewToggle isTable={isTable} onChange={setIsTable} />;
  const active = [...periods.keys()].filter((index) => series.some(({ costs }) => costs[index]!.costUsd !== null));

  return (
    <Table
      name={name}
      title={title}
      tools={[props.tools, toggle]}
      columns={columns}
      rows={active}
      keyOf={(index) => periods[index]!.key}
      isFolded={!isTable}
    >
      {!isTable && <Bars {...props} />}
      {!isTable && <Legend items={series} />}
    </Table>
  );
}
