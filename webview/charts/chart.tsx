import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  LogarithmicScale,
  PointElement,
  ScatterController,
  Tooltip,
  type ChartConfiguration,
} from 'chart.js';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Button } from '../components/controls';
import { useSignal } from '../state';
import { paint, theme, type Color } from './theme';

Chart.register(BarController, BarElement, ScatterController, PointElement);
Chart.register(LineController, LineElement, Filler);
Chart.register(CategoryScale, LinearScale, LogarithmicScale, Tooltip);

function applyTheme({ defaults }: typeof Chart): void {
  Object.assign(defaults, {
    animation: false,
    maintainAspectRatio: false,
    color: paint('text'),
    borderColor: paint('grid'),
  });
  Object.assign(defaults.font, { family: paint('font'), size: 11 });
  Object.assign(defaults.plugins.tooltip, {
    backgroundColor: paint('popup'),
    titleColor: paint('popup-text'),
    bodyColor: paint('popup-text'),
    borderColor: paint('popup-border'),
    borderWidth: 1,
    cornerRadius: 3,
    boxPadding: 4,
  });
}

type ChartKind = 'bar' | 'line' | 'scatter';

interface CanvasProps<Type extends ChartKind> {
  label: string;
  height: number;
  /** Runs again when the theme or one of `inputs` changes. */
  configure: () => ChartConfiguration<Type>;
  inputs: readonly unknown[];
  /** A click on a bar or a point. */
  onPick?: (series: number, index: number) => void;
}

export function Canvas<Type extends ChartKind>({ label, height, configure, inputs, onPick }: CanvasProps<Type>) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<Chart<Type>>(null);
  const currentTheme = useSignal(theme);

  // A chart keeps the defaults that it was made with, so a new theme needs a new chart.
  useLayoutEffect(() => {
    applyTheme(Chart);
    return () => {
      chart.current?.destroy();
      chart.current = null;
    };
  }, [currentTheme]);

  useLayoutEffect(() => {
    const configuration = configure();
    if (chart.current)
      Object.assign(chart.current, { data: configuration.data, options: configuration.options }).update();
    else chart.current = new Chart(canvas.current!, configuration);
  }, [currentTheme, ...inputs]);

  const hitBy = (event: Event) =>
    chart.current?.getElementsAtEventForMode(event, 'nearest', { intersect: true }, false)[0];
  const picking = onPick && {
    onMouseMove: (event: Event) => canvas.current!.classList.toggle('pickable', !!hitBy(event)),
    onClick(event: Event) {
      const hit = hitBy(event);
      if (hit) onPick(hit.datasetIndex, hit.index);
    },
  };
  return (
    <div class="chart" style={{ height: `${height}px` }}>
      <canvas ref={canvas} role="img" aria-label={label} {...picking} />
    </div>
  );
}

export const ViewToggle = ({ isTable, onChange }: { isTable: boolean; onChange: (isTable: boolean) => void }) => (
  <Button
    icon={isTable ? 'graph' : 'table'}
    title={isTable ? 'Show as a chart' : 'Show as a table'}
    onClick={() => onChange(!isTable)}
  />
);

export const Legend = ({ items }: { items: readonly { label: string; color: Color; figure?: string }[] }) => (
  <ul class="legend">
    {items.map(({ label, color, figure }) => (
      <li key={label}>
        <span class="swatch" style={{ background: `var(--chart-${color})` }} />
        {label} {figure && <span class="muted">{figure}</span>}
      </li>
    ))}
  </ul>
);
