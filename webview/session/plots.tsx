// The timeline's drawing: two charts and the marks between them, which share one axis of calls.
import type { ChartConfiguration } from 'chart.js';
import type { ContextKind, TimelineCall } from '../../src/analysis/timeline';
import type { FindingView } from '../../src/engine/queries/waste';
import { formatTokens, formatUsd } from '../../src/format/units';
import { Canvas, Legend } from '../charts/chart';
import { paint, type Color } from '../charts/theme';
import { CONTEXT_KINDS } from '../components/context-table';
import { Icon } from '../components/controls';

/** The width of the axes' labels. styles/session.css leaves the same room. */
const GUTTER = 56;

export const AFTER = {
  prompt: { icon: 'comment', label: 'Prompt', phrase: 'answers a prompt' },
  compaction: { icon: 'fold', label: 'Compaction', phrase: 'follows a compaction' },
  'cache-rebuild': { icon: 'history', label: 'Cache rebuild', phrase: 'rebuilds the cache' },
} satisfies Record<TimelineCall['after'][number], unknown>;

type Calls = readonly TimelineCall[];

/** Where a call's middle is. */
export const leftOf = (call: number, calls: Calls): string => `${((call + 0.5) / calls.length) * 100}%`;

const kindsIn = (calls: Calls) =>
  (Object.keys(CONTEXT_KINDS) as ContextKind[]).filter((kind) => calls.some(({ context }) => context[kind]));

function bars(
  calls: Calls,
  series: readonly { color: Color; value: (call: TimelineCall) => number | null }[],
  format: (value: number) => string,
  barPercentage: number,
): ChartConfiguration<'bar'> {
  return {
    type: 'bar',
    data: {
      labels: calls.map(({ call }) => String(call)),
      datasets: series.map(({ color, value }) => ({ data: calls.map(value), backgroundColor: paint(color) })),
    },
    options: {
      events: [],
      datasets: { bar: { categoryPercentage: 1, barPercentage } },
      scales: {
        x: { stacked: true, display: false },
        y: {
          stacked: true,
          bounds: 'data',
          border: { display: false },
          ticks: { maxTicksLimit: 5, includeBounds: false, callback: (value) => format(+value) },
          afterFit: (axis) => void (axis.width = GUTTER),
        },
      },
    },
  };
}

export function Plots({ calls, findings }: { calls: Calls; findings: readonly FindingView[] }) {
  const mark = (call: number, icon: string) => (
    <span class="mark" style={{ left: leftOf(call, calls) }}>
      <Icon name={icon} />
    </span>
  );
  const marksOf = (isWanted: (event: keyof typeof AFTER) => boolean) =>
    calls.flatMap(({ call, after }) => after.filter(isWanted).map((event) => mark(call, AFTER[event].icon)));
  const context = () =>
    kindsIn(calls).map((kind) => ({
      ...CONTEXT_KINDS[kind],
      value: (call: TimelineCall) => call.context[kind] ?? null,
    }));
  const cost = { color: 'blue', value: ({ costUsd }: TimelineCall) => costUsd } as const;

  return (
    <>
      <div class="lane">{marksOf((event) => event === 'prompt')}</div>
      <small class="plot-title muted">Context, in tokens</small>
      <Canvas
        label="Context per call, stacked by kind"
        height={160}
        inputs={[calls]}
        configure={() => bars(calls, context(), formatTokens, 1)}
      />
      <div class="lane">{marksOf((event) => event !== 'prompt')}</div>
      <small class="plot-title muted">Cost per call</small>
      {calls.some(({ costUsd }) => costUsd !== null) ? (
        <Canvas
          label="Cost per call"
          height={90}
          inputs={[calls]}
          configure={() => bars(calls, [cost], formatUsd, calls.length > 200 ? 1 : 0.8)}
        />
      ) : (
        <p class="plot-title muted">These calls have no known price.</p>
      )}
      <div class="lane warning">{findings.map(({ call }) => call !== null && mark(call, 'warning'))}</div>
    </>
  );
}

/** The kinds of context with their sizes at one call, and the marks. */
export function ContextLegend({ calls, call }: { calls: Calls; call: TimelineCall }) {
  const events = Object.entries(AFTER).filter(([event]) =>
    calls.some(({ after }) => after.some((other) => other === event)),
  );
  return (
    <>
      <Legend
        items={kindsIn(calls).map((kind) => ({
          ...CONTEXT_KINDS[kind],
          figure: formatTokens(call.context[kind] ?? 0),
        }))}
      />
      <ul class="legend">
        {events.map(([event, { icon, label }]) => (
          <li key={event}>
            <Icon name={icon} /> {label}
          </li>
        ))}
        <li class="warning">
          <Icon name="warning" /> Finding
        </li>
        <li class="muted">The context's size is measured. Its split is estimated.</li>
      </ul>
    </>
  );
}
