import type { CostPoint } from '../../src/queries/session-page';
import { truncate } from '../../src/format/text';
import { formatCost, formatCount, formatDuration, formatTitle, formatUsd } from '../../src/format/units';
import { compareText, groupBy } from '../../src/model/collections';
import { go } from '../navigation';
import { Canvas, Legend } from './chart';
import { paint, seriesColor } from './theme';

const SHAPES = ['circle', 'triangle', 'rect', 'rectRot'] as const;
const SECONDS = [1, 10, 60, 300, 900, 3600, 14_400, 86_400, 604_800];
const DOLLARS = [0.001, 0.01, 0.1, 1, 10, 100, 1000, 10_000];

/** Sessions differ by orders of magnitude. The axis runs between the round values on either side of them. */
function logarithmicAxis(title: string, steps: readonly number[], values: number[], format: (value: number) => string) {
  const min = steps.findLast((step) => values.every((value) => step <= value));
  const max = steps.find((step) => values.every((value) => step > value));
  return {
    type: 'logarithmic' as const,
    min,
    max,
    title: { display: true, text: title },
    afterBuildTicks(axis: { min: number; max: number; ticks: { value: number }[] }) {
      axis.ticks = steps.filter((step) => step >= axis.min && step <= axis.max).map((value) => ({ value }));
    },
    ticks: { maxRotation: 0, callback: (value: string | number) => format(+value) },
  };
}

export function CostAgainstTime({ points, of }: { points: readonly CostPoint[]; of: number }) {
  const agents = [...groupBy(points, ({ agentName }) => agentName)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([label, sessions], index) => ({ label, sessions, color: seriesColor(index) }));
  const title =
    points.length < of
      ? `Active time of the ${formatCount(points.length)} most expensive sessions with a price`
      : 'Active time';
  const x = ({ activeMs }: CostPoint) => Math.max(1, activeMs / 1000);
  const y = ({ cost }: CostPoint) => cost.costUsd!;
  return (
    <>
      <Canvas<'scatter'>
        label="Each session's cost against its active time. The table below has the same figures."
        height={200}
        inputs={[points]}
        onPick={(agent, index) => go({ session: agents[agent]!.sessions[index]!.key })}
        configure={() => ({
          type: 'scatter',
          data: {
            datasets: agents.map(({ sessions, color }, index) => ({
              data: sessions.map((point) => ({ x: x(point), y: y(point) })),
              backgroundColor: paint(color),
              pointStyle: SHAPES[index % SHAPES.length],
              pointRadius: points.length > 200 ? 2.5 : 4.5,
              pointHoverRadius: 7,
              pointHitRadius: 4,
            })),
          },
          options: {
            scales: {
              x: logarithmicAxis(title, SECONDS, points.map(x), (seconds) => formatDuration(seconds * 1000)),
              y: logarithmicAxis('Cost', DOLLARS, points.map(y), formatUsd),
            },
            interaction: { mode: 'nearest' },
            plugins: {
              tooltip: {
                callbacks: {
                  label({ datasetIndex, dataIndex }) {
                    const point = agents[datasetIndex]!.sessions[dataIndex]!;
                    return `${truncate(formatTitle(point), 50)}: ${formatCost(point.cost)}, ${formatDuration(point.activeMs)}`;
                  },
                },
              },
            },
          },
        })}
      />
      <Legend items={agents} />
    </>
  );
}
