// The timeline's drawing: two charts and the marks between them, which share one axis of calls.
import type { ChartConfiguration } from 'chart.js';
import type { ContextKind, TimelineCall } from '../../src/analysis/timeline';
import { formatTokens, formatUsd } from '../../src/format/units';
import { distinct } from '../../src/model/collections';
import type { FindingView } from '../../src/queries/findings';
import { Canvas, Legend } from '../charts/chart';
import { paint, type Color } from '../charts/theme';
import { CONTEXT_KINDS } from '../components/context-table';
import { Icon } from '../components/controls';

/** The width of the axes' labels. styles/session.css leaves the same room. */
const GUTTER = 56;
/** An icon's width, as a share of a narrow timeline's. */
const ICON_SHARE = 0.025;

/** More would be under two pixels wide, and take most of the time that a long session's page needs. */
const MOST_BARS = 500;

export const AFTER = {
  prompt: { icon: 'comment', label: 'Prompt', phrase: 'answers a prompt' },
  compaction: { icon: 'fold', label: 'Compaction', phrase: 'follows a compaction' },
  'cache-rebuild': { icon: 'history', label: 'Cache rebuild', phrase: 'rebuilds the cache' },
} satisfies Record<TimelineCall['after'][number], unknown>;

type Calls = readonly TimelineCall[];

/** The replayed context's size, by call. */
export type Overlay = ReadonlyMap<number, number>;

/** Where a call's middle is. */
export const leftOf = (call: number, calls: Calls): string => `${((call + 0.5) / calls.length) * 100}%`;

const kindsIn = (calls: Calls) =>
  (Object.keys(CONTEXT_KINDS) as ContextKind[]).filter((kind) => calls.some(({ context }) => context[kind]));

/** Of each run of calls that share a bar, the one with the tallest, so that no spike is lost. */
function tallestOf(calls: Calls, heightOf: (call: TimelineCall) => number): Calls {
  const count = Math.min(calls.length, MOST_BARS);
  const startOf = (bar: number) => Math.floor((bar * calls.length) / count);
  return Array.from({ length: count }, (_, bar) =>
    calls.slice(startOf(bar), startOf(bar + 1)).reduce((a, b) => (heightOf(b) > heightOf(a) ? b : a)),
  );
}

/** The axis ends at the tallest bar, whose label can overlap the round one below it. */
function dropCrowdedTick({ ticks }: { ticks: { value: number }[] }): void {
  const [third, second, top] = ticks.slice(-3).map(({ value }) => value);
  if (top !== undefined && top - second! < 0.75 * (second! - third!)) ticks.pop();
}

function bars(
  all: Calls,
  series: readonly { color: Color; value: (call: TimelineCall) => number | null }[],
  format: (value: number) => string,
  barPercentage: number,
  overlay?: Overlay,
): ChartConfiguration<'bar' | 'line'> {
  const calls = tallestOf(all, (call) => series.reduce((sum, { value }) => sum + (value(call) ?? 0), 0));
  const line = (color: 'overlay' | 'background', borderWidth: number) => ({
    type: 'line' as const,
    data: calls.map(({ call }) => overlay?.get(call) ?? null),
    stack: color,
    order: -1,
    borderColor: paint(color),
    borderWidth,
    borderJoinStyle: 'round' as const,
    pointRadius: 0,
    spanGaps: true,
  });
  // A wider line behind it sets the overlay off from bars of any colour.
  const lines = overlay ? [line('overlay', 2), line('background', 5)] : [];
  return {
    type: 'bar',
    data: {
      labels: calls.map(({ call }) => String(call)),
      datasets: [
        ...series.map(({ color, value }) => ({ data: calls.map(value), backgroundColor: paint(color) })),
        ...lines,
      ],
    },
    options: {
      events: [],
      datasets: { bar: { categoryPercentage: 1, barPercentage } },
      scales: {
        x: { stacked: true, display: false, ticks: { sampleSize: 1 } },
        y: {
          stacked: true,
          bounds: 'data',
          border: { display: false },
          ticks: { maxTicksLimit: 5, includeBounds: false, callback: (value) => format(+value) },
          afterBuildTicks: dropCrowdedTick,
          afterFit: (axis) => {
            axis.width = GUTTER;
          },
        },
      },
    },
  };
}

/** Marks are icons or, where those would overlap, ticks with one icon beside the lane. */
function Lane({ icon, marked, calls }: { icon: string; marked: readonly number[]; calls: Calls }) {
  const sorted = distinct(marked).sort((a, b) => a - b);
  if (sorted.length === 0) return null;
  const isCrowded = sorted.some((call, i) => i > 0 && call - sorted[i - 1]! < ICON_SHARE * calls.length);
  return (
    <div class={icon === 'warning' ? 'lane warning' : 'lane'}>
      {isCrowded && <Icon name={icon} />}
      {sorted.map((call) => (
        <span key={call} class={isCrowded ? 'mark tick' : 'mark'} style={{ left: leftOf(call, calls) }}>
          {!isCrowded && <Icon name={icon} />}
        </span>
      ))}
    </div>
  );
}

export function Plots({
  calls,
  findings,
  overlay,
}: {
  calls: Calls;
  findings: readonly FindingView[];
  overlay?: Overlay;
}) {
  const lane = (event: keyof typeof AFTER) => (
    <Lane
      icon={AFTER[event].icon}
      marked={calls.filter(({ after }) => after.includes(event)).map(({ call }) => call)}
      calls={calls}
    />
  );
  const context = () =>
    kindsIn(calls).map((kind) => ({
      ...CONTEXT_KINDS[kind],
      value: (call: TimelineCall) => call.context[kind] ?? null,
    }));
  const cost = { color: 'blue', value: ({ costUsd }: TimelineCall) => costUsd } as const;

  return (
    <>
      {lane('prompt')}
      <small class="plot-title muted">Context, in tokens</small>
      <Canvas
        label={`Context per call, stacked by kind${overlay ? ', with the replayed context as a line' : ''}`}
        height={160}
        inputs={[calls, overlay]}
        configure={() => bars(calls, context(), formatTokens, 1, overlay)}
      />
      {lane('compaction')}
      {lane('cache-rebuild')}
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
      <Lane icon="git-commit" marked={calls.filter(({ commit }) => commit).map(({ call }) => call)} calls={calls} />
      <Lane icon="warning" marked={findings.flatMap(({ call }) => call ?? [])} calls={calls} />
    </>
  );
}

/** The kinds of context with their sizes at one call, and the marks. */
export function ContextLegend({ calls, call, overlay }: { calls: Calls; call: TimelineCall; overlay?: Overlay }) {
  const kinds = kindsIn(calls).map((kind) => ({
    ...CONTEXT_KINDS[kind],
    figure: formatTokens(call.context[kind] ?? 0),
  }));
  const replayed = {
    label: 'Replayed context, estimated',
    color: 'overlay',
    figure: formatTokens(overlay?.get(call.call) ?? null),
  } as const;
  const events = Object.entries(AFTER).filter(([event]) =>
    calls.some(({ after }) => after.some((other) => other === event)),
  );
  return (
    <>
      <Legend items={overlay ? [...kinds, replayed] : kinds} />
      <ul class="legend">
        {events.map(([event, { icon, label }]) => (
          <li key={event}>
            <Icon name={icon} /> {label}
          </li>
        ))}
        {calls.some(({ commit }) => commit) && (
          <li>
            <Icon name="git-commit" /> Commit
          </li>
        )}
        <li class="warning">
          <Icon name="warning" /> Finding
        </li>
        <li class="muted">The context's size is measured. Its split is estimated.</li>
      </ul>
    </>
  );
}
